#include "clocked/lane_model.hpp"

#include <algorithm>
#include <bit>

#include "chess/move_generator.hpp"

namespace quadrille::clocked {
namespace {

/// From a context's fetch to the read of its abort mark.
constexpr int kFetchToMark = 13;
/// From that read to the clock in which the reply buffer can take a finished job.
constexpr int kMarkToOutcome = 4;
/// Longer than any pass, write or reset takes to settle.
constexpr int kDrainingClocks = 64;

enum Source { Own, Guest };

}  // namespace

Clock LaneModel::Listing::due() const {
  return started + kFetchToMark + static_cast<Clock>(passes - 1) * lane::kContexts;
}

LaneModel::Shown LaneModel::clock(const Given& given) {
  const Outputs guest = deepen_.clock({.job = given.job,
                                       .lane_ready = !loaded_,
                                       .exchange = given.exchange,
                                       .age = given.age,
                                       .reply_ready = given.reply_ready && arbiter_.grants(Guest),
                                       .busy = busy_,
                                       .fetching = fetching(),
                                       .aborted = aborted_});
  const ReplyArbiter::Offers replies = {shown_, guest.reply};
  const Shown shown = {guest.job_ready, guest.exchange_ready, arbiter_.choose(replies)};
  if (held_ != 0 || (loaded_ && busy_ != kEveryContext) || shown_ || given.job || given.exchange ||
      given.mark || !deepen_.idle()) {
    last_stirred_ = now_;
  }

  load(guest);
  const int marking = in_stage_while(fetching(), stage::kAdmit);
  aborted_ = marks_[tags_[marking]];
  decide(marking);
  if (!shown_ || (given.reply_ready && arbiter_.grants(Own))) {
    send();
  }
  arbiter_.clock(replies, given.reply_ready);
  if (given.mark) {
    marks_[given.mark->tag] = given.mark->aborted;
  }
  ++now_;
  return shown;
}

void LaneModel::load(const Outputs& guest) {
  const unsigned context = 1U << fetching();
  if (!loaded_) {
    if (guest.forwarded) {
      loading_.push_back(guest.forwarded->word);
      loaded_ = guest.forwarded->last;
    }
  } else {
    const auto header = wire::RequestHeader::unpack(loading_[0]);
    const bool lists =
        header.opcode != static_cast<wire::Word>(wire::Opcode::Deepen) && (busy_ & context) == 0;
    if (lists) {
      start_listing();
    }
    if (lists || guest.starts) {
      busy_ |= context;
      tags_[fetching()] = header.tag;
    }
    if (lists || guest.starts_last) {
      loading_.clear();
      loaded_ = false;
    }
  }
  if (guest.starts || guest.frees != 0) {
    busy_ &= ~guest.frees;
    held_ = (held_ & ~guest.frees) | (guest.starts ? context : 0);
    contexts_held_ = std::popcount(held_);
  }
}

void LaneModel::start_listing() {
  Listing& listing =
      listings_[fetching()].emplace(Listing{wire::decode_request(loading_, ~0U), now_, 1});
  if (auto* const generate = std::get_if<GenerateJob>(&listing.request.job)) {
    generate_moves(*generate);
    listing.passes = emulator::passes_of(*generate);
  } else {
    listing.run = emulator::start(std::get<PerftJob>(listing.request.job), leaves_);
  }
}

void LaneModel::decide(int context) {
  std::optional<Listing>& listing = listings_[context];
  if (!listing) {
    return;
  }
  while (!aborted_ && listing->run && listing->due() <= now_) {
    const bool done = listing->run->advance();
    listing->passes = listing->run->passes();
    if (done) {
      listing->run.reset();
    }
  }
  if (aborted_) {
    listing->run.reset();
    listing->request.job = wire::Refusal{Status::Aborted};
  }
  if (aborted_ || listing->due() <= now_) {
    append_beats(outcomes_.emplace_back(Outcome{context, now_ + kMarkToOutcome}).beats,
                 wire::encode_reply(listing->request));
    listing.reset();
  }
}

void LaneModel::send() {
  shown_.reset();
  if (outcomes_.empty() || outcomes_.front().ready > now_) {
    return;
  }
  Outcome& outcome = outcomes_.front();
  shown_ = outcome.beats.front();
  outcome.beats.pop_front();
  if (outcome.beats.empty()) {
    busy_ &= ~(1U << outcome.context);
    outcomes_.pop_front();
  }
}

Clock LaneModel::rest() const {
  if (now_ - last_stirred_ < kDrainingClocks || !outcomes_.empty() || shown_) {
    return 0;
  }
  Clock rest = INT32_MAX;
  for (const std::optional<Listing>& listing : listings_) {
    rest = listing ? std::min(rest, listing->due() - now_) : rest;
  }
  return rest;
}

void LaneModel::skip(Clock clocks) {
  now_ += clocks;
  deepen_.skip(clocks);
}

}  // namespace quadrille::clocked
