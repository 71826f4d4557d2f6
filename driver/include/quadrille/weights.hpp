// The evaluation's piece-square tables.
#pragma once

#include <array>
#include <cstdint>

#include "quadrille/board.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille {

/// What a piece is worth on a square, material included, at both ends of the game.
struct Weight {
  static constexpr int kLimit = wire::kMaxWeight;  ///< either way

  std::int16_t opening = 0;
  std::int16_t ending = 0;

  bool operator==(const Weight&) const = default;
};

struct Weights {
  /// By kind, from pawn to king, and by square as the piece's owner sees it.
  std::array<std::array<Weight, 64>, King> squares{};
  std::int16_t tempo = 0;  ///< for having the move

  /// A checksum of these tables.
  [[nodiscard]] std::uint32_t id() const;

  bool operator==(const Weights&) const = default;
};

}  // namespace quadrille
