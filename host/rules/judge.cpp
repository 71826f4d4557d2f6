#include "rules/judge.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "common/processor.hpp"

namespace quadrille::rules {
namespace {

/// About 30 MB.
constexpr std::size_t kMostKnown = 8192;
/// So many cases at a time keep an expression's values in the first-level cache.
constexpr std::size_t kBlock = 1024;
using Block = std::array<std::uint8_t, kBlock>;

/// Loops that the compiler turns into vector instructions. The result replaces `first`.
QUADRILLE_FOR_EACH_PROCESSOR void apply(Gene gene, Block& first, const Block& second,
                                        const Block& third) {
  const auto each = [&](auto function) {
    for (std::size_t index = 0; index < kBlock; ++index) {
      first[index] = static_cast<std::uint8_t>(function(first[index], second[index], third[index]));
    }
  };
  using Value = std::uint8_t;
  switch (gene) {
    case Edge:
      each([](Value i, Value /*j*/, Value /*k*/) { return i == 1 || i == 8 ? 1 : 2; });
      break;
    case Distance:
      each([](Value i, Value j, Value /*k*/) { return std::max(i, j) - std::min(i, j); });
      break;
    case Compare: each([](Value i, Value j, Value /*k*/) { return i < j ? 1 : 2; }); break;
    default: each([](Value i, Value j, Value k) { return i == 1 ? j : k; });
  }
}

/// An expression's values for one block of cases.
struct Evaluation {
  const Cases& cases;
  const Program& program;
  std::size_t first_case;
  std::size_t count;

  /// Removes the expression from the front of `genes`.
  void take(Subtree& genes, const Block* arguments, Block& values) const {
    const Gene gene = genes.front();
    genes = genes.subspan(1);
    if (gene < FirstCoordinate) {
      values.fill(gene);
    } else if (gene < FirstArgument) {
      std::memcpy(values.data(), &cases.coordinates[gene - FirstCoordinate][first_case], count);
      std::memset(values.data() + count, 0, kBlock - count);
    } else if (gene < Edge) {
      values = arguments[gene - FirstArgument];
    } else {
      std::array<Block, 2> others;  // NOLINT(*-member-init): only those that are filled are used
      const bool calls = gene >= FirstCall;
      for (int argument = 0; argument < arity(gene); ++argument) {
        take(genes, arguments,
             calls           ? others[argument]
             : argument == 0 ? values
                             : others[argument - 1]);
      }
      if (calls) {
        Subtree body = program.functions[gene - FirstCall];
        take(body, others.data(), values);
      } else {
        apply(gene, values, others[0], others[1]);
      }
    }
  }
};

/// A bit for each of 64 bytes that is 1.
std::uint64_t ones_among(const std::uint8_t* bytes) {
  std::array<std::uint8_t, 64> flags{};
  std::transform(bytes, bytes + 64, flags.begin(),
                 [](std::uint8_t value) { return value == 1 ? 1 : 0; });
  std::uint64_t bits = 0;
  unsigned shift = 0;
  for (const std::uint64_t eight : std::bit_cast<std::array<std::uint64_t, 8>>(flags)) {
    bits |= (eight * 0x0102040810204080 >> 56U) << shift;
    shift += 8;
  }
  return bits;
}

/// Moves those of `rest` that are in `wanted` to `taken`, and counts them.
QUADRILLE_FOR_EACH_PROCESSOR void move_cases(const Cases& cases, const std::uint64_t* wanted,
                                             std::uint64_t* rest, std::uint64_t* taken,
                                             std::uint32_t* counts) {
  std::size_t word = 0;
  for (const Cases::Class& each : cases.classes) {
    std::uint32_t count = 0;
    for (const std::size_t end = each.end_word; word < end; ++word) {
      const std::uint64_t moved = rest[word] & wanted[word];
      taken[word] = moved;
      rest[word] ^= moved;
      count += std::popcount(moved);
    }
    *counts++ = count;
  }
}

}  // namespace

const Judge::Set& Judge::cases_where(Subtree condition) {
  key_.assign(condition.begin(), condition.end());
  for (int function = 0; function < kFunctions; ++function) {
    if (std::ranges::find(condition, FirstCall + function) != condition.end()) {
      key_.append(program_->functions[function].begin(), program_->functions[function].end());
    }
  }
  if (const auto found = known_.find(key_); found != known_.end()) {
    return found->second;
  }
  if (known_.size() == kMostKnown) {
    known_.clear();
  }
  Set& set = known_.emplace(key_, cases_.all.size()).first->second;
  for (std::size_t first = 0; first < 64 * set.size(); first += kBlock) {
    const Evaluation evaluation = {cases_, *program_, first,
                                   std::min(kBlock, 64 * set.size() - first)};
    Subtree genes = condition;
    Block values;  // NOLINT(*-member-init)
    evaluation.take(genes, nullptr, values);
    for (std::size_t offset = 0; offset < evaluation.count; offset += 64) {
      set[(first + offset) / 64] = ones_among(&values[offset]);
    }
  }
  return set;
}

Judge::Counts Judge::start(const Program& program) {
  program_ = &program;
  reaching_.resize(std::max<std::size_t>(reaching_.size(), 1));
  reaching_.front() = cases_.all;
  Counts counts{};
  std::ranges::transform(cases_.classes, counts.begin(), &Cases::Class::size);
  return counts;
}

Judge::Counts Judge::divide(Subtree condition, std::size_t depth) {
  if (reaching_.size() == depth + 1) {
    reaching_.push_back(cases_.all);
  }
  Counts counts{};
  move_cases(cases_, cases_where(condition).data(), reaching_[depth].data(),
             reaching_[depth + 1].data(), counts.data());
  return counts;
}

double Judge::improve(Program& program) {
  Subtree genes = program.result;
  Tree improved;
  improved.reserve(genes.size());
  const double sum = improve(genes, 0, start(program), improved);
  program.result = std::move(improved);
  return sum / static_cast<double>(cases_.classes.size());
}

/// Takes a result from `genes`, and adds what is left of it to `improved`. Returns the sum over the
/// classes of the share that it gets right.
double Judge::improve(Subtree& genes, std::size_t depth, const Counts& counts, Tree& improved) {
  Gene best_class = Zero;
  double as_constant = 0;
  for (std::size_t label = 0; label < cases_.classes.size(); ++label) {
    if (const double share = counts[label] / static_cast<double>(cases_.classes[label].size);
        share > as_constant) {
      as_constant = share;
      best_class = static_cast<Gene>(label);
    }
  }
  // No decision can help cases that are all of one class, or none.
  if (genes.front() != Decide || std::ranges::count(counts, 0U) >= std::ssize(counts) - 1) {
    genes = genes.subspan(subtree(genes).size());
    improved.push_back(best_class);
    return as_constant;
  }

  const Subtree condition = subtree(genes.subspan(1));
  genes = genes.subspan(1 + condition.size());
  const Counts taken = divide(condition, depth);
  Counts rest{};
  std::ranges::transform(counts, taken, rest.begin(), std::minus());
  if (taken == Counts()) {
    genes = genes.subspan(subtree(genes).size());
    return improve(genes, depth, rest, improved);
  }
  if (rest == Counts()) {
    const double sum = improve(genes, depth + 1, taken, improved);
    genes = genes.subspan(subtree(genes).size());
    return sum;
  }
  const std::size_t start = improved.size();
  improved.push_back(Decide);
  improved.insert(improved.end(), condition.begin(), condition.end());
  double sum = improve(genes, depth + 1, taken, improved);
  sum += improve(genes, depth, rest, improved);
  constexpr double kRounding = 1e-9;
  if (sum > as_constant + kRounding) {
    return sum;
  }
  improved.resize(start);
  improved.push_back(best_class);
  return as_constant;
}

std::vector<std::size_t> Judge::count_right(const Program& program) {
  std::vector<std::size_t> right(cases_.classes.size());
  Subtree genes = program.result;
  count_right(genes, 0, start(program), right);
  return right;
}

void Judge::count_right(Subtree& genes, std::size_t depth, const Counts& counts,
                        std::vector<std::size_t>& right) {
  const Gene gene = genes.front();
  genes = genes.subspan(1);
  if (gene != Decide) {
    right.at(gene) += counts[gene];
    return;
  }
  const Subtree condition = subtree(genes);
  genes = genes.subspan(condition.size());
  const Counts taken = divide(condition, depth);
  Counts rest{};
  std::ranges::transform(counts, taken, rest.begin(), std::minus());
  count_right(genes, depth + 1, taken, right);
  count_right(genes, depth, rest, right);
}

}  // namespace quadrille::rules
