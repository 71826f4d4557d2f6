#include <fmt/format.h>

#include <utility>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "formats/san.hpp"
#include "study/analyst.hpp"
#include "study/puzzles.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kSolveTime{1000};

struct SolveArguments {
  std::string file;
  LimitOptions limits;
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
  const CardSet cards = globals.open_cards_to_search();
  Engine engine = globals.engine();
  engine.get_ready(cards);
  study::Analyst analyst{engine, cards, arguments.limits.limits(kSolveTime)};
  ProgressLine progress("solving");
  const Stopwatch stopwatch;
  int solved = 0;
  int total = 0;
  std::uint64_t nodes = 0;
  bool warned = false;
  Json missed = Json::array();
  puzzles.for_each([&](const study::Puzzle& puzzle) {
    progress.show(total++ / static_cast<double>(puzzles.size()));
    if (!is_utf8(puzzle.id) && !std::exchange(warned, true)) {
      progress.wipe();
      warn(fmt::format(
          "{}:{}: this id is not UTF-8, so some bytes are shown as \\xNN; name its code page, as "
          "with --encoding windows-1252, to see its letters",
          arguments.file, puzzle.line));
    }
    engine.new_game();
    analyst.limits.mate =
        puzzle.mate > 0 && puzzle.mate <= kMaxDepth / 2 ? puzzle.mate : std::nullopt;
    const SearchResult result = analyst.search(Game(puzzle.position));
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
