#include "boards/boards.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace quadrille {
namespace {

constexpr std::array kRevisions = {
#include "board_revisions.inc"
};

constexpr std::array kFpgas = {
#include "board_fpgas.inc"
};

constexpr std::array kOwnDevices = {
#include "own_devices.inc"
};

}  // namespace

std::span<const BoardRevision> board_revisions() { return kRevisions; }

std::set<std::string_view> board_names() {
  std::set<std::string_view> names;
  for (const BoardRevision& revision : kRevisions) {
    names.insert(revision.board);
  }
  return names;
}

const BoardFpga& board_fpga(std::string_view board) {
  const auto* const found = std::ranges::find(kFpgas, board, &BoardFpga::board);
  if (found == kFpgas.end()) {
    throw std::out_of_range("unknown board");
  }
  return *found;
}

const OwnDevice* own_device(int vendor_id, int product_id) {
  const auto* const found = std::ranges::find_if(kOwnDevices, [&](const OwnDevice& each) {
    return each.vendor_id == vendor_id && each.product_id == product_id;
  });
  return found == kOwnDevices.end() ? nullptr : found;
}

const BoardRevision* board_numbered(int number) {
  const auto* const found = std::ranges::find(kRevisions, number, &BoardRevision::number);
  return found == kRevisions.end() ? nullptr : found;
}

std::string_view board_name(int number) {
  const BoardRevision* const found = board_numbered(number);
  return found == nullptr ? "unknown board" : found->board;
}

}  // namespace quadrille
