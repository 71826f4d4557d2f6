#include "rtl/array_model.hpp"

#include <algorithm>

namespace quadrille::testing {
namespace {

enum Step { Hash, Noisy, FirstKiller, SecondKiller, ShortCastle, LongCastle, Quiet };

int place_of(Square square) {
  return static_cast<int>(std::ranges::find(wire::kSquareOrder, square) -
                          wire::kSquareOrder.begin());
}

unsigned flag(bool set, int position) { return (set ? 1U : 0U) << position; }

CheckInfo check_info_of(const View& view) {
  const View other = view.flipped();
  CheckInfo check_info;
  for (Square square = 0; square < 64; ++square) {
    const bool blocker = view.own(square) && other.is_king_blocker(square ^ 56);
    const bool seen = view.attacks(Queen, false, view.enemy_king(), square) ||
                      view.attacks(Knight, false, view.enemy_king(), square);
    check_info.any_blocker = check_info.any_blocker || blocker;
    check_info.squares |= blocker || (seen && !view.own(square)) ? bit(square) : 0;
  }
  return check_info;
}

/// One step of the move list: find the victim, then the aggressor.
class Pick {
 public:
  Pick(Step step, const Command& command, const Frame& frame, const Cursor& cursor,
       const CheckInfo& check_info)
      : step_(step),
        command_(command),
        frame_(frame),
        view_(frame.view),
        cursor_(cursor),
        check_info_(check_info),
        tried_(cursor.masked ? cursor.tried : 0),
        noisy_(step == Hash || step == Noisy),
        quiet_(step == Hash ? command.mode != Mode::Captures : step != Noisy) {
    if (step == Hash || step == FirstKiller || step == SecondKiller) {
      hint_ = step == Hash ? command.hash : command.killers[step - FirstKiller];
      named_ = hint_->to();
    } else if (step == ShortCastle || step == LongCastle) {
      named_ = (step == ShortCastle ? view_.state.own_short : view_.state.own_long) & 7U;
    }
  }

  void run(Pass& pass) const {
    const std::vector<Square> to = victims();
    const std::vector<PlainMove> from =
        to.empty() ? std::vector<PlainMove>{} : aggressors(to.front());
    const bool promotes_again =
        !from.empty() && from.front().promotes && !hint_ && cursor_.promotion < 3;
    const bool victim_spent = from.size() <= 1 && !promotes_again;
    const bool finished = victim_spent && to.size() <= 1;

    pass.cursor = {cursor_.done | flag(finished, step_), !finished,
                   promotes_again ? cursor_.promotion + 1 : 0, tried_};
    if (!finished && victim_spent) {
      for (const Square square : Squares(tried_)) {
        pass.cursor.tried ^= view_.own(square) ? bit(square) : 0;
      }
      pass.cursor.tried |= bit(to.front());
    } else if (!finished && !promotes_again) {
      pass.cursor.tried |= bit(from.front().from);
    }
    if (!from.empty()) {
      play(from.front(), pass);
    }
  }

 private:
  [[nodiscard]] bool is_pawn_target(Square square) const {
    return noisy_ && ((square == view_.en_passant() && frame_.en_passant != 0) ||
                      (rank_of(square) == 7 && contains(frame_.promotions, file_of(square))));
  }

  [[nodiscard]] bool is_victim(Square square) const {
    if (contains(tried_, square) || named_.value_or(square) != square) {
      return false;
    }
    if (view_.own(square)) {
      return named_ && quiet_ && std::ranges::count(frame_.moves, square, &PlainMove::to) != 0;
    }
    const bool may_check = command_.mode != Mode::Checks || check_info_.any_blocker ||
                           contains(check_info_.squares, square) ||
                           (rank_of(square) == 7 && view_.enemy(square));
    return is_pawn_target(square) || (contains(frame_.by_piece | frame_.by_king, square) &&
                                      (view_.enemy(square) ? noisy_ : quiet_) && may_check);
  }

  [[nodiscard]] std::vector<Square> victims() const {
    std::vector<Square> squares;
    std::ranges::copy_if(wire::kSquareOrder, std::back_inserter(squares),
                         [this](Square square) { return is_victim(square); });
    std::ranges::stable_sort(squares, std::greater(), [this](Square square) {
      return is_pawn_target(square) && rank_of(square) == 5 ? Pawn : view_.kind(square);
    });
    return squares;
  }

  [[nodiscard]] bool may_check(const PlainMove& move) const {
    const View empty;
    const bool straight = empty.attacks(Rook, true, move.to, view_.enemy_king());
    const bool diagonal = empty.attacks(Bishop, true, move.to, view_.enemy_king());
    const bool on_en_passant_rank =
        move.to == square_at(static_cast<int>(view_.state.en_passant & 7U), 5);
    const std::array<bool, King + 1> by_kind = {false,
                                                diagonal || move.promotes || on_en_passant_rank,
                                                !straight && !diagonal,
                                                diagonal,
                                                straight,
                                                straight || diagonal,
                                                move.castle};
    return command_.mode != Mode::Checks || contains(check_info_.squares, move.from) ||
           by_kind[view_.kind(move.from)];
  }

  [[nodiscard]] std::vector<PlainMove> aggressors(Square victim) const {
    std::vector<PlainMove> moves;
    std::ranges::copy_if(frame_.moves, std::back_inserter(moves), [&](const PlainMove& move) {
      const bool noisy = view_.enemy(move.to) || move.en_passant || move.promotes;
      return move.to == victim && !contains(tried_, move.from) && (noisy ? noisy_ : quiet_) &&
             (!hint_ || hint_->from() == move.from) && may_check(move);
    });
    std::ranges::sort(moves, {}, [this](const PlainMove& move) {
      return std::pair(view_.kind(move.from), place_of(move.from));
    });
    return moves;
  }

  void play(const PlainMove& plain, Pass& pass) const {
    const Kind in_turn = plain.promotes ? static_cast<Kind>(Queen - cursor_.promotion) : NoKind;
    const Kind promotion = hint_ ? hint_->promotion() : in_turn;
    const Move move(plain.from, plain.to, promotion);
    const bool repeated = (step_ > Hash && move == command_.hash) ||
                          (step_ > FirstKiller && move == command_.killers[0]) ||
                          (step_ > SecondKiller && move == command_.killers[1]);
    if (repeated ||
        !(plain.promotes ? promotion >= Knight && promotion <= Queen : promotion == NoKind)) {
      return;
    }
    const View next = make_move(view_, plain, promotion);
    const Bitboard checkers = next.enemies_attacking(next.own_king());
    if (command_.mode == Mode::Checks && checkers == 0) {
      return;
    }
    const Square arrival =
        (plain.castle ? castling_squares(plain.from, plain.to).rook : plain.to) ^ 56;
    const auto set = [](bool applies) -> wire::Word { return applies ? 1 : 0; };
    const wire::MoveWord flags = {.capture = set(view_.enemy(plain.to) || plain.en_passant),
                                  .en_passant = set(plain.en_passant),
                                  .castle = set(plain.castle),
                                  .direct_check = set(contains(checkers, arrival)),
                                  .discovered_check = set((checkers & ~bit(arrival)) != 0),
                                  .double_check = set(several(checkers))};
    pass.move = FlaggedMove(move, flags.pack());
    pass.frame = Frame::scan(next);
    pass.in_check = checkers != 0;
  }

  Step step_;
  const Command& command_;
  const Frame& frame_;
  const View& view_;
  const Cursor& cursor_;
  const CheckInfo& check_info_;
  Bitboard tried_;
  bool noisy_;
  bool quiet_;
  std::optional<Move> hint_;
  std::optional<Square> named_;
};

}  // namespace

Frame Frame::scan(const View& view) {
  Frame frame{.view = view, .moves = plain_moves(view)};
  for (const PlainMove& move : frame.moves) {
    if (move.castle) {
      frame.castles |= move.to > move.from ? 1U : 2U;
    } else if (move.en_passant) {
      frame.en_passant |= file_of(move.from) < file_of(move.to) ? 1U : 2U;
    } else {
      (move.from == view.own_king() ? frame.by_king : frame.by_piece) |= bit(move.to);
      frame.promotions |= flag(move.promotes && !view.enemy(move.to), file_of(move.to));
      frame.quiet = frame.quiet || !view.enemy(move.to);
    }
    frame.noisy = frame.noisy || view.enemy(move.to) || move.en_passant || move.promotes;
  }
  for (Square square = 0; square < 64; ++square) {
    frame.by_piece |= view.own(square) && view.is_king_blocker(square) ? bit(square) : 0;
  }
  return frame;
}

unsigned Frame::summary() const {
  return promotions | en_passant << 8U | castles << 10U | flag(quiet, 12) | flag(noisy, 13);
}

unsigned Frame::count() const {
  return moves.size() + 3 * std::ranges::count(moves, true, &PlainMove::promotes);
}

Pass model_pass(const Command& command, const Frame& frame, const Cursor& cursor,
                const CheckInfo& check_info) {
  Pass pass;
  pass.cursor.done = cursor.done;
  if (command.null_move) {
    View next = frame.view.flipped();
    next.state.en_passant = command.en_passant;
    pass.check_info = check_info_of(frame.view);
    pass.frame = Frame::scan(next);
    pass.in_check = next.enemies_attacking(next.own_king()) != 0;
    return pass;
  }
  unsigned steps = flag(command.hash != Move{}, Hash) | flag(frame.noisy, Noisy);
  if (command.mode != Mode::Captures) {
    steps |= flag(command.killers[0] != Move{}, FirstKiller) |
             flag(command.killers[1] != Move{}, SecondKiller) | frame.castles << ShortCastle |
             flag(frame.quiet, Quiet);
  }
  if (const unsigned pending = steps & ~cursor.done; pending != 0) {
    Pick(static_cast<Step>(lowest(pending)), command, frame, cursor, check_info).run(pass);
  }
  pass.more = (steps & ~pass.cursor.done) != 0;
  return pass;
}

}  // namespace quadrille::testing
