#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "rules/cases.hpp"

namespace quadrille::rules {

/// Runs programs over all the cases at once: a condition on a byte for each case, in vector
/// registers, and the results on a bit for each. Each thread needs its own.
class Judge {
 public:
  /// `cases` must outlive this.
  explicit Judge(const Cases& cases) : cases_(cases) {}

  /// Gives each result the class that suits its cases best, and removes each decision that changes
  /// nothing. Returns the mean accuracy over the classes.
  double improve(Program& program);
  /// The cases of each class that the program gets right, as it stands.
  std::vector<std::size_t> count_right(const Program& program);

 private:
  using Set = Cases::Set;
  using Counts = std::array<std::uint32_t, kLongestMate + 1>;

  double improve(Subtree& genes, std::size_t depth, const Counts& counts, Tree& improved);
  void count_right(Subtree& genes, std::size_t depth, const Counts& counts,
                   std::vector<std::size_t>& right);
  Counts start(const Program& program);
  /// Puts the cases at `depth` for which the condition is 1 a level deeper, and leaves the others.
  Counts divide(Subtree condition, std::size_t depth);
  const Set& cases_where(Subtree condition);

  const Cases& cases_;
  const Program* program_ = nullptr;
  std::deque<Set> reaching_;  ///< by the depth of decisions
  /// A population's conditions are mostly the same, so they are remembered.
  std::unordered_map<std::string, Set> known_;
  std::string key_;
};

}  // namespace quadrille::rules
