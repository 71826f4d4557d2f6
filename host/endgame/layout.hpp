#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "endgame/material.hpp"

namespace quadrille::endgame {

using Index = std::uint32_t;

/// Where an ending's men stand: the white king, the black king, then those of its Material.
struct Placement {
  std::array<Square, kMostMen> squares{};
  Color mover = White;
};

/// Numbers an ending's positions, so that mirror images share an index. It is part of the file
/// format. Castling and en passant have no place in it.
class Layout {
 public:
  explicit Layout(const Material& material);

  [[nodiscard]] const Material& material() const { return material_; }
  [[nodiscard]] int men() const { return men_; }
  [[nodiscard]] Man man(int place) const { return places_[place]; }
  [[nodiscard]] Index size() const { return 2 * pairs_ << other_bits_; }

  /// The kings must not touch.
  [[nodiscard]] Index index(const Placement& placement) const;
  /// The position must have the ending's men, in either colours.
  [[nodiscard]] Index index(const Position& position) const;
  [[nodiscard]] Placement placement(Index index) const;
  [[nodiscard]] Bitboard occupied(const Placement& placement) const;
  /// False for an illegal position, and for one whose index is another.
  [[nodiscard]] bool is_used(Index index) const;
  /// The index must be used.
  [[nodiscard]] Position position(Index index) const;
  /// Whether two moves of the other side could lead to mirror images, while a king stays here.
  [[nodiscard]] bool allows_mirrored_moves(Square king) const;

 private:
  /// How a pair of kings is brought to its standard place.
  struct Turn {
    std::uint16_t pair;
    std::uint8_t flips;  ///< for an exclusive-or
    bool transposes;
    bool on_diagonal;  ///< both kings, so the other men choose whether to transpose
  };

  void number_king_pairs();
  [[nodiscard]] Index others_index(const Placement& placement, int flips, bool transposes) const;

  Material material_;
  std::array<Man, kMostMen> places_{{{White, King}, {Black, King}}};
  int men_;
  unsigned other_bits_;
  bool pawns_;
  bool twins_;
  Index pairs_ = 0;
  std::vector<Turn> turns_;                   ///< by 64 x white king + black king
  std::vector<std::array<Square, 2>> kings_;  ///< by pair
};

}  // namespace quadrille::endgame
