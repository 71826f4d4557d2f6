#include <fmt/format.h>

#include "cards/timed_cards.hpp"
#include "cli/commands.hpp"
#include "cli/record_run.hpp"
#include "cli/solution_text.hpp"
#include "emulation/emulation.hpp"
#include "mate/solver.hpp"
#include "os/interrupt.hpp"
#include "queued/proof_seats.hpp"

namespace quadrille::cli {
namespace {

struct MateArguments {
  int moves = 1;
  RecordRun::Options records;
  bool checks_only = false;
  bool tree = false;
  bool no_tree = false;
  std::optional<std::uint64_t> nodes;
  std::optional<int> movetime;
  int megabytes = mate::Solver::kDefaultMegabytes;
  std::optional<std::string> checkpoint;

  [[nodiscard]] bool wants_tree() const { return records.file.empty() ? !no_tree : tree; }
  [[nodiscard]] std::string problem() const { return checks_only ? "mate --checks-only" : "mate"; }
};

class MateCommand {
 public:
  MateCommand(const MateArguments& arguments, const Globals& globals)
      : arguments_(arguments),
        globals_(globals),
        cards_(globals.open_cards()),
        time_(cards_[0].modelled_time()),
        generator_(open_host_generator(time_)),
        queue_(seats_to_prove(cards_, globals.offload, *generator_), &defer_termination()),
        solver_(queue_, settings(), time_ != nullptr ? modelled_host(*time_) : nullptr) {}

  ExitStatus run(queue::Ranks& ranks) {
    if (solver_.serve_unless_first(ranks)) {
      return Success;
    }
    return arguments_.records.file.empty() ? solve_position() : solve_file();
  }

 private:
  mate::Solver::Settings settings() {
    return {.attacks = arguments_.checks_only ? mate::Attacks::ChecksOnly : mate::Attacks::Any,
            .megabytes = mate::Solver::megabytes_for(arguments_.moves, arguments_.megabytes),
            .nodes = arguments_.nodes,
            .time = arguments_.movetime ? std::optional(Milliseconds(*arguments_.movetime))
                                        : std::optional<Milliseconds>(),
            .progress = [this](int moves, double share) { progress_(moves, share); }};
  }

  void solve(const Position& position, mate::Solution& solution) {
    solver_.find_keys(position, arguments_.moves, solution);
    if (arguments_.wants_tree()) {
      solver_.grow_tree(position, solution);
    }
  }

  [[nodiscard]] Json json_of(const Position& position, const mate::Solution& solution,
                             double seconds) const {
    Json object = solution_json(position, solution, arguments_.moves, globals_.style());
    object["seconds"] = seconds;
    if (arguments_.wants_tree()) {
      object["tree"] = tree_json(position, solution);
    }
    return object;
  }

  void print(const Position& position, const mate::Solution& solution, double seconds) const {
    if (globals_.json) {
      Json object = json_of(position, solution, seconds);
      add_cycles(cards_, object);
      print_json(std::move(object));
      return;
    }
    print_output("{}", arguments_.wants_tree() ? tree_text(position, solution) : "");
    print_cycles(cards_);
    print_output("{} nodes in {:.3f} s\n{}\n", solution.nodes, seconds,
                 keys_text(position, solution, arguments_.moves));
  }

  ExitStatus solve_position() {
    const Position position = globals_.position();
    // What is proved holds for any number of moves, so the settings leave that out.
    queue::Checkpoint checkpoint(
        arguments_.checkpoint,
        fmt::format("mate checkpoint 1: {} from {}", arguments_.problem(), to_fen(position)), warn);
    solver_.use(checkpoint);
    ProgressLine bar("proving");
    progress_ = [&](int moves, double share) {
      bar.relabel(moves == 0 ? "finding the tree" : fmt::format("mate in {}", moves));
      bar.show(share);
    };
    const Stopwatch stopwatch;
    mate::Solution solution;
    try {
      solve(position, solution);
    } catch (const queue::Stopped&) {
      bar.wipe();
      keep_work(checkpoint);
      print(position, solution, stopwatch.seconds());
      throw;
    } catch (const CardError&) {
      bar.wipe();
      keep_work(checkpoint);
      throw;
    }
    bar.wipe();
    print(position, solution, stopwatch.seconds());
    return Success;
  }

  ExitStatus solve_file() {
    const RecordRun::Options& options = arguments_.records;
    if (options.format(globals_) == RecordRun::Format::Epd) {
      throw InputError("mate writes text or JSON, so its output cannot be named .epd");
    }
    RecordRun run(options, globals_,
                  fmt::format("{} {} --nodes {} --movetime {} tree={:d}", arguments_.problem(),
                              arguments_.moves, arguments_.nodes.value_or(0),
                              arguments_.movetime.value_or(0), arguments_.tree),
                  "line   id           solution\n", "proving");
    return run.run(cards_, [&] {
      while (const std::optional<Record> record = run.next()) {
        if (!run.skip(*record)) {
          solve_record(*record, run);
        }
      }
    });
  }

  void solve_record(const Record& record, RecordRun& run) {
    const Position& position = record.epd.position;
    // Nearly all the time goes to the last number of moves.
    progress_ = [&](int moves, double share) {
      run.show(record, moves == arguments_.moves ? std::min(share, 1.0) : moves == 0 ? 1 : 0);
    };
    const Stopwatch stopwatch;
    mate::Solution solution;
    solver_.forget();
    solve(position, solution);
    if (run.format() == RecordRun::Format::JsonList) {
      Json object = RecordRun::json_label(record);
      object.update(json_of(position, solution, stopwatch.seconds()));
      run.add(record, json_line(std::move(object)), solution.nodes);
    } else {
      run.add(record,
              fmt::format("{} {}\n{}", RecordRun::text_label(record),
                          keys_text(position, solution, arguments_.moves),
                          arguments_.tree ? tree_text(position, solution) : ""),
              solution.nodes);
    }
  }

  const MateArguments& arguments_;
  const Globals& globals_;
  CardSet cards_;
  ModelledTime* time_;
  std::unique_ptr<Card> generator_;
  queue::Queue queue_;
  std::function<void(int, double)> progress_;
  mate::Solver solver_;
};

}  // namespace

Command add_mate(CLI::App& app) {
  const auto arguments = std::make_shared<MateArguments>();
  CLI::App* parser =
      app.add_subcommand("mate", "Prove a mate and find every key, or prove that there is none");
  parser->add_option("moves", arguments->moves, "The most moves that the mate may take")
      ->transform(whole_number(1, mate::kMostMoves))
      ->required();
  arguments->records.add_to(*parser);
  parser->add_flag("--checks-only", arguments->checks_only, "Every move of the attacker checks");
  CLI::Option* tree =
      parser->add_flag("--tree", arguments->tree, "Give the solution trees for a file too");
  parser->add_flag("--no-tree", arguments->no_tree, "Give only the keys")->excludes(tree);
  parser->add_option("--nodes", arguments->nodes, "Give up on a position after about so many")
      ->transform(whole_number(1));
  parser->add_option("--movetime", arguments->movetime, "The same, in milliseconds")
      ->transform(whole_number(1, INT32_MAX));
  add_memory_option(*parser, arguments->megabytes, "The most MiB for the table of verdicts");
  parser
      ->add_option("--checkpoint", arguments->checkpoint,
                   "Save one position's proof here as it goes, and carry on from it")
      ->type_name("FILE")
      ->excludes("file");
  return {parser, [arguments](const Globals& globals) {
            queue::Ranks ranks;
            return MateCommand(*arguments, globals).run(ranks);
          }};
}

}  // namespace quadrille::cli
