#include "fuzz/parsers.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "chess/move_generator.hpp"
#include "formats/pgn.hpp"
#include "formats/polyglot.hpp"
#include "formats/weights.hpp"
#include "learn/game_file.hpp"
#include "perft/suite.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/error.hpp"
#include "selftest/sampler.hpp"
#include "study/puzzles.hpp"

namespace quadrille::fuzz {
namespace {

using namespace std::string_literals;

constexpr CastlingLetters kLetters = CastlingLetters::Guarded;

/// The path of a file in memory, which holds `content` until the next call.
std::string file_of(const std::string& content) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 &&
              pwrite(file, content.data(), content.size(), 0) == std::ssize(content),
          "the input can be saved");
  return fmt::format("/proc/self/fd/{}", file);
}

template <typename Read>
bool succeeds(Read read) {
  try {
    read();
    return true;
  } catch (const InputError& error) {
    require(*error.what() != '\0', "a refusal has a cause");
    return false;
  }
}

bool is_legal(const Position& position, Move move) {
  return std::ranges::count(legal_moves(position), move, &FlaggedMove::move) == 1;
}

void require_sound(const Position& position) {
  require(parse_fen(to_fen(position)).position == position, "a position's FEN gives it back");
  for (const FlaggedMove move : legal_moves(position)) {
    require(move.check() == (position.after(move.move()).checkers() != 0), "flags are right");
  }
}

bool fen(const std::string& input) {
  std::vector<Position> positions;
  for (const auto letters : {CastlingLetters::Outermost, kLetters, CastlingLetters::Standard}) {
    succeeds([&] { positions.push_back(parse_fen(input, letters).position); });
  }
  std::ranges::for_each(positions, require_sound);
  return !positions.empty();
}

bool epd(const std::string& input) {
  const std::string path = file_of(input);
  std::vector<study::Puzzle> puzzles;
  std::vector<SuiteEntry> suite;
  succeeds([&] {
    EpdFile({path}, kLetters, warn_nobody, suite_entry_of).for_each([&](const SuiteEntry& entry) {
      suite.push_back(entry);
    });
  });
  succeeds([&] {
    EpdFile({path}, kLetters, warn_nobody, study::puzzle_of)
        .for_each([&](const study::Puzzle& puzzle) { puzzles.push_back(puzzle); });
  });
  const auto records_of = [](const std::string& text) {
    std::vector<EpdRecord> records;
    LineReader reader({file_of(text)});
    succeeds([&] {
      read_epd(reader, kLetters, warn_nobody,
               [&](const EpdRecord& each) { records.push_back(each); });
    });
    return records;
  };
  std::vector<EpdRecord> records;
  succeeds([&] { records = records_of(input); });
  for (const EpdRecord& record : records) {
    const std::string line = to_epd(record);
    if (line.size() < LineReader::kLongestLine) {
      const std::vector<EpdRecord> again = records_of(line);
      require(again.size() == 1 && again.front().position == record.position,
              "written EPD reads back");
    }
  }
  for (const SuiteEntry& entry : suite) {
    require_sound(entry.position);
  }
  for (const study::Puzzle& puzzle : puzzles) {
    const auto legal = [&](Move move) { return is_legal(puzzle.position, move); };
    require(std::ranges::all_of(puzzle.best, legal) && std::ranges::all_of(puzzle.avoid, legal) &&
                !puzzle.goal().empty(),
            "a puzzle has a goal, of legal moves");
  }
  return !suite.empty() || !puzzles.empty();
}

bool same_moves(const PgnLine& a, const PgnLine& b) {
  return std::ranges::equal(a, b, [](const PgnMove& x, const PgnMove& y) {
    return x.move == y.move && x.nags == y.nags &&
           std::ranges::equal(x.variations, y.variations, same_moves);
  });
}

std::vector<PgnGame> games_in(const std::string& text) {
  std::vector<PgnGame> games;
  LineReader file({file_of(text)});
  read_pgn(
      file, kLetters, warn_nobody, [&](PgnGame& game) { games.push_back(game); },
      [](const SkippedGame& game) {
        require(!game.cause.empty() && !game.source.empty(), "a bad game has its cause and text");
      });
  return games;
}

bool pgn(const std::string& input) {
  std::vector<PgnGame> games;
  const bool accepted = succeeds([&] { games = games_in(input); }) && !games.empty();
  for (const PgnGame& game : games) {
    const std::string text = to_pgn(game);
    const std::vector<PgnGame> again = games_in(text);
    require(again.size() == 1 && again[0].start == game.start && again[0].result == game.result &&
                same_moves(again[0].moves, game.moves),
            "this gives its game back:\n" + text);
  }
  return accepted;
}

constexpr std::string_view kBookFen = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2";

std::string book_sample() {
  const Position position = parse_fen(kBookFen).position;
  std::string bytes;
  // Castling, a promotion and en passant.
  for (const std::uint64_t move : {0x0107, 0x4c78, 0x092b}) {
    for (const std::uint64_t half :
         {polyglot_key(position, position.en_passant()), (move << 16U | 5U) << 32U}) {
      for (int shift = 56; shift >= 0; shift -= 8) {
        bytes += static_cast<char>(half >> shift);
      }
    }
  }
  return bytes;
}

bool book(const std::string& input) {
  static const Position position = parse_fen(kBookFen).position;
  std::optional<Book> opened;
  if (!succeeds([&] { opened.emplace(file_of(input)); })) {
    return false;
  }
  std::mt19937_64 random(input.size());
  for (int pick = 0; pick < 4; ++pick) {
    const auto move = opened->pick(position, position.en_passant(), random);
    require(!move || is_legal(position, *move), "a book move is legal");
  }
  return true;
}

bool weights(const std::string& input) {
  WeightSet read;
  if (!succeeds([&] { read = load_weights(file_of(input)); })) {
    return false;
  }
  std::vector<wire::Word> image;
  for (const NetworkJob& part : network_jobs(read)) {
    image.insert(image.end(), part.image.begin(), part.image.end());
  }
  const WeightSet held = weights_of_image(image);
  require(read.network ? held == read : held.tables == read.tables, "a card can hold them");
  require(load_weights(file_of(to_text(read))).id() == read.id(), "their text gives them back");
  return true;
}

bool self_play(const std::string& input) {
  return succeeds([&] {
    learn::GameReader reader(file_of(input));
    while (const auto game = reader.next()) {
      require(reader.end_of_games() >= learn::to_record(*game).size(), "a game is from the file");
    }
  });
}

std::string self_play_sample() {
  Random random = random_stream(1, 0);
  return learn::games_heading("games") +
         learn::to_record({7, learn::random_game(learn::kUsualHomeRank, 40, random)});
}

std::vector<std::string> fen_samples() {
  std::vector<std::string> fens = {std::string(kBookFen), "4k3/8/8/8/8/8/8/4K2R b K -"};
  for (const KnownCount& known : kKnownCounts) {
    fens.emplace_back(known.fen);
  }
  return fens;
}

std::string in_utf16(std::string_view ascii) {
  std::string text = "\xff\xfe";
  for (const char letter : ascii) {
    text += {letter, '\0'};
  }
  return text;
}

}  // namespace

std::vector<Parser> parsers() {
  const std::string puzzles = fmt::format(
      "# Two\r\n{} bm O-O-O bxa8=Q+; am exd6; id \"a; b\";\r\n"
      "6k1/5ppp/8/8/8/8/8/R3K3 w Q - dm 1; hmvc 3; fmvn 9; c0 \"caf\xe9\";\r\n",
      kBookFen);
  const std::string games = fmt::format(
      "[Event \"A \\\"quoted\\\" name\"]\n[Result \"1-0\"]\n\n% skipped\n"
      "{{Before}} 1. e4! e5 $2 (1... c5 {{or}} (1... -- 2. d4) 2.Ng1-f3) 2. Qh5?! ; rest\n"
      "2... Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n"
      "[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"{}\"]\n\n2. exd6 e.p. 0-0 3. bxa8=N 1/2-1/2\n",
      kBookFen);
  return {
      {"fen", fen, fen_samples()},
      {"epd", epd, {puzzles, fmt::format("{} ;D1 20 ;D2 400\n", kStartFen), in_utf16(puzzles)}},
      {"pgn", pgn, {games, "\xef\xbb\xbf"s + "1.d4 \xe2\x99\x98" + "f6 *", in_utf16(games)}},
      uci_parser(),
      {"book", book, {book_sample()}},
      {"weights", weights, {to_text(shipped_weights()), to_text({plain_weights()})}},
      {"self-play", self_play, {self_play_sample()}},
      frame_parser(),
  };
}

}  // namespace quadrille::fuzz
