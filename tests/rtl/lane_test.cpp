#include <map>
#include <set>

#include "Vlane.h"
#include "Vlate_lane.h"
#include "rtl/lane_bench.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"
#include "support/reference_card.hpp"

namespace quadrille::testing {
namespace {

struct Score {
  std::optional<int> first_wrong_clock;
  int right_replies = 0;
  int wrong_replies = 0;
  int aborted = 0;
  int refused = 0;
  int clocks_full = 0;
};

/// Random jobs, stalls and aborts. The stimulus follows the hardware, never the model.
class Traffic {
 public:
  explicit Traffic(int seed) : sampler_(seed) {}

  LaneInputs inputs(int clock) {
    if (clock % 1000 == 0) {
      constexpr std::array kPercents = {100, 100, 90, 50, 10};
      offer_percent_ = kPercents[sampler_.below(kPercents.size())];
      take_percent_ = kPercents[sampler_.below(kPercents.size())];
    }
    LaneInputs inputs;
    inputs.reply_ready = sampler_.below(100) < take_percent_;
    if (beats_.empty()) {
      inputs.mark = Mark{new_job(), false};
      return inputs;
    }
    if (sampler_.below(100) < offer_percent_) {
      inputs.request = beats_.front();
    }
    if (sampler_.below(150) == 0) {
      const auto victim =
          std::next(requests_.begin(), sampler_.below(static_cast<int>(requests_.size())));
      inputs.mark = Mark{victim->first, true};
      aborts_.insert(victim->first);
    }
    return inputs;
  }

  void observe(const LaneInputs& inputs, const LaneOutputs& outputs, Score& score) {
    if (inputs.request && outputs.request_ready) {
      beats_.pop_front();
    }
    if (inputs.reply_ready && outputs.reply) {
      reply_.push_back(outputs.reply->word);
      if (outputs.reply->last) {
        check_reply(std::exchange(reply_, {}), score);
      }
    }
  }

  std::uint64_t noise() { return sampler_.below(INT32_MAX); }

 private:
  unsigned new_job() {
    int tag = 0;
    do {
      tag = sampler_.below(wire::kTagCount);
    } while (requests_.contains(tag));
    const Position position = sampler_.position();
    wire::Packet request = sampler_.below(4) == 0
                               ? wire::encode_request(sampler_.perft_job(position, 3), tag)
                               : wire::encode_request(sampler_.generate_job(position), tag);
    // After a null move, a position in check is illegal in a way that only the lane detects.
    if (position.checkers() != 0 && sampler_.below(4) == 0) {
      const View view = View::of(position).flipped();
      request[1 + wire::GenerateRequest::kState] = view.state.pack();
      for (int rank = 0; rank < 8; ++rank) {
        request[1 + wire::GenerateRequest::kRanks + rank] = view.rank_word(rank);
      }
    }
    append_beats(beats_, request);
    requests_[tag] = request;
    aborts_.erase(tag);
    return tag;
  }

  void check_reply(const wire::Packet& reply, Score& score) {
    const auto header = wire::ReplyHeader::unpack(reply[0]);
    const auto status = static_cast<Status>(header.status);
    const bool right = status == Status::Aborted
                           ? aborts_.contains(header.tag) && reply.size() == 1
                           : reply == reference_reply(requests_.at(header.tag));
    ++(right ? score.right_replies : score.wrong_replies);
    score.aborted += status == Status::Aborted ? 1 : 0;
    score.refused += status == Status::BadPosition ? 1 : 0;
    requests_.erase(header.tag);
  }

  Sampler sampler_;
  int offer_percent_ = 100;
  int take_percent_ = 100;
  std::deque<Beat> beats_;
  std::map<unsigned, wire::Packet> requests_;
  std::set<unsigned> aborts_;
  wire::Packet reply_;
};

template <typename Lane>
Score run_scoreboard(int seed, int clocks) {
  LaneBench<Lane> lane(seed);
  LaneModel model;
  Traffic traffic(seed);
  Score score;
  for (int clock = 0; clock < clocks; ++clock) {
    const LaneOutputs outputs = lane.outputs();
    if (!score.first_wrong_clock && outputs != model.outputs()) {
      score.first_wrong_clock = clock;
    }
    const LaneInputs inputs = traffic.inputs(clock);
    traffic.observe(inputs, outputs, score);
    score.clocks_full += outputs.request_ready && !outputs.vacant ? 1 : 0;
    lane.clock(inputs, traffic.noise());
    if (!score.first_wrong_clock) {
      model.clock(inputs);
    }
  }
  return score;
}

}  // namespace

TEST_CASE("The lane's ports are as predicted on every clock", "[lane]") {
  const int seed = GENERATE(1, 2, 3, 4, 5, 6);
  const Score score = run_scoreboard<Vlane>(seed, 60'000);
  CAPTURE(seed);
  CHECK(score.first_wrong_clock.value_or(-1) == -1);
  CHECK(score.wrong_replies == 0);
  CHECK(score.right_replies > 500);
  CHECK(score.aborted > 50);
  CHECK(score.refused > 5);
  CHECK(score.clocks_full > 1000);
}

TEST_CASE("The scoreboard fails a lane with one more register, though its replies are right",
          "[lane]") {
  const Score score = run_scoreboard<Vlate_lane>(1, 10'000);
  CHECK(score.wrong_replies == 0);
  CHECK(score.right_replies > 50);
  CHECK(score.first_wrong_clock.has_value());
}

}  // namespace quadrille::testing
