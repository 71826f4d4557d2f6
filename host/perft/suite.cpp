#include "perft/suite.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

bool is_label(std::string_view name) {
  return name == "id" || name == "hmvc" || name == "fmvn" ||
         (name.size() == 2 && name[0] == 'c' && parse_integer<unsigned>(name.substr(1)));
}

void add_count(const EpdOperation& operation, SuiteEntry& entry) {
  const std::string_view name = operation.name;
  const auto depth = name.starts_with('D') || name.starts_with('d')
                         ? parse_integer<int>(name.substr(1))
                         : std::nullopt;
  if (!depth) {
    throw InputError(fmt::format("expected a count such as 'D3 8902', found {}", quote(name)));
  }
  if (*depth < 0 || *depth > wire::kMaxPerftDepth) {
    throw InputError(fmt::format("depth {} is not from 0 to {}", *depth, wire::kMaxPerftDepth));
  }
  if (operation.operands.size() != 1) {
    throw InputError(
        fmt::format("{} needs one count, and has {}", name, operation.operands.size()));
  }
  const auto count = parse_integer<std::uint64_t>(operation.operands[0]);
  if (!count) {
    throw InputError(fmt::format("the count of {} is {}, not a whole number below 2^64", name,
                                 quote(operation.operands[0])));
  }
  if (entry.counts.try_emplace(*depth, *count).first->second != *count) {
    throw InputError(fmt::format("{} has two different counts", name));
  }
}

}  // namespace

std::optional<int> SuiteEntry::deepest_within(std::uint64_t most_leaves) const {
  std::optional<int> deepest;
  for (const auto& [depth, count] : counts) {
    if (count <= most_leaves) {
      deepest = depth;
    }
  }
  return deepest;
}

SuiteEntry suite_entry_of(const EpdRecord& record) {
  SuiteEntry entry{.line = record.line, .position = record.position, .counts = {}};
  for (const EpdOperation& operation : record.operations) {
    if (!is_label(operation.name)) {
      add_count(operation, entry);
    }
  }
  if (entry.counts.empty()) {
    throw InputError("the position has no count, such as ';D3 8902'");
  }
  return entry;
}

}  // namespace quadrille
