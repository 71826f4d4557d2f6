#include <fmt/format.h>

#include <utility>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "formats/san.hpp"
#include "queue/in_order.hpp"
#include "study/analyst.hpp"
#include "study/puzzles.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kSolveTime{1000};

struct SolveArguments {
  std::string file;
  LimitOptions limits;
};

struct Trial : queue::OrderedTask {
  study::Puzzle puzzle;
  SearchResult result;
};

void print_attempt(const study::Puzzle& puzzle, const SearchResult& result, bool solved) {
  print_output("{:<12} {:<6} {:<7} {:>6}  depth {}{}\n",
               puzzle.id.empty() ? fmt::format("line {}", puzzle.line) : puzzle.id,
               solved ? "solved" : "missed", to_san(puzzle.position, result.best_move()),
               study::score_text(result.score), result.depth,
               solved ? "" : "  wanted " + puzzle.goal());
}

ExitStatus run_solve(const SolveArguments& arguments, const Globals& globals) {
  globals.refuse_fen("solve");
  EpdFile puzzles(globals.text_file(arguments.file), globals.letters(), warn, study::puzzle_of);
  CardSet cards = globals.open_cards_to_search();
  const Limits limits = arguments.limits.limits(kSolveTime);
  SearchQueue searches(cards, globals.search_settings(limits));
  cards.restart_counts();
  ProgressLine progress("solving");
  const Stopwatch stopwatch;
  int solved = 0;
  int total = 0;
  std::uint64_t nodes = 0;
  bool warned = false;
  Json missed = Json::array();
  const auto take = [&] {
    std::optional<study::Puzzle> puzzle = puzzles.next();
    return puzzle ? std::optional(Trial{{}, std::move(*puzzle), {}}) : std::nullopt;
  };
  const auto work = [&](queue::Task& task, queue::Worker& worker) {
    auto& trial = static_cast<Trial&>(task);
    const std::optional<int> mate = trial.puzzle.mate;
    Limits own = limits;
    own.mate = mate > 0 && mate <= kMaxDepth / 2 ? mate : std::nullopt;
    trial.result = searches.search(worker, Game(trial.puzzle.position), own);
  };
  puzzles.rewind();
  queue::in_order<Trial>(searches.queue(), take, work, [&](const Trial& trial) {
    const study::Puzzle& puzzle = trial.puzzle;
    const SearchResult& result = trial.result;
    progress.show(++total / static_cast<double>(puzzles.size()));
    if (!is_utf8(puzzle.id) && !std::exchange(warned, true)) {
      progress.wipe();
      warn(fmt::format(
          "{}:{}: this id is not UTF-8, so some bytes are shown as \\xNN; name its code page, as "
          "with --encoding windows-1252, to see its letters",
          arguments.file, puzzle.line));
    }
    const bool right = puzzle.solved_by(result.best_move(), result.score);
    solved += right ? 1 : 0;
    nodes += result.nodes;
    if (!globals.json) {
      progress.wipe();
      print_attempt(puzzle, result, right);
    } else if (!right) {
      missed.push_back(
          {{"line", puzzle.line},
           {"id", puzzle.id},
           {"bestmove", to_uci(puzzle.position, result.best_move(), globals.style())}});
    }
  });
  progress.wipe();

  if (globals.json) {
    Json object = {{"solved", solved},
                   {"total", total},
                   {"missed", missed},
                   {"nodes", nodes},
                   {"seconds", stopwatch.seconds()}};
    add_cycles(cards, object);
    print_json(object);
  } else {
    print_cycles(cards);
    print_output("{} of {} solved\n", solved, total);
  }
  return Success;
}

}  // namespace

Command add_solve(CLI::App& app) {
  const auto arguments = std::make_shared<SolveArguments>();
  CLI::App* parser =
      app.add_subcommand("solve", "Try the positions of an EPD suite, for 1 s each unless limited");
  parser->add_option("file", arguments->file, "EPD with bm, am or dm")->required();
  arguments->limits.add_to(*parser);
  return {parser, [arguments](const Globals& globals) { return run_solve(*arguments, globals); }};
}

}  // namespace quadrille::cli
