// A program of genetic programming (GP), over the coordinates of king and rook against king.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quadrille::rules {

inline constexpr int kCoordinates = 6;
inline constexpr int kLongestMate = 16;
/// Automatically defined functions (ADFs). Each takes two arguments, and calls no other.
inline constexpr int kFunctions = 3;

/// The first values are the constants from 0 to kLongestMate.
enum Gene : std::uint8_t {
  Zero,
  FirstCoordinate = kLongestMate + 1,
  FirstArgument = FirstCoordinate + kCoordinates,
  SecondArgument,
  Edge,
  Distance,
  Compare,
  IfThen,
  FirstCall,
  Decide = FirstCall + kFunctions,  ///< an `ifthen` between two results
  GeneCount,
};

constexpr int arity(Gene gene) {
  return gene < Edge ? 0 : gene == Edge ? 1 : gene == IfThen || gene == Decide ? 3 : 2;
}

/// In prefix order.
using Tree = std::vector<Gene>;
using Subtree = std::span<const Gene>;

/// The one at the start of `genes`.
inline Subtree subtree(Subtree genes) {
  std::size_t size = 0;
  for (int open = 1; open > 0; ++size) {
    open += arity(genes[size]) - 1;
  }
  return genes.first(size);
}

/// It is strongly typed. A *result* is a constant, or a Decide with a condition and two results. A
/// condition, like a function's body, is any expression with no Decide.
struct Program {
  Tree result;
  std::array<Tree, kFunctions> functions;

  /// The result's genes, and those of the functions that it calls.
  [[nodiscard]] int size() const;
  [[nodiscard]] bool calls(int function) const;

  /// For people, with the published names of the functions.
  [[nodiscard]] std::string to_text() const;
  /// A letter for each gene, and back. Empty for letters that are no program.
  [[nodiscard]] std::string to_letters() const;
  static std::optional<Program> from_letters(std::string_view letters);

  bool operator==(const Program&) const = default;
};

}  // namespace quadrille::rules
