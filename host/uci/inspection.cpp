#include "uci/inspection.hpp"

#include <fmt/format.h>

#include "jobs/leaf_count.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::uci {

std::string board_text(const Position& position) {
  constexpr std::string_view kRule = " +---+---+---+---+---+---+---+---+\n";
  std::string text = fmt::format("\n{}", kRule);
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const Square square = square_at(file, rank);
      const std::string_view men = contains(position.pieces(White), square) ? " PNBRQK" : " pnbrqk";
      text += fmt::format(" | {}", men[position.kind_at(square)]);
    }
    text += fmt::format(" | {}\n{}", rank + 1, kRule);
  }
  text += fmt::format("   a   b   c   d   e   f   g   h\n\nFen: {}\nKey: {:016X}\nCheckers: ",
                      to_fen(position), position.key());
  for (const Square square : Squares(position.checkers())) {
    text += fmt::format("{:c}{} ", 'a' + file_of(square), rank_of(square) + 1);
  }
  return text;
}

std::string evaluation_text(const Evaluator& evaluator, const Position& position) {
  if (position.checkers() != 0) {
    return "Final evaluation: none (in check)";
  }
  const auto pawns = [&](const Evaluator& each) {
    const Score score = each.accumulate(position).score;
    return (position.mover() == White ? score : -score) / 100.0;
  };
  return fmt::format(
      "Piece-square tables    {:+.2f} (white side)\nFinal evaluation       {:+.2f} (white side)",
      pawns(Evaluator({evaluator.tables()})), pawns(evaluator));
}

std::string perft_text(const CardSet& cards, const Position& position, int depth,
                       CastlingStyle style) {
  std::string text;
  std::uint64_t total = 0;
  for (const auto& [move, leaves] : divide_leaves(cards, position, depth)) {
    text += fmt::format("{}: {}\n", to_uci(position, move, style), leaves);
    total += leaves;
  }
  return text + fmt::format("\nNodes searched: {}\n", total);
}

}  // namespace quadrille::uci
