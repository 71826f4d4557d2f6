// Jobs: each holds a request, and later its reply. docs/protocol.md says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "quadrille/position.hpp"
#include "quadrille/score.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille {

using wire::Capability;
using wire::Mode;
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

}  // namespace quadrille
