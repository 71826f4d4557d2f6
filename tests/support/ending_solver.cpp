// Solves endings of up to four men, with rules and tables of its own, to judge the engine by.
// It knows no castling and no en passant.
//
// A line of input is the fifty-move count, a FEN's first two fields, and the same two for each
// position that would draw by repetition. The answer is the mover's result, as 1, 0 or -1; then,
// with no count and no repetitions, the result and the plies to a capture, a pawn move or mate.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Man {
  char letter;  ///< as in a FEN
  int square;

  [[nodiscard]] bool white() const { return letter < 'a'; }
  [[nodiscard]] char kind() const { return static_cast<char>(letter | ' '); }
  auto operator<=>(const Man&) const = default;
};

struct Step {
  int files, ranks;
};

/// Straight, diagonal, and a knight's.
constexpr std::array<Step, 16> kSteps = {{{1, 0},
                                          {-1, 0},
                                          {0, 1},
                                          {0, -1},
                                          {1, 1},
                                          {1, -1},
                                          {-1, 1},
                                          {-1, -1},
                                          {1, 2},
                                          {1, -2},
                                          {-1, 2},
                                          {-1, -2},
                                          {2, 1},
                                          {2, -1},
                                          {-2, 1},
                                          {-2, -1}}};

int sign(int value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

struct Board {
  std::array<Man, 4> men{};
  int count = 0;
  bool white_moves = true;

  [[nodiscard]] int man_on(int square) const {
    for (int man = 0; man < count; ++man) {
      if (men[man].square == square) {
        return man;
      }
    }
    return -1;
  }

  [[nodiscard]] bool attacks(Man man, int square) const {
    const int files = square % 8 - man.square % 8;
    const int ranks = square / 8 - man.square / 8;
    const bool straight = files == 0 || ranks == 0;
    const bool diagonal = std::abs(files) == std::abs(ranks);
    switch (man.kind()) {
      case 'p': return diagonal && ranks == (man.white() ? 1 : -1);
      case 'n': return std::abs(files * ranks) == 2;
      case 'k': return files * files + ranks * ranks <= 2;
      default:
        if ((!straight || man.kind() == 'b') && (!diagonal || man.kind() == 'r')) {
          return false;
        }
    }
    const int step = 8 * sign(ranks) + sign(files);
    int at = man.square + step;
    while (at != square && man_on(at) < 0) {
      at += step;
    }
    return at == square;
  }

  [[nodiscard]] bool in_check(bool white) const {
    const Man king = *std::ranges::find(men, white ? 'K' : 'k', &Man::letter);
    return std::any_of(men.begin(), men.begin() + count,
                       [&](Man man) { return man.white() != white && attacks(man, king.square); });
  }

  /// Visits each square that a piece reaches, up to and including the first that is taken.
  template <typename Visit>
  void for_each_target(Man man, Visit visit) const {
    const char kind = man.kind();
    const int first = kind == 'n' ? 8 : (kind == 'b' ? 4 : 0);
    const int last = kind == 'n' ? 16 : (kind == 'r' ? 4 : 8);
    for (int way = first; way < last; ++way) {
      int file = man.square % 8;
      int rank = man.square / 8;
      for (bool open = true; open;) {
        file += kSteps[way].files;
        rank += kSteps[way].ranks;
        if (file < 0 || file > 7 || rank < 0 || rank > 7) {
          break;
        }
        visit(8 * rank + file);
        open = kind != 'k' && kind != 'n' && man_on(8 * rank + file) < 0;
      }
    }
  }

  template <typename Visit>
  void for_each_pawn_target(Man pawn, Visit visit) const {
    const int forward = pawn.white() ? 8 : -8;
    if (const int next = pawn.square + forward; man_on(next) < 0) {
      visit(next);
      if (pawn.square / 8 == (pawn.white() ? 1 : 6) && man_on(next + forward) < 0) {
        visit(next + forward);
      }
    }
    for (int man = 0; man < count; ++man) {
      if (attacks(pawn, men[man].square) && men[man].square != pawn.square) {
        visit(men[man].square);
      }
    }
  }

  /// Visits the board after each legal move, and says whether the move restarts the count.
  template <typename Visit>
  void for_each_move(Visit visit) const {
    for (int index = 0; index < count; ++index) {
      const Man man = men[index];
      const auto arrive = [&](Man arrived) {
        const int victim = man_on(arrived.square);
        if (victim >= 0 && men[victim].white() == white_moves) {
          return;
        }
        Board next = *this;
        next.white_moves = !white_moves;
        next.men[index] = arrived;
        if (victim >= 0) {
          next.men[victim] = next.men[--next.count];
        }
        const bool zeroes = victim >= 0 || man.kind() == 'p';
        if (!next.in_check(white_moves)) {
          visit(zeroes ? next.sorted() : next, zeroes);
        }
      };
      if (man.white() == white_moves && man.kind() != 'p') {
        for_each_target(man, [&](int square) { arrive({man.letter, square}); });
      } else if (man.white() == white_moves) {
        for_each_pawn_target(man, [&](int square) {
          for (const char kind : std::string_view(square < 8 || square >= 56 ? "qrbn" : "p")) {
            arrive({static_cast<char>(kind - 'p' + man.letter), square});
          }
        });
      }
    }
  }

  [[nodiscard]] Board sorted() const {
    Board board = *this;
    std::fill(board.men.begin() + count, board.men.end(), Man{'~', 0});
    std::ranges::sort(board.men);
    return board;
  }

  /// Among the boards with these men and these pawn squares.
  [[nodiscard]] std::uint32_t number() const {
    std::uint32_t number = 0;
    for (int man = count - 1; man >= 0; --man) {
      number = men[man].kind() == 'p' ? number : 64 * number + men[man].square;
    }
    return 2 * number + (white_moves ? 1 : 0);
  }

  [[nodiscard]] Board with_number(std::uint32_t number) const {
    Board board = *this;
    board.white_moves = number % 2 == 1;
    number /= 2;
    for (int man = 0; man < count; ++man) {
      if (men[man].kind() != 'p') {
        board.men[man].square = static_cast<int>(number % 64);
        number /= 64;
      }
    }
    return board;
  }

  [[nodiscard]] bool is_legal() const {
    for (int man = 0; man < count; ++man) {
      if (man_on(men[man].square) != man) {
        return false;
      }
    }
    return !in_check(!white_moves);
  }
};

struct Value {
  std::int8_t result = 0;
  std::uint8_t plies = 0;
};

Value value_of(const Board& board);

/// Works back from the mates and the zeroing moves, over every board with the men and pawns of one.
std::vector<Value> solve(const Board& sample) {
  std::uint32_t size = 2;
  for (int man = 0; man < sample.count; ++man) {
    size *= sample.men[man].kind() == 'p' ? 1 : 64;
  }
  std::vector<Value> values(size);
  std::vector<std::uint8_t> hopes(size);  // moves not yet known to lose; 0 once settled
  std::array<std::vector<std::uint32_t>, 256> by_plies;
  const auto settle = [&](std::uint32_t number, int result, int plies) {
    values[number] = {static_cast<std::int8_t>(result), static_cast<std::uint8_t>(plies)};
    hopes[number] = 0;
    by_plies.at(plies).push_back(number);
  };
  for (std::uint32_t number = 0; number < size; ++number) {
    const Board board = sample.with_number(number);
    if (!board.is_legal()) {
      continue;
    }
    bool moves = false;
    bool wins = false;
    board.for_each_move([&](const Board& next, bool zeroes) {
      const int result = zeroes ? -value_of(next).result : 0;
      moves = true;
      wins = wins || result > 0;
      hopes[number] += result == 0 ? 1 : 0;
    });
    if (wins || (hopes[number] == 0 && (moves || board.in_check(board.white_moves)))) {
      settle(number, wins ? 1 : -1, moves ? 1 : 0);
    }
  }
  for (int plies = 0; plies < std::ssize(by_plies); ++plies) {
    for (const std::uint32_t number : by_plies[plies]) {
      const Board board = sample.with_number(number);
      for (int man = 0; man < board.count; ++man) {
        if (board.men[man].white() == board.white_moves || board.men[man].kind() == 'p') {
          continue;
        }
        board.for_each_target(board.men[man], [&](int square) {
          Board before = board;
          before.white_moves = !board.white_moves;
          before.men[man].square = square;
          const std::uint32_t earlier = before.number();
          if (hopes[earlier] == 0) {
            return;
          }
          if (--hopes[earlier]; hopes[earlier] == 0 || values[number].result < 0) {
            settle(earlier, -values[number].result, plies + 1);
          }
        });
      }
    }
  }
  return values;
}

Value value_of(const Board& board) {
  static std::map<std::array<Man, 4>, std::vector<Value>> tables;
  const std::array<Man, 4> key = board.with_number(0).men;
  auto table = tables.find(key);
  if (table == tables.end()) {
    table = tables.emplace(key, solve(board)).first;
  }
  return table->second[board.number()];
}

/// Minimax over the rest of a game, until it zeroes or is nearer that than any repetition is.
class Referee {
 public:
  explicit Referee(const std::vector<Board>& drawn) {
    for (Board board : drawn) {
      nearest_ = std::min<int>(nearest_, value_of(board).result == 0 ? 100 : value_of(board).plies);
      known_[board.sorted().number()].too_few = 100;
    }
  }

  /// The plies in which the side that wins by the table can force it, if `plies` are enough.
  std::optional<int> forces(const Board& board, int plies) {
    const Value value = value_of(board);
    if (value.plies > plies || value.plies < nearest_) {
      return value.plies > plies ? std::nullopt : std::optional<int>(value.plies);
    }
    Known& known = known_[board.sorted().number()];
    if (plies > known.too_few && plies < known.enough) {
      if (const auto found = by_moves(board, plies)) {
        known.enough = std::min(known.enough, *found);
      } else {
        known.too_few = plies;
      }
    }
    return plies >= known.enough ? std::optional(known.enough) : std::nullopt;
  }

  /// The same, without asking whether the board itself is a repetition.
  std::optional<int> by_moves(const Board& board, int plies) {
    const Value value = value_of(board);
    if (value.plies > plies || value.plies == 0) {
      return value.plies > plies ? std::nullopt : std::optional(0);
    }
    if (value.result > 0 && value.plies == 1) {
      return 1;
    }
    std::vector<std::pair<int, Board>> options;
    board.for_each_move([&](const Board& next, bool zeroes) {
      if (const Value after = value_of(next); !zeroes && after.result == -value.result) {
        options.emplace_back(value.result * after.plies, next);
      }
    });
    std::ranges::sort(options, {}, &std::pair<int, Board>::first);
    int longest = 0;
    for (const auto& [order, next] : options) {
      const std::optional<int> rest = forces(next, plies - 1);
      if (rest.has_value() == (value.result > 0)) {
        return rest ? std::optional(*rest + 1) : std::nullopt;
      }
      longest = std::max(longest, rest.value_or(0));
    }
    return value.result > 0 ? std::nullopt : std::optional(longest + 1);
  }

 private:
  struct Known {
    int too_few = -1;
    int enough = 101;
  };

  int nearest_ = 100;
  std::unordered_map<std::uint32_t, Known> known_;
};

Board board_of(const std::string& placement, const std::string& mover) {
  Board board = {.white_moves = mover == "w"};
  int square = 56;
  for (const char letter : placement) {
    if (letter == '/') {
      square -= 16;
    } else if (letter <= '8') {
      square += letter - '0';
    } else {
      board.men.at(board.count++) = {letter, square++};
    }
  }
  return board.sorted();
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    int clock = 0;
    words >> clock;
    std::vector<Board> boards;
    for (std::string placement, mover; words >> placement >> mover;) {
      boards.push_back(board_of(placement, mover));
    }
    const Board& board = boards.front();
    const Value value = value_of(board);
    const bool holds = value.result != 0 &&
                       Referee({boards.begin() + 1, boards.end()}).by_moves(board, 100 - clock);
    std::cout << (holds ? value.result : 0) << ' ' << +value.result << ' ' << +value.plies << '\n'
              << std::flush;
  }
}
