#pragma once

#include "rtl/lane_model.hpp"
#include "rtl/simulation.hpp"

namespace quadrille::testing {

/// A Verilated qd_lane, just out of reset, with its ports as the model has them.
template <typename Lane>
class LaneBench {
 public:
  explicit LaneBench(int seed) : lane_(seed) {
    lane_.rst_ni = 0;
    clock({});
    lane_.rst_ni = 1;
  }

  [[nodiscard]] LaneOutputs outputs() const {
    const Beat reply = {static_cast<wire::Word>(lane_.reply_o), (lane_.reply_o >> 32U) != 0};
    return {.request_ready = lane_.request_ready_o != 0,
            .vacant = lane_.vacant_o != 0,
            .reply = lane_.reply_valid_o != 0 ? std::optional(reply) : std::nullopt};
  }

  /// Data that is not valid is `noise`.
  void clock(const LaneInputs& inputs, std::uint64_t noise = 0) {
    constexpr unsigned kMarkValid = 2 * wire::kTagCount;
    const Beat beat = inputs.request.value_or(Beat{static_cast<wire::Word>(noise), noise % 2 == 0});
    lane_.request_valid_i = inputs.request.has_value();
    lane_.request_i = beat.word | std::uint64_t{beat.last} << 32U;
    lane_.mark_i =
        inputs.mark ? kMarkValid + (inputs.mark->aborted ? wire::kTagCount : 0) + inputs.mark->tag
                    : noise % kMarkValid;
    lane_.reply_ready_i = inputs.reply_ready;
    lane_.clock();
  }

 private:
  Simulated<Lane> lane_;
};

}  // namespace quadrille::testing
