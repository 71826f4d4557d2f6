// Jobs: each holds a request, and later its reply. docs/protocol.md says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "quadrille/position.hpp"
#include "quadrille/score.hpp"
#include "quadrille/weights.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille {

using wire::Capability;
using wire::Mode;
using wire::Pruning;
using wire::Status;

std::string_view status_name(Status status);

/// From `Card::submit` until `done`, a job belongs to the card: do not move, change or destroy it.
struct Job {
  bool done = false;
  Status status = Status::Ok;  ///< the rest of the reply is valid only if this is Ok
};

struct GenerateJob : Job {
  Position position;
  Mode mode = Mode::All;
  Move hash_move{};
  std::array<Move, 2> killers{};
  int skip = 0;
  int count = wire::kMaxReplyMoves;

  bool in_check = false;
  int found = 0;  ///< fewer than `count` means that the list has ended
  std::array<FlaggedMove, wire::kMaxReplyMoves> storage{};

  [[nodiscard]] std::span<const FlaggedMove> moves() const {
    return {storage.data(), static_cast<std::size_t>(found)};
  }
  [[nodiscard]] bool in_range() const {
    return mode <= Mode::Checks && count >= 1 && count <= wire::kMaxReplyMoves && skip >= 0 &&
           skip <= static_cast<int>(wire::RangeWord::kSkipMask);
  }
};

struct PerftJob : Job {
  Position position;
  int depth = 0;

  std::uint64_t leaves = 0;

  [[nodiscard]] bool in_range() const { return depth >= 0 && depth <= wire::kMaxPerftDepth; }
};

struct SearchJob : Job {
  static constexpr unsigned kAllPruning = wire::RulesWord::unpack(~wire::Word{0}).pruning;
  static constexpr int kMostNodes = wire::BudgetWord::kNodesMask;
  static constexpr Score kMostBias = wire::BudgetWord::unpack(~wire::Word{0}).bias / 2;

  Position position;  ///< with its halfmove clock
  int depth = 0;
  Score alpha = -kInfinity;
  Score beta = kInfinity;
  Move hash_move{};
  std::array<Move, 2> killers{};
  int node_limit = kMostNodes;
  Score bias = 0;
  unsigned pruning = kAllPruning;
  bool grade_draws = false;
  std::uint32_t weights_id = 0;
  /// The `repetition_key` of each position before this one, the latest first.
  std::array<std::uint32_t, wire::kMaxPastKeys> past_keys{};
  int past_plies = 0;

  Bound bound = Bound::None;  ///< None if the node limit came first
  Score score = 0;
  Move best_move{};
  int nodes = 0;

  [[nodiscard]] bool uses(Pruning kind) const {
    return (pruning & static_cast<unsigned>(kind)) != 0;
  }
  [[nodiscard]] bool in_range() const;
  void forget_reply() {
    bound = Bound::None;
    score = 0;
    best_move = {};
    nodes = 0;
  }
};

/// One part of a set of weights. A card holds the set once it has had every part, in order.
struct WeightsJob : Job {
  std::uint32_t weights_id = 0;
  int part = 0;
  std::int16_t tempo = 0;
  std::array<Weight, 64> squares{};

  [[nodiscard]] bool in_range() const;
};

using WeightsJobs = std::array<WeightsJob, wire::kWeightParts>;
WeightsJobs jobs_to_load(const Weights& weights);

struct Identity {
  int protocol_version = 0;
  int board = 0;
  std::uint32_t build_id = 0;
  std::uint32_t clock_khz = 0;
  int lanes = 0;
  int contexts = 0;  ///< in each lane
  unsigned capabilities = 0;
  int max_perft_depth = 0;
  int max_reply_moves = 0;
  int queue_words = 0;
  std::uint32_t accepted = 0;
  std::uint32_t refused = 0;

  [[nodiscard]] int all_contexts() const { return lanes * contexts; }
  [[nodiscard]] bool can(Capability capability) const {
    return (capabilities & static_cast<unsigned>(capability)) != 0;
  }
};

struct IdentifyJob : Job {
  Identity identity;
};

/// Each throws std::invalid_argument unless the job is `in_range`.
void require_in_range(const GenerateJob& job);
void require_in_range(const PerftJob& job);
void require_in_range(const SearchJob& job);
void require_in_range(const WeightsJob& job);

}  // namespace quadrille
