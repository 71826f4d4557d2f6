// The features of a move that a style weighs. The search's own `Feature`s are another thing.
#pragma once

#include <array>
#include <string_view>

#include "quadrille/position.hpp"

namespace quadrille::style {

struct Trait {
  std::string_view name;
  std::string_view meaning;  ///< of a move that has 1 of it, after "moves that"
};

inline constexpr auto kTraits = std::to_array<Trait>({
    {"checks", "give check"},
    {"discovered-checks", "uncover a check"},
    {"captures", "capture"},
    {"trades", "trade a piece for its equal"},
    {"queen-trades", "trade queens"},
    {"sacrifices", "give up material"},
    {"threats", "attack a dearer piece"},
    {"king-pressure", "add two attacks on the squares around the enemy king"},
    {"pawn-storms", "push a pawn towards the enemy king"},
    {"space", "attack three more squares in the enemy's half"},
    {"mobility", "give the pieces five more moves"},
    {"restraint", "take three moves from the enemy's pieces"},
    {"centralising", "bring a piece two steps nearer the centre"},
    {"development", "bring a knight or bishop off the back rank"},
    {"castling", "castle"},
    {"retreats", "take a piece backwards"},
    {"pawn-moves", "push a pawn"},
    {"king-moves", "move the king"},
    {"queen-moves", "move the queen"},
    {"open-files", "bring a rook to a file with none of its pawns"},
    {"passed-pawns", "push a passed pawn"},
    {"escapes", "take a piece out of an attack"},
    {"loosening", "push a pawn that shelters the king"},
    {"bishop-for-knight", "give a bishop for a knight"},
});

/// A number for each of kTraits.
using Traits = std::array<double, kTraits.size()>;

/// `move` must be legal, with the array's flags.
Traits traits_of(const Position& position, FlaggedMove move);

}  // namespace quadrille::style
