#include "jobs/card_pool.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {

CardPool::CardPool(std::vector<std::shared_ptr<Card>> cards)
    : identity_(cards.front()->identity()) {
  identity_.lanes = 0;
  for (auto& card : cards) {
    identity_.lanes += card->identity().lanes;
    identity_.capabilities &= card->identity().capabilities;
    members_.push_back({std::move(card)});
  }
}

template <typename Action>
void CardPool::guarded(Action action) {
  if (failed_) {
    throw CardError("a card has failed, and all must be reopened");
  }
  try {
    action();
  } catch (const CardError&) {
    failed_ = true;
    abandon_all();
    throw;
  }
  for (Member& member : members_) {
    std::erase_if(member.jobs, [](const Job* job) { return job->done; });
  }
}

void CardPool::abandon_all() {
  for (Member& member : members_) {
    try {
      for (Job* job : member.jobs) {
        member.card->abandon(*job);
      }
    } catch (const CardError&) {
      // A card that has failed touches no job again.
    }
  }
}

template <typename SomeJob>
void CardPool::assign(SomeJob& job) {
  guarded([&] {
    Member& member = *std::ranges::min_element(members_, {}, [](const Member& each) {
      const Identity& card = each.card->identity();
      return static_cast<double>(each.jobs.size()) / card.all_contexts();
    });
    member.card->submit(job);
    member.jobs.push_back(&job);
  });
}

template void CardPool::assign(GenerateJob&);
template void CardPool::assign(PerftJob&);

void CardPool::end_early(Job& job, void (Card::*end)(Job&)) {
  guarded([&] {
    for (const Member& member : members_) {
      if (std::ranges::count(member.jobs, &job) != 0) {
        (*member.card.*end)(job);
      }
    }
  });
}

/// A host can wait on only one link, so the busy ones take turns.
void CardPool::poll() {
  const auto jobs = [this] {
    std::size_t count = 0;
    for (const Member& member : members_) {
      count += member.jobs.size();
    }
    return count;
  };
  const std::size_t before = jobs();
  exchange();
  if (before == 0 || jobs() != before) {
    return;
  }
  while (members_[++turn_ % members_.size()].jobs.empty()) {
  }
  guarded([this] { members_[turn_ % members_.size()].card->poll(); });
}

void CardPool::exchange() {
  guarded([this] {
    for (const Member& member : members_) {
      member.card->exchange();
    }
  });
}

std::vector<Card*> cards_behind(Card& card) {
  const auto* const pool = dynamic_cast<const CardPool*>(&card);
  if (pool == nullptr) {
    return {&card};
  }
  std::vector<Card*> cards;
  for (const CardPool::Member& member : pool->members_) {
    std::ranges::copy(cards_behind(*member.card), std::back_inserter(cards));
  }
  return cards;
}

std::optional<Seconds> CardPool::answer_time() const {
  std::optional<Seconds> longest;
  for (const Member& member : members_) {
    longest = std::max(longest, member.card->answer_time());
  }
  return longest;
}

std::optional<std::uint64_t> CardPool::cycles() const { return members_.front().card->cycles(); }

std::optional<LinkPace> CardPool::pace() const {
  std::optional<LinkPace> slowest;
  for (const Member& member : members_) {
    const auto pace = member.card->pace();
    if (pace && (!slowest || pace->bytes_a_second < slowest->bytes_a_second)) {
      slowest = pace;
    }
  }
  return slowest;
}

}  // namespace quadrille
