#include "explain/picture.hpp"

#include <fmt/format.h>

#include "explain/diagram.hpp"
#include "explain/svg.hpp"
#include "quadrille/fen.hpp"
#include "text/escape.hpp"

namespace quadrille::explain {
namespace {

constexpr std::string_view kMover = "#0072b2";
constexpr std::string_view kEnemy = "#d55e00";
constexpr std::string_view kSight = "#009e73";
constexpr std::string_view kShield = "#a0309a";
constexpr std::string_view kInk = "#222";
constexpr std::string_view kFaint = "#777";

constexpr int kMargin = 28;
constexpr int kPanelWidth = Diagram::kSize + kMargin;
constexpr int kWidth = 3 * kPanelWidth + kMargin;
constexpr int kLine = 18;
constexpr int kBoardTop = 62;
constexpr int kListTop = kBoardTop + Diagram::kSize + 7 * kLine;
constexpr int kColumns = 6;

/// `attributes` and `spans` are markup; `words` stay text.
std::string text(int x, int y, std::string_view colour, std::string_view words,
                 std::string_view attributes = "", std::string_view spans = "") {
  return fmt::format("<text x=\"{}\" y=\"{}\" fill=\"{}\"{}>{}{}</text>\n", x, y, colour,
                     attributes, svg_text(words), spans);
}

std::string heading(int x, int y, std::string_view words) {
  return text(x, y, kInk, words, R"( font-weight="bold")");
}

struct Key {
  std::string_view colour;
  std::string meaning;
};

std::string panel(int index, std::string_view title, const Diagram& diagram,
                  const std::vector<Key>& keys) {
  std::string svg =
      fmt::format("<g transform=\"translate({} {})\">\n{}{}", kMargin + index * kPanelWidth,
                  kBoardTop, heading(0, -9, title), diagram.svg());
  int y = Diagram::kSize + kLine;
  for (const Key& key : keys) {
    svg += text(0, y += kLine, key.colour, key.meaning);
  }
  return svg + "</g>\n";
}

/// The threats that come to those squares along a line to the king, from where they start.
ArrayView::Rays threats_behind(Bitboard shields, const ArrayView::Scan& scan) {
  ArrayView::Rays rays{};
  for (std::size_t direction = 0; direction < rays.size(); ++direction) {
    for (Square square : Squares(shields & scan.lines[direction % 4])) {
      for (; contains(scan.threats[direction], square); square -= ArrayView::kSteps[direction]) {
        rays[direction] |= bit(square);
      }
    }
  }
  return rays;
}

std::string boards(const Position& position, const ArrayView& view) {
  const std::string us = color_name(position.mover());
  const std::string them = color_name(!position.mover());

  Diagram threats;
  threats.shade("attacked", view.mover.attacked, kEnemy);
  threats.rays("threats", view.mover.threats, kEnemy);
  threats.rays("sights", view.mover.sights, kSight);
  threats.pieces(position);
  threats.ring("pinned", view.pinned, kShield);
  threats.ring("checkers", view.mover.checkers, kEnemy);

  Diagram moves;
  moves.shade("targets", view.targets, kMover);
  moves.rays("reaches", view.mover.reaches, kMover);
  moves.pieces(position);

  Diagram checks;
  checks.shade("checking_squares", view.checking_squares, kSight);
  checks.rays("enemy_sights", view.enemy.sights, kSight);
  checks.rays("batteries", threats_behind(view.discoverers, view.enemy), kMover);
  checks.pieces(position);
  checks.ring("discoverers", view.discoverers, kShield);

  return panel(0, "Attacks and pins", threats,
               {{kEnemy, them + "'s rays, and the squares attacked"},
                {kSight, "What " + us + "'s king sees"},
                {kShield, "Pinned: the two meet here"},
                {kEnemy, view.mover.checkers != 0 ? "Ringed: gives check" : ""}}) +
         panel(1, "Legal targets", moves,
               {{kMover, us + "'s rays, within their pins"},
                {kMover, "Shaded: a piece can move here"}}) +
         panel(2, "Where checks come from", checks,
               {{kSight, "Checking squares: " + them + "'s king sees them"},
                {kMover, "A slider behind a piece of " + us + "'s"},
                {kShield, "Moving this can uncover a check"}});
}

std::string flags_of(FlaggedMove move) {
  std::string flags;
  const auto add = [&](bool applies, std::string_view colour, std::string_view name) {
    flags += applies ? fmt::format(R"(<tspan dx="5" fill="{}">{}</tspan>)", colour, name) : "";
  };
  add(move.capture(), kEnemy, move.en_passant() ? "e.p." : "takes");
  add(move.castle(), kMover, "castles");
  add(move.double_check(), kShield, "double");
  add(move.direct_check() && !move.double_check(), kSight, "check");
  add(move.discovered_check() && !move.double_check(), kShield, "uncovers");
  return flags;
}

}  // namespace

std::string draw(const Position& position, const ArrayView& view, CastlingStyle style) {
  const int count = static_cast<int>(view.moves.size());
  const int rows = (count + kColumns - 1) / kColumns;
  std::string list = heading(
      kMargin, kListTop,
      count == 0
          ? (view.mover.checkers != 0 ? "No move: checkmate" : "No move: stalemate")
          : fmt::format("{} legal {}, in the array's order", count, count == 1 ? "move" : "moves"));
  list += "<g id=\"moves\">\n";
  for (int index = 0; index < count; ++index) {
    const FlaggedMove move = view.moves[index];
    const int x = kMargin + index / rows * (3 * kPanelWidth / kColumns);
    const int y = kListTop + kLine * (index % rows + 1) + 4;
    list += text(x + 20, y, kFaint, std::to_string(index + 1), R"( text-anchor="end")") +
            text(x + 26, y, kInk, to_uci(position, move.move(), style), "", flags_of(move));
  }
  const std::string caption = text(kMargin, 24, kFaint,
                                   fmt::format("{}, with {} to move, as the simulated RTL sees it",
                                               to_fen(position), color_name(position.mover())));
  return svg_document(kWidth, kListTop + kLine * (rows + 1) + 4,
                      Diagram::definitions() + caption + boards(position, view) + list + "</g>\n");
}

}  // namespace quadrille::explain
