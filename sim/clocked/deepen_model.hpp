// qd_deepen, clock by clock: the lane model's contexts and memories, with the RTL's own timing for
// starting jobs, for exchanges and for replies.
#pragma once

#include <array>
#include <memory>

#include "clocked/loader_model.hpp"
#include "clocked/replier_model.hpp"

namespace quadrille::clocked {

/// The context that is in `stage` while `fetching` is in the lane's fetch stage.
inline int in_stage_while(int fetching, int stage) {
  return static_cast<int>(static_cast<unsigned>(fetching + stage::kDecide - stage) %
                          lane::kContexts);
}

class DeepenModel {
 public:
  /// What a pass does beyond its own context.
  struct Pass {
    int index = 0;
    bool running = false;
    bool sweeps = false;
    bool imports = false;
    bool gives_up = false;  ///< on an entry from the host, in its first clock
    bool lands = false;     ///< its entry is not dropped for an isolated job's slice
    std::optional<int> counts_for_age{};
    lane::Table::Write write{};
  };

  /// For a scoreboard, which wants to see inside.
  class Observer {
   public:
    virtual ~Observer() = default;

    /// On either side of a context's pass.
    virtual void before(const lane::Context& context, const Team& team) = 0;
    virtual void after(const lane::Context& context, const Team& team) = 0;
    virtual void on_report(const Report& report) = 0;
  };

  /// In the clock after a reset, which sweeps that many of the SDRAM's slots.
  DeepenModel(lane::Shape shape, int swept_slots, Observer* observer = nullptr);

  Outputs clock(const Inputs& inputs);
  [[nodiscard]] bool idle() const { return loader_.idle() && importer_.idle() && replier_.idle(); }
  /// Only once it has had no job, and has been idle, for long enough to drain.
  void skip(Clock clocks) { now_ += clocks; }
  /// For a scoreboard, which cannot wait for a context's count to wrap.
  void add_nodes(int index, std::uint32_t nodes) { contexts_[index].add_nodes(nodes); }

  [[nodiscard]] const lane::Table& table() const { return table_; }
  [[nodiscard]] const lane::Correction& correction() const { return correction_; }
  /// After `clock`: the pass that was then in `stage`, unless that is from before the reset.
  [[nodiscard]] const Pass* in_stage(int stage) const;
  /// Whether the table has been emptied since the reset.
  [[nodiscard]] bool has_swept() const { return has_swept_; }

 private:
  static constexpr int kSettlingClocks = 32;
  static constexpr int kRemembered = 32;

  struct Seat {
    std::shared_ptr<Team> team;
    bool replying = false;
    bool aborted = false;
    bool loaded = false;  ///< it has made its first pass
    Status status = Status::Ok;
  };
  /// What a pass takes with it from the operand stage.
  struct Briefing {
    std::shared_ptr<Team> starts;
    bool sweeps = false;
    bool new_age = false;
    std::optional<TableEntry> import;
    bool withdraws = false;
  };

  Pass& pass_at(Clock clock) { return passes_[static_cast<std::size_t>(clock) % kRemembered]; }
  Briefing& briefing_for(Clock clock) {
    return briefings_[static_cast<std::size_t>(clock) % briefings_.size()];
  }
  void tick(const Briefing& briefing);
  ReplierModel::Passing arrive(int index, const Briefing& briefing);
  void make_pass(int index, Pass& pass);

  Observer* observer_;
  Clock now_ = 0;
  lane::Table table_;
  lane::Correction correction_;
  std::vector<lane::Context> contexts_;
  std::array<Seat, lane::kContexts> seats_;
  LoaderModel loader_;
  ImporterModel importer_;
  ReplierModel replier_;

  std::array<Pass, kRemembered> passes_;
  std::array<Briefing, 4> briefings_;
  int age_ = 0;
  unsigned frees_ = 0;
  bool offered_ = false;  ///< the importer's entry, to the table
  bool has_swept_ = false;
};

}  // namespace quadrille::clocked
