// The evaluation's weights, and their text file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "quadrille/board.hpp"

namespace quadrille {

inline constexpr std::array kKinds = {Pawn, Knight, Bishop, Rook, Queen, King};
inline constexpr std::array<std::string_view, King + 1> kKindNames = {
    "", "pawn", "knight", "bishop", "rook", "queen", "king"};

/// What a piece is worth on a square, material included, at both ends of the game.
struct Weight {
  static constexpr int kLimit = 4095;  ///< either way

  std::int16_t opening = 0;
  std::int16_t ending = 0;

  bool operator==(const Weight&) const = default;
};

/// One end of the game.
struct Stage {
  std::string_view name;
  std::int16_t Weight::*weight;
};
inline constexpr std::array<Stage, 2> kStages = {
    {{"opening", &Weight::opening}, {"ending", &Weight::ending}}};

std::int16_t nearest_weight(double value);

struct Weights {
  /// By kind, from pawn to king, and by square as the piece's owner sees it.
  std::array<std::array<Weight, 64>, 6> squares{};
  std::int16_t tempo = 0;  ///< for having the move

  bool operator==(const Weights&) const = default;
};

/// Where learning starts: material, with a pull towards the centre, pawns forward and the king at
/// home.
Weights plain_weights();
/// What `learn tables` made of them.
const Weights& shipped_weights();

/// `name` is "shipped", "plain" or a file. Throws InputError, naming the cause and the line.
Weights load_weights(const std::string& name);
std::string to_text(const Weights& weights);

}  // namespace quadrille
