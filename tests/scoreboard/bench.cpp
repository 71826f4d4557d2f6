#include "scoreboard/bench.hpp"

#include QUADRILLE_MODEL_HEADER
#include "rtl/sdram_chip.hpp"
#include "rtl/simulation.hpp"
#include "scoreboard/foresight.hpp"
#include "scoreboard/host_model.hpp"
#include "scoreboard/mismatch.hpp"

#ifdef QUADRILLE_TRACES
#include <verilated_fst_c.h>
#endif

namespace quadrille::scoreboard {
namespace {

using clocked::Inputs;
using clocked::Outputs;
namespace stage = clocked::stage;

constexpr int kSdramSlots = 1 << 10;  // as in tb_deepen.sv
/// Enough for a load of the network and several sweeps, behind stalls.
constexpr Clock kMostClosingClocks = 200'000;
constexpr int kIdleClocks = 100;

std::optional<Beat> beat_of(std::uint64_t stream) {
  return (stream >> 33U) == 0
             ? std::nullopt
             : std::optional(Beat{static_cast<wire::Word>(stream), (stream >> 32U & 1U) != 0});
}

std::int64_t bits_of(std::optional<Beat> beat) {
  return beat ? beat->word | std::int64_t{beat->last ? 1 : 0} << 32U : -1;
}

std::int64_t bits_of(const lane::Entry& entry) {
  return std::int64_t{entry.check} << 32U | std::int64_t{entry.move.bits()} << 20U |
         (entry.score & 0xfff) << 8U | entry.depth << 3U | static_cast<int>(entry.bound) << 1U |
         (entry.age ? 1 : 0);
}

Score score_of(std::uint64_t bits) { return static_cast<std::int16_t>(bits); }

class Bench {
 public:
  Bench(int seed, Tally& tally)
      : rtl_(seed), host_(seed, tally), chip_(seed), noise_(seed), tally_(tally) {
    reset();
  }

  Simulated<QUADRILLE_MODEL>& rtl() { return rtl_; }
  HostModel& host() { return host_; }

  /// Once a context searches.
  void add_nodes(std::uint32_t nodes) { rtl_.added_nodes_i += nodes; }

  void reset() {
    rtl_.add_nodes_i = 0;
    rtl_.added_nodes_i = 0;
    rtl_.request_valid_i = 0;
    rtl_.rst_ni = 0;
    rtl_.clock();
    rtl_.rst_ni = 1;
    rtl_.eval();
    host_.forget();
    chip_.restart();
    model_ = std::make_unique<Foresight>(kSdramSlots, tally_);
  }

  void clock() {
    if (rtl_.added_nodes_i != 0 && rtl_.searching_o != 0) {
      for (const int level : {1, 0}) {
        rtl_.add_nodes_i = level;
        rtl_.eval();
      }
      model_->add_nodes(rtl_.fetching_o, std::exchange(rtl_.added_nodes_i, 0));
    }
    const Inputs inputs = {.job = beat_of(rtl_.job_o),
                           .lane_ready = rtl_.lane_ready_o != 0,
                           .exchange = beat_of(rtl_.exchange_o),
                           .age = rtl_.age_o >= DeepenJob::kAges
                                      ? std::optional(rtl_.age_o % DeepenJob::kAges)
                                      : std::nullopt,
                           .reply_ready = rtl_.answer_ready_o != 0,
                           .busy = rtl_.busy_o,
                           .fetching = rtl_.fetching_o,
                           .aborted = rtl_.aborted_o != 0};
    const Outputs outputs = model_->clock(inputs);
    compare(stage::kStore, &Bench::compare_writes);
    compare(stage::kPrune, &Bench::compare_child);
    compare(stage::kAdmit, &Bench::compare_probe);
    compare(stage::kRank, &Bench::compare_context);
    compare_ports(inputs, outputs);
    host_.plumbing().on_clock(inputs, outputs);
    drive();
    rtl_.clock();
    ++tally_["clocks"];
  }

 private:
  using Pass = Foresight::Pass;

  void compare(int stage, void (Bench::*comparison)(const Pass&)) {
    if (const std::optional<Pass> pass = model_->in_stage(stage)) {
      try {
        (this->*comparison)(*pass);
      } catch (const Mismatch& mismatch) {
        throw Mismatch(fmt::format("{}, for context {} in stage {}, at ply {} after {} nodes",
                                   mismatch.what(), pass->index, stage, pass->ply, pass->nodes));
      }
    }
  }

  void compare_ports(const Inputs& inputs, const Outputs& outputs) {
    if (inputs.job) {
      expect("job_ready", rtl_.job_ready_o, outputs.job_ready ? 1 : 0);
    }
    expect("the word for the lane", bits_of(beat_of(rtl_.forwarded_o)), bits_of(outputs.forwarded));
    expect("exchange_ready", rtl_.exchange_ready_o, outputs.exchange_ready ? 1 : 0);
    expect("the reply's word", bits_of(beat_of(rtl_.answer_o)), bits_of(outputs.reply));
    expect("starts", rtl_.starts_o, outputs.starts ? 1 : 0);
    expect("frees", rtl_.frees_o, outputs.frees);
  }

  void compare_context(const Pass& pass) {
    expect("running", rtl_.running_o, pass.running ? 1 : 0);
    if (!pass.running) {
      return;
    }
    ++tally_["passes"];
    expect("the ply", rtl_.ply_o, pass.ply);
    expect("the count of nodes", rtl_.nodes_o, pass.nodes);
    expect("searching", rtl_.searching_o, pass.node ? 1 : 0);
    if (!pass.node) {
      return;
    }
    const Pass::Node& node = *pass.node;
    const auto key =
        static_cast<std::int64_t>(node.key >> 32U << 24U | (node.key & wire::CheckWord::kKeyMask));
    expect("the key", static_cast<std::int64_t>(rtl_.key_o), key);
    expect("the phase", 2 - rtl_.phase_o, static_cast<int>(node.phase));
    expect("alpha", score_of(rtl_.goal_o >> 23U), node.goal.alpha);
    expect("beta", score_of(rtl_.goal_o >> 7U), node.goal.beta);
    expect("the depth", static_cast<int>(rtl_.goal_o >> 2U & 31U), node.goal.depth);
    expect("the node's type", static_cast<int>(rtl_.goal_o & 3U), static_cast<int>(node.goal.type));
    expect("the best move", rtl_.best_move_o, node.best_move.bits());
    if (node.eval) {
      expect("the node's evaluation", score_of(rtl_.eval_o), *node.eval);
    }
    if (node.best) {
      expect("the best score", score_of(rtl_.best_o), *node.best);
    }
    if (node.moves_tried) {
      expect("the moves tried", rtl_.moves_tried_o, *node.moves_tried);
    }
    tally_["passes of singular searches"] += node.phase == lane::Node::Phase::Singular ? 1 : 0;
  }

  void compare_probe(const Pass& pass) {
    if (pass.child && pass.child->found) {
      found_[pass.index] = {rtl_.deep_entry_o, rtl_.recent_entry_o};
    }
  }

  /// The probe is judged after the move, since a wrong move spoils it.
  void compare_child(const Pass& pass) {
    expect("that a node is counted", rtl_.counted_o, pass.child && !pass.child->again ? 1 : 0);
    if (!pass.child) {
      return;
    }
    expect("the move", rtl_.move_o, pass.child->move.bits());
    if (const auto& found = pass.child->found) {
      // Nothing reads the age of an entry from the SDRAM, and the model keeps none.
      const int age = pass.child->again ? 1 : 0;
      expect("the deep entry", static_cast<std::int64_t>(found_[pass.index][0]) | age,
             bits_of((*found)[0]) | age);
      expect("the recent entry", static_cast<std::int64_t>(found_[pass.index][1]),
             bits_of((*found)[1]));
    }
    if (pass.child->eval) {
      expect("the child's evaluation", score_of(rtl_.child_eval_o), *pass.child->eval);
    }
  }

  void compare_writes(const Pass& pass) {
    const lane::Table::Write& write = pass.write;
    if (pass.sweeps) {
      expect("the ways swept", rtl_.ways_written_o, 7);
      expect("the entry swept", static_cast<std::int64_t>(rtl_.entry_o), 0);
      return;
    }
    // Before a sweep, the way for the host's entry depends on noise.
    if (model_->has_swept() || !pass.imports) {
      expect("the ways written", rtl_.ways_written_o, pass.lands ? 1 << write.way : 0);
    }
    if (write.stores) {
      const unsigned check_mask = (1U << lane::Shape::kMostCheckBits) - 1;
      expect("the entry written", static_cast<std::int64_t>(rtl_.entry_o),
             bits_of(lane::entry_of(write.entry, check_mask, write.age)));
      ++tally_[pass.imports ? "entries from the host" : "entries stored"];
      tally_["entries dropped for a reserved slice"] += pass.lands ? 0 : 1;
    }
    tally_["entries from the host given up"] += pass.gives_up ? 1 : 0;
    expect("that a busy mark is written", rtl_.mark_written_o, write.mark != 0 ? 1 : 0);
    if (write.mark != 0) {
      expect("the busy mark", rtl_.mark_o, write.busy ? write.mark : write.mark % lane::kBusyCells);
    }
  }

  void drive() {
    const auto noise = static_cast<wire::Word>(noise_());
    rtl_.sdram_i =
        chip_
            .clock({rtl_.sdram_command_o, rtl_.sdram_bank_o, rtl_.sdram_address_o,
                    rtl_.sdram_drives_o != 0 ? std::optional(rtl_.sdram_data_o) : std::nullopt})
            .value_or(noise);

    const Beat reply = {rtl_.reply_word_o, rtl_.reply_last_o != 0};
    const HostModel::Drive drive = host_.clock(
        rtl_.request_ready_o != 0, rtl_.reply_valid_o != 0 ? std::optional(reply) : std::nullopt);
    const Beat request = drive.request.value_or(Beat{noise, noise % 2 == 0});
    rtl_.request_valid_i = drive.request ? 1 : 0;
    rtl_.request_word_i = request.word;
    rtl_.request_last_i = request.last ? 1 : 0;
    rtl_.reply_ready_i = drive.reply_ready ? 1 : 0;
  }

  Simulated<QUADRILLE_MODEL> rtl_;
  HostModel host_;
  SdramChip chip_;
  std::unique_ptr<Foresight> model_;
  std::array<std::array<std::uint64_t, 2>, lane::kContexts> found_{};
  std::mt19937 noise_;  ///< for the pins that nothing drives
  Tally& tally_;
};

}  // namespace

std::optional<Failure> run(int seed, std::span<const Event> events, Tally& tally,
                           const Ending& ending) {
  const auto bench = std::make_unique<Bench>(seed, tally);
  Clock now = 0;
#ifdef QUADRILLE_TRACES
  constexpr Clock kTracedClocks = 200;
  VerilatedFstC trace;
  bench->rtl().trace(&trace, 99);
  trace.open(ending.waveform.c_str());
  bench->rtl().after_edge = [&] {
    if (now + kTracedClocks >= ending.until) {
      trace.dump(static_cast<std::uint64_t>(2 * now + bench->rtl().clk_i));
    }
  };
#endif
  try {
    for (const Event& event : events) {
      // The time in which the card has nothing to do is mostly skipped.
      for (int idle = 0; now < event.clock; ++now) {
        idle = bench->host().waits() ? 0 : idle + 1;
        if (idle < kIdleClocks) {
          bench->clock();
        }
      }
      if (event.requests.empty()) {
        bench->reset();
        ++now;
        ++tally["resets"];
      }
      for (const wire::Packet& request : event.requests) {
        bench->host().send(request);
      }
      bench->add_nodes(event.added_nodes);
    }
    if (ending.until == 0) {
      bench->host().abort_all();
    }
    for (const Clock end = now + kMostClosingClocks;
         ending.until == 0 ? bench->host().waits() : now <= ending.until; ++now) {
      if (ending.until == 0 && now == end) {
        throw Mismatch(bench->host().describe_wait());
      }
      bench->clock();
    }
    if (ending.until == 0) {
      bench->host().plumbing().on_end();
    }
  } catch (const std::logic_error& error) {
    return Failure{now, error.what()};
  }
  return std::nullopt;
}

}  // namespace quadrille::scoreboard
