// How `mate` shows a solution. `moves` is the number that was asked for.
#pragma once

#include <string>

#include "cli/output.hpp"
#include "mate/solution.hpp"

namespace quadrille::cli {

/// One line, with no line break.
std::string keys_text(const Position& position, const mate::Solution& solution, int moves);
/// A line for each key and, indented, each defence with its answer.
std::string tree_text(const Position& position, const mate::Solution& solution);
Json solution_json(const Position& position, const mate::Solution& solution, int moves,
                   CastlingStyle style);
Json tree_json(const Position& position, const mate::Solution& solution);

}  // namespace quadrille::cli
