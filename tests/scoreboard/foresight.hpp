// What the RTL's stages are to show of each pass, as the model makes it.
#pragma once

#include "clocked/deepen_model.hpp"
#include "scoreboard/tally.hpp"

namespace quadrille::scoreboard {

/// A model with an SDRAM, in the clock after a reset.
class Foresight final : private clocked::DeepenModel::Observer {
 public:
  struct Inside {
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

    int ply = 0;
    std::uint32_t nodes = 0;
    std::optional<Node> node{};    ///< if it searches
    std::optional<Child> child{};  ///< if it counts one, or has waited for it
  };
  struct Pass : clocked::DeepenModel::Pass, Inside {};

  Foresight(int sdram_slots, Tally& tally)
      : model_({.sdram_slots = sdram_slots}, sdram_slots, this), tally_(tally) {}

  clocked::Outputs clock(const clocked::Inputs& inputs);
  /// To the context that the next `clock` finds in the rank stage.
  void add_nodes(int fetching, std::uint32_t nodes) {
    model_.add_nodes(clocked::in_stage_while(fetching, clocked::stage::kRank), nodes);
  }
  /// After `clock`: the pass that was then in `stage`, unless that is from before the reset.
  [[nodiscard]] std::optional<Pass> in_stage(int stage) const;
  [[nodiscard]] bool has_swept() const { return model_.has_swept(); }

 private:
  void before(const lane::Context& context, const clocked::Team& team) override;
  void after(const lane::Context& context, const clocked::Team& team) override;
  void on_report(const Report& report) override;
  void foresee_child(const lane::Context& context, const clocked::Team& team,
                     const std::optional<lane::Sdram::Fetch>& fetched);
  void count_child(const lane::Context& context, const DeepenJob& job, int ply);

  clocked::DeepenModel model_;
  Tally& tally_;
  std::deque<Inside> passes_;  ///< the latest first
  int index_ = 0;              ///< of its context
  std::optional<lane::Sdram::Fetch> awaited_;
};

}  // namespace quadrille::scoreboard
