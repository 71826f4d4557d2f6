#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/tablebase.hpp"

namespace quadrille::endgame {

struct Man {
  Color color;
  Kind kind;

  bool operator==(const Man&) const = default;
};

/// The men of an ending. White is always the side with more of them, or with the dearer one.
class Material {
 public:
  /// Reads a name such as KRK, kqkr or KRvKQ. Throws InputError.
  static Material parse(std::string_view name);
  /// Empty if the position has too many men.
  static std::optional<Material> of(const Position& position);

  /// Those that are not kings: White's first, and the dearest first.
  [[nodiscard]] std::span<const Man> men() const { return men_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool has_pawns() const;
  /// The endings that a capture or a promotion leads to, but for those in which nobody can mate.
  [[nodiscard]] std::vector<Material> subendings() const;

  bool operator==(const Material&) const = default;

 private:
  explicit Material(const std::vector<Man>& men);

  std::vector<Man> men_;
};

}  // namespace quadrille::endgame
