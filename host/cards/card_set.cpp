#include "cards/card_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cards/threads.hpp"
#include "cards/timed_cards.hpp"

namespace quadrille {

CardSet::CardSet(const std::vector<std::string>& names, int threads, const CardOptions& options) {
  std::ranges::for_each(names, check_card_name);
  check_link(names, options.link);
  if (std::ranges::any_of(names, is_timed)) {
    add(open_timed_cards(names, options.link));
    return;
  }
  for (const std::string& name : names) {
    add(open_card(name, options));
  }
  if (size() >= threads || std::ranges::count(names, "emulator") == 0) {
    return;
  }
  const int room = std::max(size(), threads_that_fit(threads));
  if (room < threads && options.warn) {
    options.warn(
        fmt::format("the system's limits on memory and threads leave room for {} of the {} threads",
                    room, threads));
  }
  while (size() < room) {
    add(open_card("emulator"));
  }
}

CardSet::CardSet(std::unique_ptr<Card> card) { add(std::move(card)); }

void CardSet::add(std::unique_ptr<Card> card) {
  cycles_at_opening_.push_back(card->cycles().value_or(0));
  if (const ModelledTime* time = card->modelled_time()) {
    modelled_at_opening_ = {time->now(), time->busy()};
  }
  cards_.push_back(std::move(card));
}

int CardSet::lanes() const {
  int lanes = 0;
  for (const auto& card : cards_) {
    lanes += card->identity().lanes;
  }
  return lanes;
}

int CardSet::contexts() const {
  int contexts = 0;
  for (const auto& card : cards_) {
    contexts += card->identity().all_contexts();
  }
  return contexts;
}

std::optional<std::uint64_t> CardSet::cycles() const {
  std::uint64_t most = 0;
  for (int index = 0; index < size(); ++index) {
    const auto cycles = cards_[index]->cycles();
    if (!cycles) {
      return std::nullopt;
    }
    most = std::max(most, *cycles - cycles_at_opening_[index]);
  }
  return most;
}

std::optional<CardSet::Modelled> CardSet::modelled() const {
  const ModelledTime* const time = cards_.front()->modelled_time();
  if (time == nullptr) {
    return std::nullopt;
  }
  return Modelled{time->now() - modelled_at_opening_.time,
                  time->busy() - modelled_at_opening_.busy};
}

}  // namespace quadrille
