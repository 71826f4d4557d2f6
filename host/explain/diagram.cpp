#include "explain/diagram.hpp"

#include <fmt/format.h>

#include <cmath>

namespace quadrille::explain {
namespace {

constexpr int kCell = Diagram::kCell;

/// From pawn to king, about the centre of a square. Paths, since fonts differ in their chessmen.
constexpr std::array<std::string_view, 6> kShapes = {
    "M-8 13q0-7 5-11h-3v-3h3a5.5 5.5 0 1 1 6 0h3v3h-3q5 4 5 11z",
    "M-7 13q0-7 7-13l-4 1l-4 4l-4-3l5-10l2-2l1-4l3 3q13 2 12 24z",
    "M-10 13v-3h6l1-4q-9-7 2-16a2.4 2.4 0 1 1 2 0q11 9 2 16l1 4h6v3zM3-6l-3 5",
    "M-10 13v-4h3l1-13l-3-2v-6h4v3h3v-3h4v3h3v-3h4v6l-3 2l1 13h3v4z",
    "M-9 13l1-6l-5-15l7 9l-1-13l5 11l2-13l2 13l5-11l-1 13l7-9l-5 15l1 6zM-8 8h16",
    "M-9 13l1-6q-9-10-1-12q4 0 7 3v-6h-3v-3h3v-3h4v3h3v3h-3v6q3-3 7-3q8 2-1 12l1 6zM-8 8h16",
};

int x_of(Square square) { return kCell * file_of(square) + kCell / 2; }
int y_of(Square square) { return kCell * (7 - rank_of(square)) + kCell / 2; }

std::string cell() {
  return fmt::format(R"(<rect x="{0}" y="{0}" width="{1}" height="{1}")", -kCell / 2, kCell);
}

}  // namespace

std::string Diagram::definitions() {
  std::string text = "<defs>\n";
  for (std::size_t index = 0; index < kShapes.size(); ++index) {
    text += fmt::format("<path id=\"piece{}\" d=\"{}\"/>\n", index + Pawn, kShapes[index]);
  }
  return text + "</defs>\n";
}

Diagram::Diagram() {
  svg_ = fmt::format(R"(<rect width="{0}" height="{0}" fill="#f7f5f0" stroke="#999"/>)"
                     "\n"
                     R"(<path fill="#dedad0" d=")",
                     kSize);
  for (Square square = 0; square < 64; ++square) {
    if ((file_of(square) + rank_of(square)) % 2 == 0) {
      svg_ += fmt::format("M{0} {1}h{2}v{2}h-{2}z", x_of(square) - kCell / 2,
                          y_of(square) - kCell / 2, kCell);
    }
  }
  svg_ += "\"/>\n<g fill=\"#777\" font-size=\"11\" text-anchor=\"middle\">";
  for (int line = 0; line < 8; ++line) {
    svg_ += fmt::format(R"(<text x="{}" y="{}">{:c}</text><text x="-8" y="{}">{}</text>)",
                        x_of(line), kSize + 13, 'a' + line, y_of(8 * line) + 4, line + 1);
  }
  svg_ += "</g>\n";
}

void Diagram::marks(std::string_view name, Bitboard squares, const std::string& style,
                    const std::string& shape) {
  svg_ += fmt::format("<g id=\"{}\" {}>\n", name, style);
  for (const Square square : Squares(squares)) {
    svg_ += fmt::format("{} class=\"{}\" transform=\"translate({} {})\"/>\n", shape,
                        square_name(square), x_of(square), y_of(square));
  }
  svg_ += "</g>\n";
}

void Diagram::shade(std::string_view name, Bitboard squares, std::string_view colour) {
  marks(name, squares, fmt::format(R"(fill="{}" fill-opacity="0.25")", colour), cell());
}

void Diagram::ring(std::string_view name, Bitboard squares, std::string_view colour) {
  marks(name, squares, fmt::format(R"(fill="none" stroke="{}" stroke-width="3")", colour),
        R"(<circle r="17")");
}

void Diagram::rays(std::string_view name, const ArrayView::Rays& rays, std::string_view colour) {
  svg_ += fmt::format(
      "<g id=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\" stroke-linecap=\"round\">\n",
      name, colour);
  for (std::size_t direction = 0; direction < rays.size(); ++direction) {
    const int step = ArrayView::kSteps[direction];
    const double length = kCell * (direction % 2 == 0 ? 1 : std::sqrt(2));
    for (const Square square : Squares(rays[direction])) {
      const Square next = square + step;
      const bool goes_on = next >= 0 && next < 64 && contains(rays[direction], next);
      // Drawn pointing up, and then turned. The head stops short, to be clear of a piece.
      svg_ += fmt::format(
          "<path class=\"{}{}\" transform=\"translate({} {}) rotate({})\" d=\"M2 {:.1f}{}\"/>\n",
          square_name(square - step), square_name(square), x_of(square), y_of(square),
          45 * direction, length, goes_on ? "V0" : "V11m-3 6l3-6l3 6");
    }
  }
  svg_ += "</g>\n";
}

void Diagram::pieces(const Position& position) {
  for (const Color color : {White, Black}) {
    svg_ += fmt::format("<g {} stroke-linejoin=\"round\">\n",
                        color == White ? R"(fill="white" stroke="#222" stroke-width="1.3")"
                                       : R"(fill="#222" stroke="#f7f5f0" stroke-width="0.7")");
    for (const Square square : Squares(position.pieces(color))) {
      svg_ += fmt::format("<use href=\"#piece{}\" x=\"{}\" y=\"{}\"/>\n",
                          int{position.kind_at(square)}, x_of(square), y_of(square));
    }
    svg_ += "</g>\n";
  }
}

}  // namespace quadrille::explain
