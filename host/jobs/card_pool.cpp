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
  broadcasts_.remove_if([](const Broadcast& broadcast) {
    if (!std::ranges::all_of(broadcast.copies, &Job::done)) {
      return false;
    }
    *broadcast.original = *std::ranges::max_element(broadcast.copies, {}, &Job::status);
    return true;
  });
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
template void CardPool::assign(SearchJob&);

void CardPool::submit(WeightsJob& job) {
  require_in_range(job);
  guarded([&] {
    job.done = false;
    auto& copies = broadcasts_.emplace_back(Broadcast{&job, {members_.size(), job}}).copies;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      members_[index].card->submit(copies[index]);
      members_[index].jobs.push_back(&copies[index]);
    }
  });
}

void CardPool::end_early(Job& job, void (Card::*end)(Job&)) {
  guarded([&] {
    const auto broadcast = std::ranges::find(broadcasts_, &job, &Broadcast::original);
    for (std::size_t index = 0; index < members_.size(); ++index) {
      Job& own = broadcast == broadcasts_.end() ? job : broadcast->copies[index];
      if (std::ranges::count(members_[index].jobs, &own) != 0) {
        (*members_[index].card.*end)(own);
      }
    }
  });
}

/// A host can wait on only one link, so the busy ones take turns.
void CardPool::poll() {
  const auto jobs = [this] {
    std::size_t count = broadcasts_.size();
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
