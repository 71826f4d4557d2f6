#include "quadrille/boards.hpp"

#include <algorithm>
#include <array>

namespace quadrille {
namespace {

constexpr std::array kRevisions = {
#include "board_revisions.inc"
};

}  // namespace

std::span<const BoardRevision> board_revisions() { return kRevisions; }

std::string_view board_name(int number) {
  const auto* const found = std::ranges::find(kRevisions, number, &BoardRevision::number);
  return found == kRevisions.end() ? "unknown board" : found->board;
}

}  // namespace quadrille
