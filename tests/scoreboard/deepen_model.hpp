// qd_deepen, clock by clock: the lane model's contexts and memories, with the RTL's own timing for
// starting jobs, for exchanges and for replies.
#pragma once

#include <array>
#include <memory>

#include "scoreboard/loader_model.hpp"
#include "scoreboard/replier_model.hpp"
#include "scoreboard/tally.hpp"

namespace quadrille::scoreboard {

class DeepenModel {
 public:
  /// What a pass is to show, as it goes through the stages.
  struct Pass {
    struct Node {
      std::uint64_t key = 0;
      lane::Goal goal;
      std::optional<Score> best;
      Move best_move{};
      std::optional<Score> eval{};
      lane::Node::Phase phase{};
      std::optional<int> moves_tried;
    };
    struct Child {
      Move move{};
      bool again = false;  ///< with an entry from the SDRAM, and so not counted
      std::optional<Score> eval{};
      std::optional<std::array<lane::Entry, 2>> found{};
    };

    Clock clock = -1;  ///< at which it was in the rank stage
    int index = 0;
    bool running = false;
    int ply = 0;
    std::uint32_t nodes = 0;
    std::optional<Node> node{};    ///< if it searches
    std::optional<Child> child{};  ///< if it counts one, or has waited for it
    bool sweeps = false;
    bool imports = false;
    lane::Table::Write write{};
    bool lands = false;  ///< its entry is not dropped for an isolated job's slice
    std::optional<int> counts_for_age{};
  };

  /// In the clock after a reset.
  DeepenModel(int sdram_slot_bits, Tally& tally);

  Outputs clock(const Inputs& inputs);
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
  };

  Pass& pass_at(Clock clock) { return passes_[(clock + kRemembered) % kRemembered]; }
  Briefing& briefing_for(Clock clock) { return briefings_[clock % briefings_.size()]; }
  void tick(const Briefing& briefing);
  ReplierModel::Passing arrive(int index, const Briefing& briefing);
  void make_pass(int index, Pass& pass);
  void foresee_child(const lane::Context& context, const Team& team, Pass& pass,
                     const std::optional<lane::Sdram::Fetch>& fetched);
  void count_child(const lane::Context& context, const DeepenJob& job, int ply);

  Tally& tally_;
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

}  // namespace quadrille::scoreboard
