#include "jobs/card_set.hpp"

#include <algorithm>

namespace quadrille {

void CardSet::add(std::unique_ptr<Card> card) {
  cycles_at_opening_.push_back(card->cycles().value_or(0));
  if (const ModelledTime* time = card->modelled_time()) {
    modelled_at_opening_ = {time->now(), time->busy()};
  }
  cards_.push_back(std::move(card));
}

void CardSet::restart_counts() {
  for (int index = 0; index < size(); ++index) {
    cycles_at_opening_[index] = cards_[index]->cycles().value_or(0);
  }
  if (const ModelledTime* time = cards_.front()->modelled_time()) {
    modelled_at_opening_ = {time->now(), time->busy()};
  }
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
