#include "offload/card_session.hpp"

#include <algorithm>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

/// Enough to span the slowest link's round trip.
constexpr std::size_t kExchangesInFlight = 5;
/// A search that ends drops these, and the next carries on from there.
constexpr std::size_t kPartsInFlight = 4;
constexpr int kMostLoads = 10;
/// A card with no link runs only while it is polled. It gets about the passes that a board would
/// make between two of the host's polls, whatever the wall's clock says, so its searches repeat.
constexpr int kSimulatedSteps = 16;
constexpr Seconds kSimulatedPoll{11e-6};

}  // namespace

CardSession::CardSession(Card& card, CardLedger& ledger, int senders, Listener listener)
    : card_(card),
      ledger_(ledger),
      record_(ledger.of(card)),
      listener_(std::move(listener)),
      budget_(card.pace(), senders, record_.entry_depth) {
  record_.age = (record_.age + 1) % DeepenJob::kAges;
  card_.exchange();  // so that a card that failed in an earlier search says so now
}

CardSession::~CardSession() {
  record_.entry_depth = budget_.depth();
  record_loaded_parts();
  // The last part's reply waits for a sweep, which each of many short searches would begin again.
  if (parts_.size() == 1 && parts_.front().part == wire::kNetworkParts - 1 &&
      !parts_.front().done) {
    record_.parts_held = wire::kNetworkParts;
    record_.stale = false;
  }
  try {
    const auto abandon = [this](Job& job) {
      if (!job.done) {
        card_.abandon(job);
      }
    };
    for (Place& place : places_) {
      if (place.sent) {
        abandon(place.job);
      }
    }
    std::ranges::for_each(parts_, abandon);
    std::ranges::for_each(exchanges_, abandon);
    card_.exchange();
  } catch (const CardError&) {
    // A card that has failed touches no job again.
  }
}

void CardSession::run(std::size_t place, const DeepenJob& job) {
  places_.resize(std::max(places_.size(), place + 1));
  Place& own = places_[place];
  if (own.sent && !own.job.done) {
    card_.abandon(own.job);
  }
  own = {job};
  own.job.age = record_.age;
  own.job.weights_id = ledger_.network().front().weights_id;
  next_poll_ = {};
}

void CardSession::send(const TableEntry& entry) {
  if (std::ssize(outbox_) >= 4L * budget_.most_entries()) {
    outbox_.pop_front();
  }
  outbox_.push_back(entry);
}

void CardSession::poll(Seconds now, bool wants_entries, int report_depth) {
  const bool linked = card_.pace().has_value();
  if (!linked) {
    now = simulated_ += kSimulatedPoll;
  } else if (now < next_poll_) {
    return;
  }
  next_poll_ = now + budget_.interval();
  follow_loading();
  follow_jobs();
  if (is_loaded() && exchanges_.size() < kExchangesInFlight) {
    ExchangeJob& exchange = exchanges_.emplace_back();
    const auto end =
        outbox_.begin() + std::min<std::ptrdiff_t>(budget_.most_entries(), std::ssize(outbox_));
    exchange.to_card.assign(outbox_.begin(), end);
    outbox_.erase(outbox_.begin(), end);
    exchange.most_entries = budget_.most_entries();
    exchange.entry_depth = wants_entries ? budget_.depth() : 0;
    exchange.report_depth = report_depth;
    card_.submit(exchange);
  }
  for (int step = 0; step < (linked ? 1 : kSimulatedSteps); ++step) {
    card_.exchange();
  }
  for (; !exchanges_.empty() && exchanges_.front().done; exchanges_.pop_front()) {
    Card::require_ok(exchanges_.front());
    if (wants_entries) {
      budget_.note(exchanges_.front().offered, now);
    }
    listener_.on_exchange(exchanges_.front());
  }
}

void CardSession::record_loaded_parts() {
  for (; !parts_.empty() && parts_.front().done && parts_.front().status == Status::Ok;
       parts_.pop_front()) {
    record_.parts_held = parts_.front().part + 1;
    record_.stale = false;  // the last part empties the table
  }
}

/// The card may take it up again from any part that it holds.
void CardSession::follow_loading() {
  record_loaded_parts();
  if (!parts_.empty() && parts_.front().done) {
    if (parts_.front().status != Status::OtherWeights) {
      Card::require_ok(parts_.front());
    }
    start_loading();
  }
  for (int part = parts_.empty() ? record_.parts_held : parts_.back().part + 1;
       part < wire::kNetworkParts && parts_.size() < kPartsInFlight; ++part) {
    card_.submit(parts_.emplace_back(ledger_.network()[part]));
    ++jobs_sent_;
  }
}

void CardSession::start_loading() {
  if (++loads_ > kMostLoads) {
    throw CardError(std::string(kUnkeptNetworkError));
  }
  listener_.warn(std::string(kLostNetworkWarning));
  for (NetworkJob& part : parts_) {
    if (!part.done) {
      card_.abandon(part);
    }
  }
  parts_.clear();
  record_.parts_held = 0;
}

void CardSession::follow_jobs() {
  bool refused = false;
  for (Place& place : places_) {
    if (place.sent && place.job.done) {
      place.sent = false;
      place.ended = place.job.status != Status::OtherWeights;
      refused = refused || !place.ended;
      if (place.ended) {
        Card::require_ok(place.job);
        listener_.on_last_report(place.job.report);
      }
    }
  }
  if (refused && is_loaded()) {
    start_loading();
  }
  for (Place& place : places_) {
    if (!place.sent && !place.ended && is_loaded()) {
      place.job.forget = std::exchange(record_.stale, false);
      card_.submit(place.job);
      place.sent = true;
      ++jobs_sent_;
    }
  }
}

}  // namespace quadrille
