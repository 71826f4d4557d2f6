#pragma once

#include <string>
#include <string_view>

#include "protocol/array_view.hpp"

namespace quadrille::explain {

/// A board in SVG, with White at the bottom and its top left corner at the origin. Marks lie in the
/// order that they are added. Each kind is a group, whose id is `name`.
class Diagram {
 public:
  static constexpr int kCell = 38;
  static constexpr int kSize = 8 * kCell;

  /// The pieces' shapes, which a document must hold once.
  static std::string definitions();

  Diagram();

  void shade(std::string_view name, Bitboard squares, std::string_view colour);
  void ring(std::string_view name, Bitboard squares, std::string_view colour);
  /// Each ray keeps to its own right, so that two on one line both show.
  void rays(std::string_view name, const ArrayView::Rays& rays, std::string_view colour);
  void pieces(const Position& position);

  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  void marks(std::string_view name, Bitboard squares, const std::string& style,
             const std::string& shape);

  std::string svg_;
};

}  // namespace quadrille::explain
