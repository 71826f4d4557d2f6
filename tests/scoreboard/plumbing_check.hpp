// The model is given what qd_deepen is given. This checks the rest of the way: that the core hands
// on each valid request, each shared job's age, and each reply, unchanged and in order.
#pragma once

#include <deque>
#include <utility>

#include "clocked/ports.hpp"
#include "protocol/card_codec.hpp"
#include "scoreboard/mismatch.hpp"

namespace quadrille::scoreboard {

using wire::Beat;

class PlumbingCheck {
 public:
  void on_request(const wire::Packet& request) {
    const auto job = wire::decode_request(request, ~0U).job;
    const auto* const refusal = std::get_if<wire::Refusal>(&job);
    const auto* const deepen = std::get_if<DeepenJob>(&job);
    // Only the lane can find that the side not to move is in check, so it may get such a job.
    const bool doubted = refusal != nullptr && refusal->status == Status::BadPosition;
    if (doubted || (refusal == nullptr && !std::holds_alternative<wire::Abort>(job))) {
      (std::holds_alternative<ExchangeJob>(job) ? exchanges_ : jobs_).push_back({request, doubted});
    }
    if (deepen != nullptr && deepen->purpose == Purpose::Shared) {
      ages_.push_back(deepen->age);
    }
    doubted_ages_ += doubted ? 1 : 0;
  }

  void on_clock(const clocked::Inputs& inputs, const clocked::Outputs& outputs) {
    if (outputs.job_ready && gathers(job_, inputs.job)) {
      take("a job", jobs_, std::exchange(job_, {}));
    }
    if (outputs.exchange_ready && gathers(exchange_, inputs.exchange)) {
      take("an exchange", exchanges_, std::exchange(exchange_, {}));
    }
    if (inputs.reply_ready && gathers(reply_, outputs.reply)) {
      replies_.push_back({std::exchange(reply_, {})});
    }
    if (inputs.age && !ages_.empty() && ages_.front() == *inputs.age) {
      ages_.pop_front();
    } else if (inputs.age) {
      // A job with a bad position may give one. If it passed for the next job's, that one's
      // follows.
      expect("the count of ages that no job has", std::max(1 - doubted_ages_--, 0), 0);
    }
  }

  /// For a reply that has left the core.
  void on_reply(const wire::Packet& reply) {
    const auto header = wire::ReplyHeader::unpack(reply[0]);
    if (header.opcode >= static_cast<wire::Word>(wire::Opcode::Deepen) &&
        header.status == static_cast<wire::Word>(Status::Ok)) {
      std::erase_if(replies_, [](const auto& each) {
        return wire::ReplyHeader::unpack(each.value[0]).status !=
               static_cast<wire::Word>(Status::Ok);
      });
      take("a reply", replies_, reply);
    }
  }

  /// Once every request has its reply.
  void on_end() const { expect("the count of ages that never came", std::ssize(ages_), 0); }

 private:
  struct Due {
    wire::Packet value;
    bool optional = false;
  };

  static bool gathers(wire::Packet& packet, std::optional<Beat> beat) {
    if (beat) {
      packet.push_back(beat->word);
    }
    return beat && beat->last;
  }

  static void take(std::string_view what, std::deque<Due>& due, const wire::Packet& value) {
    while (!due.empty() && due.front().optional && due.front().value != value) {
      due.pop_front();
    }
    if (due.empty() || due.front().value != value) {
      throw Mismatch(fmt::format("{} has changed on its way through the core", what));
    }
    due.pop_front();
  }

  std::deque<Due> jobs_;
  std::deque<Due> exchanges_;
  std::deque<Due> replies_;
  std::deque<int> ages_;
  int doubted_ages_ = 0;
  wire::Packet job_;
  wire::Packet exchange_;
  wire::Packet reply_;
};

}  // namespace quadrille::scoreboard
