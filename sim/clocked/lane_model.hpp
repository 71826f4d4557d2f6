// qd_lane with Search. All that a deepen job meets is clock-exact. The emulator runs a generate or
// perft job, which holds its context for the passes that it counts.
#pragma once

#include <bitset>

#include "clocked/decoder_model.hpp"
#include "clocked/deepen_model.hpp"
#include "emulator/run.hpp"
#include "protocol/card_codec.hpp"

namespace quadrille::clocked {

class LaneModel {
 public:
  /// What the core gives it in one clock.
  struct Given {
    Offer job{};
    Offer exchange{};
    std::optional<int> age{};
    std::optional<AbortMark> mark{};
    bool reply_ready = false;
  };
  struct Shown {
    bool job_ready = false;
    bool exchange_ready = false;
    Offer reply;
  };

  /// The SDRAM starts as its sweep leaves it.
  LaneModel(lane::Shape shape, emulator::Leaves leaves) : deepen_(shape, 0), leaves_(leaves) {}

  [[nodiscard]] bool vacant() const { return !loaded_ && busy_ != kEveryContext; }
  /// By deepen jobs.
  [[nodiscard]] int contexts_held() const { return contexts_held_; }
  Shown clock(const Given& given);

  /// The clocks for which it would only wait, if it were given nothing.
  [[nodiscard]] Clock rest() const;
  void skip(Clock clocks);

 private:
  static constexpr unsigned kEveryContext = (1U << lane::kContexts) - 1;

  /// A generate or perft job.
  struct Listing {
    wire::Request request;
    Clock started = 0;
    std::uint64_t passes = 0;  ///< that are known so far
    std::unique_ptr<emulator::Run> run{};

    /// When the last of those reads its abort mark.
    [[nodiscard]] Clock due() const;
  };
  struct Outcome {
    int context = 0;
    Clock ready = 0;
    std::deque<Beat> beats{};
  };

  [[nodiscard]] int fetching() const {
    return static_cast<int>(static_cast<std::uint64_t>(now_) % lane::kContexts);
  }
  void load(const Outputs& guest);
  void start_listing();
  void decide(int context);
  void send();

  DeepenModel deepen_;
  emulator::Leaves leaves_;
  Clock now_ = 0;
  Clock last_stirred_ = 0;
  unsigned busy_ = 0;
  unsigned held_ = 0;
  int contexts_held_ = 0;

  wire::Packet loading_;
  bool loaded_ = false;
  std::array<wire::Word, lane::kContexts> tags_{};
  std::bitset<wire::kTagCount> marks_;
  bool aborted_ = false;  ///< the mark that was read in the last clock

  std::array<std::optional<Listing>, lane::kContexts> listings_;
  std::deque<Outcome> outcomes_;
  Offer shown_;
  ReplyArbiter arbiter_;
};

}  // namespace quadrille::clocked
