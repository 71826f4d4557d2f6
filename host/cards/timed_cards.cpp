#include "cards/timed_cards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "emulator/host_generator.hpp"
#include "jobs/card_pool.hpp"
#include "quadrille/error.hpp"
#include "timed/core.hpp"
#include "timed/platform.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kPrefix = "timed:";
constexpr std::string_view kRtlSuffix = ":rtl";

/// Takes `:KEY=N` off the end of `board`, if it is there.
bool take_setting(std::string_view& board, std::string_view key, int least, int most, int& value) {
  const std::size_t start = board.rfind(':');
  if (start == std::string_view::npos ||
      !board.substr(start + 1).starts_with(fmt::format("{}=", key))) {
    return false;
  }
  const auto number = parse_integer<int>(board.substr(start + key.size() + 2));
  if (!number || *number < least || *number > most) {
    throw InputError(fmt::format("a timed card's {} must be from {} to {}", key, least, most));
  }
  value = *number;
  board = board.substr(0, start);
  return true;
}

timed::Slot slot_named(std::string_view name) {
  using lane::Shape;
  std::string_view board = name.substr(std::min(name.size(), kPrefix.size()));
  Shape shape;
  int sdram = 1;
  bool shaped = false;
  while (take_setting(board, "table-bits", Shape::kLeastTableBits, Shape::kMostTableBits,
                      shape.table_bits) ||
         take_setting(board, "key-bits", 0, Shape::kMostCheckBits, shape.check_bits) ||
         take_setting(board, "sdram", 0, 1, sdram)) {
    shaped = true;
  }
  const bool rtl = board.ends_with(kRtlSuffix);
  board.remove_suffix(rtl ? kRtlSuffix.size() : 0);
  const auto revision = std::ranges::find(board_revisions(), board, &BoardRevision::board);
  if (revision == board_revisions().end()) {
    throw InputError(
        fmt::format("unknown card {}: choose timed:BOARD, timed:BOARD:rtl or {}, where BOARD is {}",
                    quote(name), kHostAlone, fmt::join(board_names(), " or ")));
  }
  const auto* const link = std::ranges::find_if(timed::kLinks, [&](const timed::Link& each) {
    return each.kind != timed::Link::Kind::Pcie && each.baud == revision->fast_baud;
  });
  if (link == timed::kLinks.end()) {
    throw InputError(fmt::format("no link at {} baud is modelled", revision->fast_baud));
  }
  if (shaped && (rtl || !revision->search)) {
    throw InputError(fmt::format("the card {} has no transposition table to change", quote(name)));
  }
  shape.sdram_slots = sdram * timed::shape_of(*revision).sdram_slots;
  return {*revision, *link, rtl, shape};
}

const timed::Link& link_named(std::string_view name) {
  const auto* const link = std::ranges::find(timed::kLinks, name, &timed::Link::name);
  if (link == timed::kLinks.end()) {
    throw InputError(
        fmt::format("unknown link {}: choose {}", quote(name), fmt::join(link_names(), ", ")));
  }
  return *link;
}

}  // namespace

void check_timed_name(std::string_view name) {
  if (name != kHostAlone) {
    slot_named(name);
  }
}

std::vector<std::string_view> link_names() {
  std::vector<std::string_view> names(timed::kLinks.size());
  std::ranges::transform(timed::kLinks, names.begin(), &timed::Link::name);
  return names;
}

void check_link_name(std::string_view name) { link_named(name); }

void check_link(std::span<const std::string> names, const std::optional<std::string>& link) {
  if (!link) {
    return;
  }
  link_named(*link);
  if (!std::ranges::all_of(names, is_timed) || std::ranges::count(names, kHostAlone) != 0) {
    throw InputError("a link can be chosen only for a timed:BOARD card");
  }
}

std::unique_ptr<Card> open_timed_cards(std::span<const std::string> names,
                                       const std::optional<std::string>& link) {
  if (!std::ranges::all_of(names, is_timed)) {
    throw InputError("a timed card lives in modelled time, so every other card must be timed too");
  }
  if (std::ranges::count(names, kHostAlone) != 0) {
    if (names.size() > 1) {
      throw InputError(fmt::format("{} is the host alone, with no other card", kHostAlone));
    }
    return std::make_unique<timed::HostGenerator>();
  }
  std::vector<timed::Slot> slots;
  for (const std::string& name : names) {
    slots.push_back(slot_named(name));
    slots.back().link = link ? link_named(*link) : slots.back().link;
  }
  auto cards = timed::open_cards(slots);
  if (cards.size() == 1) {
    return std::move(cards.front());
  }
  return std::make_unique<CardPool>(std::vector<std::shared_ptr<Card>>(
      std::move_iterator(cards.begin()), std::move_iterator(cards.end())));
}

}  // namespace quadrille
