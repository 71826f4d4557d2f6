// What qd_lane's ports must show on every clock.
#pragma once

#include <bitset>
#include <deque>
#include <optional>

#include "protocol/beat.hpp"
#include "rtl/array_model.hpp"

namespace quadrille::testing {

using wire::Beat;

struct Mark {
  unsigned tag = 0;
  bool aborted = false;
};

struct LaneInputs {
  std::optional<Beat> request;
  std::optional<Mark> mark;
  bool reply_ready = false;
};

struct LaneOutputs {
  bool request_ready = false;
  bool vacant = false;
  std::optional<Beat> reply;

  bool operator==(const LaneOutputs&) const = default;
};

/// A job as a series of passes, with no notion of time.
class JobModel {
 public:
  explicit JobModel(wire::PacketView request);

  [[nodiscard]] unsigned tag() const { return header_.tag; }
  /// Returns the reply if this pass is the job's last.
  std::optional<wire::Packet> pass(bool aborted);

 private:
  enum class Phase { ScanEnemy, ScanRoot, MakeMove, StoreLow, StoreHigh };
  struct Node {
    Frame frame;
    Cursor cursor;
  };

  [[nodiscard]] bool is_perft() const;
  [[nodiscard]] wire::Packet reply(Status status) const;
  bool list_move(const Pass& pass);
  void count_move(Pass pass);

  wire::ReplyHeader header_;
  Phase phase_ = Phase::ScanEnemy;
  Command command_;
  CheckInfo check_info_;
  std::vector<Node> stack_;
  wire::RangeWord range_;
  unsigned depth_ = 0;
  std::uint64_t leaves_ = 0;
  wire::Packet payload_;
};

/// Starts in the state after reset.
class LaneModel {
 public:
  static constexpr int kContexts = 16;

  [[nodiscard]] LaneOutputs outputs() const;
  void clock(const LaneInputs& inputs);

 private:
  struct Context {
    bool busy = false;
    std::optional<JobModel> job;
  };
  struct Outcome {
    int context;
    std::uint64_t ready_at;
    wire::Packet words;
    std::size_t sent = 0;
  };

  void load(const std::optional<Beat>& request);
  void decide();
  void send(bool ready);

  std::uint64_t now_ = 0;
  wire::Packet loading_;
  bool loaded_ = false;
  std::array<Context, kContexts> contexts_;
  std::bitset<wire::kTagCount> aborted_;
  std::deque<Outcome> outcomes_;
  std::optional<Beat> shown_;
};

}  // namespace quadrille::testing
