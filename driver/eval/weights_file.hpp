// Sets of weights, and their text file.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "eval/weight_set.hpp"

namespace quadrille {

inline constexpr std::array kKinds = {Pawn, Knight, Bishop, Rook, Queen, King};
inline constexpr std::array<std::string_view, King + 1> kKindNames = {
    "", "pawn", "knight", "bishop", "rook", "queen", "king"};

/// One end of the game.
struct Stage {
  std::string_view name;
  std::int16_t Weight::*weight;
};
inline constexpr std::array<Stage, 2> kStages = {
    {{"opening", &Weight::opening}, {"ending", &Weight::ending}}};

std::int16_t nearest_weight(double value);

/// Where learning starts: material, with a pull towards the centre, pawns forward and the king at
/// home.
Weights plain_weights();
/// What `learn tables` made of them, with a network from `learn network`.
const WeightSet& shipped_weights();

using NextLine = std::function<std::optional<std::string>()>;
using Locate = std::function<std::string(std::string_view message)>;
/// Throws InputError, with what `locate` makes of the cause.
WeightSet parse_weights(NextLine next_line, Locate locate);
/// Tables alone need only version 1.
std::string to_text(const WeightSet& weights);

}  // namespace quadrille
