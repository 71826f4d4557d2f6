// The ports of qd_deepen, in one clock.
#pragma once

#include <cstdint>
#include <optional>

#include "protocol/beat.hpp"

namespace quadrille::clocked {

using Clock = std::int64_t;

using wire::Beat;

struct Inputs {
  std::optional<Beat> job;
  bool lane_ready = false;
  std::optional<Beat> exchange;
  std::optional<int> age;
  bool reply_ready = false;
  unsigned busy = 0;
  int fetching = 0;
  bool aborted = false;  ///< the job of the context in the enter stage
};

struct Outputs {
  bool job_ready = false;  ///< it counts only while there is a word
  std::optional<Beat> forwarded{};
  bool exchange_ready = false;
  std::optional<Beat> reply{};
  bool starts = false;
  bool starts_last = false;  ///< of its job's contexts
  unsigned frees = 0;
};

/// The stages that the model and the scoreboard look at. rtl/deepen/qd_stage_pkg.sv has them all.
namespace stage {
inline constexpr int kRank = 1;
inline constexpr int kAdmit = 11;
inline constexpr int kEnter = 12;
inline constexpr int kPrune = 13;
inline constexpr int kDecide = 14;
inline constexpr int kClose = 16;
inline constexpr int kStore = 17;
}  // namespace stage

}  // namespace quadrille::clocked
