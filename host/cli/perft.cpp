#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/perft_counter.hpp"
#include "perft/breakdown.hpp"
#include "perft/suite.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::cli {
namespace {

struct PerftArguments {
  std::optional<int> depth;
  bool divide = false;
  bool breakdown = false;
  std::optional<std::string> suite;
  std::uint64_t max_nodes = 200'000'000;
  PerftCounter::Options counting;
};

/// Whether an interrupt should keep what is done.
bool is_long(const PerftArguments& arguments) {
  constexpr int kLongDepth = 8;
  const PerftCounter::Options& counting = arguments.counting;
  return arguments.depth && !arguments.breakdown &&
         (arguments.depth >= kLongDepth || counting.merge || counting.checkpoint);
}

Json breakdown_json(const Breakdown& totals) {
  return {{"captures", totals.captures},
          {"en_passant", totals.en_passant},
          {"castles", totals.castles},
          {"promotions", totals.promotions},
          {"checks", totals.checks},
          {"discovered_checks", totals.discovered_checks},
          {"double_checks", totals.double_checks},
          {"checkmates", totals.checkmates}};
}

Json count(const PerftArguments& arguments, int depth, const Position& position,
           PerftCounter& counter, CastlingStyle style) {
  const CardSet& cards = counter.cards();
  const Stopwatch stopwatch;
  std::optional<std::uint64_t> leaves;
  Json result = {{"nodes", 0}, {"seconds", 0}};
  if (arguments.divide) {
    result["divide"] = Json::object();
  }
  if (const bool divides = arguments.divide && depth > 0; divides || !arguments.breakdown) {
    leaves = 0;
    for (const MoveLeaves& each : counter.count(position, depth, divides)) {
      if (divides) {
        result["divide"][to_uci(position, each.move, style)] = each.leaves;
      }
      leaves = leaves_plus(*leaves, each.leaves);
    }
  }
  if (arguments.breakdown) {
    const Breakdown totals = break_down(cards, position, depth, counter.progress().callback());
    if (leaves.value_or(totals.leaves) != totals.leaves) {
      throw CardError("the card's perft and generate jobs disagree");
    }
    leaves = totals.leaves;
    result["breakdown"] = breakdown_json(totals);
  }
  counter.progress().wipe();
  result["nodes"] = *leaves;
  result["seconds"] = stopwatch.seconds();
  add_cycles(cards, result);
  return result;
}

ExitStatus run_position(const PerftArguments& arguments, int depth, const Globals& globals,
                        queue::Ranks& ranks) {
  const Position position = globals.position();
  PerftCounter counter(arguments.counting, is_long(arguments), globals, ranks);
  if (counter.served()) {
    return Success;
  }
  if (arguments.breakdown && ranks.size() > 1) {
    warn("rank 0 counts the breakdown alone");
  }
  const CardSet& cards = counter.cards();
  const Json result = count(arguments, depth, position, counter, globals.style());
  if (globals.json) {
    print_json(result);
    return Success;
  }
  for (const char* part : {"divide", "breakdown"}) {
    const Json table = result.value(part, Json::object());
    for (const auto& row : table.items()) {
      print_output("{}: {}\n", row.key(), row.value().get<std::uint64_t>());
    }
  }
  print_cycles(cards);
  print_output("{} leaves in {:.3f} s\n", result["nodes"].get<std::uint64_t>(),
               result["seconds"].get<double>());
  return Success;
}

ExitStatus run_suite(const PerftArguments& arguments, const Globals& globals, queue::Ranks& ranks) {
  globals.refuse_fen("perft --suite");
  const std::string& path = *arguments.suite;
  const std::uint64_t max_nodes = arguments.max_nodes;
  if (!ranks.is_first()) {
    const PerftCounter serves(arguments.counting, false, globals, ranks);
    return Success;
  }
  EpdFile entries(globals.text_file(path), globals.letters(), warn, suite_entry_of);
  PerftCounter counter(arguments.counting, is_long(arguments), globals, ranks);
  const CardSet& cards = counter.cards();
  ProgressLine progress("suite");
  const Stopwatch stopwatch;
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  std::uint64_t total = 0;
  entries.for_each([&](const SuiteEntry& entry) {
    progress.show((passed + failed + skipped) / static_cast<double>(entries.size()));
    const std::optional<int> depth = entry.deepest_within(max_nodes);
    if (!depth) {
      ++skipped;
      return;
    }
    const std::uint64_t leaves = counter.count_quietly(entry.position, *depth);
    const std::uint64_t expected = entry.counts.at(*depth);
    total += leaves;
    ++(leaves == expected ? passed : failed);
    if (leaves != expected) {
      progress.wipe();
      print_error("{}:{}: depth {} has {} leaves, not {}: {}\n", path, entry.line, *depth, leaves,
                  expected, to_fen(entry.position));
    }
  });
  progress.wipe();

  if (globals.json) {
    Json result = {{"passed", passed},
                   {"failed", failed},
                   {"skipped", skipped},
                   {"nodes", total},
                   {"seconds", stopwatch.seconds()}};
    add_cycles(cards, result);
    print_json(result);
  } else {
    print_cycles(cards);
    print_output("{} leaves in {:.3f} s\n", total, stopwatch.seconds());
    print_output("{} passed, {} failed, {} skipped\n", passed, failed, skipped);
  }
  if (passed + failed == 0) {
    print_error("quadrille: every position was skipped, as none has a count of at most {}\n",
                max_nodes);
  }
  return failed == 0 && passed > 0 ? Success : Failure;
}

ExitStatus run_perft(const PerftArguments& arguments, const Globals& globals) {
  if (!arguments.suite && !arguments.depth) {
    throw InputError("perft needs a depth, or --suite FILE");
  }
  queue::Ranks ranks;
  return arguments.suite ? run_suite(arguments, globals, ranks)
                         : run_position(arguments, *arguments.depth, globals, ranks);
}

}  // namespace

Command add_perft(CLI::App& app) {
  const auto arguments = std::make_shared<PerftArguments>();
  CLI::App* parser = app.add_subcommand("perft", "Count the leaves of the move tree");
  CLI::Option* suite =
      parser->add_option("--suite", arguments->suite, "Check an EPD file of counts")
          ->type_name("FILE");
  parser->add_option("depth", arguments->depth, "Plies")
      ->transform(whole_number(0, wire::kMaxPerftDepth))
      ->excludes(suite);
  parser->add_flag("--divide", arguments->divide, "Count below each move")->excludes(suite);
  CLI::Option* breakdown =
      parser->add_flag("--breakdown", arguments->breakdown, "Count the last ply's moves by kind")
          ->excludes(suite);
  parser
      ->add_flag("--merge", arguments->counting.merge,
                 "Count each distinct position at the split depth once")
      ->excludes(breakdown);
  add_memory_option(*parser, arguments->counting.megabytes,
                    "The most MiB for the positions at the split depth");
  parser
      ->add_option("--checkpoint", arguments->counting.checkpoint,
                   "Save the count here as it goes, and carry on from it")
      ->type_name("FILE")
      ->excludes(suite)
      ->excludes(breakdown);
  parser
      ->add_option("--max-nodes", arguments->max_nodes,
                   "Try each position at its deepest count of at most this")
      ->transform(whole_number(0))
      ->capture_default_str()
      ->needs(suite);
  return {parser, [arguments](const Globals& globals) { return run_perft(*arguments, globals); }};
}

}  // namespace quadrille::cli
