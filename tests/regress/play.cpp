#include "regress/play.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "clocked/core_model.hpp"
#include "rtl/assertion.hpp"
#include "timed/core.hpp"

namespace quadrille::regress {
namespace {

using wire::Opcode;
using wire::Packet;
using wire::ReplyHeader;

/// So that an abort always finds room in the queue.
constexpr std::size_t kMostAmongAborts = 24;
constexpr int kQuietClocksAtEnd = 300;
constexpr int kLongestLockstepWait = 200'000;

bool is_reply_to(Opcode opcode, const Packet& reply) {
  return ReplyHeader::unpack(reply[0]).opcode == static_cast<wire::Word>(opcode);
}

bool is_whole_list(const Packet& request, const Packet& reply) {
  const auto header = ReplyHeader::unpack(reply[0]);
  if (!is_reply_to(Opcode::Generate, reply) || static_cast<Status>(header.status) != Status::Ok) {
    return false;
  }
  const auto range = wire::RangeWord::unpack(request.at(1 + wire::GenerateRequest::kRange));
  return static_cast<Mode>(range.mode) == Mode::All && range.skip == 0 &&
         header.length < range.count;
}

Packet aborted_reply(const Packet& request) {
  const auto header = wire::RequestHeader::unpack(request[0]);
  return {ReplyHeader{.tag = header.tag,
                      .opcode = header.opcode,
                      .status = static_cast<wire::Word>(Status::Aborted)}
              .pack()};
}

/// A timed core that gets one request at a time, and so knows how long each should take.
class Oracle {
 public:
  explicit Oracle(const BoardRevision& board)
      : core_(board.search ? timed::clocked_core(board, {}) : timed::costed_core(board)) {}

  /// Empty if the request gets none.
  Packet reply_to(const Packet& request) {
    const timed::Core::Clock start = now_;
    std::vector<Packet> replies;
    for (core_->accept(request, now_); core_->due(); core_->step(replies)) {
      now_ = *core_->due();
    }
    longest_ = std::max(longest_, now_ - start);
    return replies.empty() ? Packet() : replies.front();
  }

  /// A core that gives no reply in this many clocks never will.
  [[nodiscard]] std::uint64_t patience() const { return 6000 + 3 * longest_; }

 private:
  std::unique_ptr<timed::Core> core_;
  timed::Core::Clock now_ = 0;
  timed::Core::Clock longest_ = 0;
};

/// Spells of full speed, and of stalls on either stream.
class Stalls {
 public:
  explicit Stalls(const Case& played) : random_(played.seed), wanted_(played.stalls) {}

  std::pair<bool, bool> offer_and_take(std::uint64_t clock) {
    if (wanted_ && clock % 2000 == 0) {
      offer_percent_ = random_() % 2 == 0 ? 100 : 20 + random_() % 80;
      take_percent_ = random_() % 2 == 0 ? 100 : random_() % 100;
    }
    return {random_() % 100 < offer_percent_, random_() % 100 < take_percent_};
  }

 private:
  std::minstd_rand random_;
  bool wanted_;
  unsigned offer_percent_ = 100;
  unsigned take_percent_ = 100;
};

class Scoreboard {
 public:
  Scoreboard(const Case& played, const Streams& core, const BoardRevision& board)
      : case_(played), core_(core), oracle_(board) {
    const bool aborts = std::ranges::any_of(
        played.transactions,
        [](const Transaction& transaction) { return transaction.abort_after.has_value(); });
    most_in_flight_ = aborts ? kMostAmongAborts : wire::kTagCount;
    if (played.lockstep) {
      twin_ = std::make_unique<clocked::CoreModel>(timed::identity_of(board), lane::Shape(),
                                                   emulator::Leaves::Counted);
    }
  }

  Outcome run() {
    Stalls stalls(case_);
    std::vector<Packet> replies;
    for (std::uint64_t quiet = 0; !outcome_.difference; ++outcome_.clocks) {
      send_what_is_due();
      const std::uint64_t patience = twin_ ? kLongestLockstepWait : oracle_.patience();
      if (in_flight_.empty() ? quiet > kQuietClocksAtEnd && sent_ == case_.transactions.size()
                             : quiet > patience) {
        break;
      }
      const auto [offer, take] = stalls.offer_and_take(outcome_.clocks);
      try {
        core_.tick(offer, take, replies);
      } catch (const RtlAssertionFailure& failure) {
        outcome_.difference = {std::nullopt, {}, {}, failure.what()};
        break;
      }
      quiet = !replies.empty() ? 0 : quiet + (offer && take ? 1 : 0);
      if (twin_) {
        step_twin(offer, take, replies.empty());
      }
      for (const Packet& reply : std::exchange(replies, {})) {
        check_reply(reply);
      }
    }
    if (!outcome_.difference && !in_flight_.empty()) {
      const Sent& oldest = std::ranges::min_element(in_flight_, {}, [](const auto& each) {
                             return each.second.transaction;
                           })->second;
      outcome_.difference = {oldest.transaction, oldest.expected, {}};
    }
    return outcome_;
  }

 private:
  struct Sent {
    std::size_t transaction;
    Packet expected;
    Packet if_aborted{};  ///< empty until the abort has gone
  };

  void send(const Packet& request) {
    core_.send(request);
    if (twin_) {
      twin_->send(request);
    }
  }

  /// A reply is expected only from the clock in which the model gives it.
  void step_twin(bool offer, bool take, bool rtl_is_silent) {
    std::vector<Packet> replies;
    twin_->tick(offer, take, replies);
    for (const Packet& reply : replies) {
      Sent& sent = in_flight_.at(ReplyHeader::unpack(reply[0]).tag);
      sent.expected = reply;
      if (rtl_is_silent) {
        outcome_.difference = {sent.transaction, reply, {}};
      }
    }
  }

  void send_what_is_due() {
    for (; sent_ < case_.transactions.size() && in_flight_.size() < most_in_flight_; ++sent_) {
      const unsigned tag = (case_.seed * 411U + sent_) % wire::kTagCount;
      const Transaction& transaction = case_.transactions[sent_];
      if (in_flight_.contains(tag) || outcome_.clocks < last_sent_ + transaction.delay) {
        break;
      }
      last_sent_ = outcome_.clocks;
      Packet request = transaction.request;
      request[0] = (request[0] & ~wire::RequestHeader::kTagMask) | tag;
      send(request);
      if (twin_) {
        in_flight_[tag] = {sent_, {}};
      } else if (Packet expected =
                     transaction.endless ? aborted_reply(request) : oracle_.reply_to(request);
                 !expected.empty()) {
        in_flight_[tag] = {sent_, std::move(expected)};
      }
      if (transaction.abort_after) {
        aborts_.emplace(outcome_.clocks + *transaction.abort_after, std::pair(sent_, request));
      }
    }
    for (; !aborts_.empty() && aborts_.begin()->first <= outcome_.clocks;
         aborts_.erase(aborts_.begin())) {
      const auto& [transaction, request] = aborts_.begin()->second;
      const auto job = in_flight_.find(wire::RequestHeader::unpack(request[0]).tag);
      if (job != in_flight_.end() && job->second.transaction == transaction) {
        job->second.if_aborted = twin_ ? Packet() : aborted_reply(request);
        send(wire::encode_abort(static_cast<int>(job->first)));
      }
    }
  }

  void check_reply(const Packet& reply) {
    const auto header = ReplyHeader::unpack(reply[0]);
    const auto job = in_flight_.extract(header.tag);
    if (!job) {
      outcome_.difference = {std::nullopt, {}, reply};
      return;
    }
    const Sent& sent = job.mapped();
    // What a core says of itself differs from card to card.
    const bool identifies = is_reply_to(Opcode::Identify, reply) &&
                            reply.size() == sent.expected.size() && reply[0] == sent.expected[0];
    if (reply != sent.expected && reply != sent.if_aborted && !identifies) {
      outcome_.difference = {sent.transaction, sent.expected, reply};
    }
    const auto status = static_cast<Status>(header.status);
    ++outcome_.statuses[status];
    outcome_.move_lists +=
        is_whole_list(case_.transactions[sent.transaction].request, reply) ? 1 : 0;
  }

  const Case& case_;
  const Streams& core_;
  Oracle oracle_;
  std::unique_ptr<clocked::CoreModel> twin_;  ///< in lockstep
  std::uint64_t last_sent_ = 0;
  std::size_t most_in_flight_;
  std::size_t sent_ = 0;
  std::map<unsigned, Sent> in_flight_;                                   ///< by tag
  std::multimap<std::uint64_t, std::pair<std::size_t, Packet>> aborts_;  ///< by clock
  Outcome outcome_;
};

}  // namespace

Outcome play(const Case& played, const Streams& core, const BoardRevision& board) {
  return Scoreboard(played, core, board).run();
}

}  // namespace quadrille::regress
