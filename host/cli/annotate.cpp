#include <fmt/format.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "os/output_file.hpp"
#include "quadrille/error.hpp"
#include "study/annotation.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kAnnotateTime{500};

struct AnnotateArguments {
  std::string file;
  std::optional<std::string> output;
  LimitOptions limits;
};

/// Finds a bad game before any time goes into searching. Empty for a pipe.
std::optional<double> check_and_count_moves(const std::string& path, CastlingLetters letters) {
  if (!can_read_twice(path)) {
    return std::nullopt;
  }
  std::size_t moves = 0;
  read_pgn(path, letters, warn, [&](const PgnGame& game) { moves += game.moves.size(); });
  return static_cast<double>(moves);
}

study::AnnotationCounts annotate_all(const AnnotateArguments& arguments, const Globals& globals,
                                     const std::function<void(const std::string&)>& write) {
  const auto total = check_and_count_moves(arguments.file, globals.letters());
  const CardSet cards = globals.open_cards_to_search();
  Engine engine = globals.engine();
  const study::Analyst analyst{engine, cards, arguments.limits.limits(kAnnotateTime)};
  ProgressLine progress("annotating");
  study::AnnotationCounts counts;
  read_pgn(arguments.file, globals.letters(), total ? warn_nobody : warn, [&](PgnGame& game) {
    study::annotate(game, analyst, counts, [&] {
      if (total) {
        progress.show(counts.moves / *total);
      }
    });
    progress.wipe();
    write(to_pgn(game));
  });
  return counts;
}

study::AnnotationCounts annotate_to_file(const AnnotateArguments& arguments,
                                         const Globals& globals) {
  if (std::error_code missing;
      std::filesystem::equivalent(arguments.file, *arguments.output, missing)) {
    throw InputError(fmt::format("{} is the input, so give -o another name", *arguments.output));
  }
  ReplacedFile output(*arguments.output);
  try {
    const auto counts =
        annotate_all(arguments, globals, [&](const std::string& text) { output.write(text); });
    output.finish();
    return counts;
  } catch (const std::exception&) {
    if (!output.partial_path().empty()) {
      warn(fmt::format("the games finished so far are in {}", output.partial_path()));
    }
    throw;
  }
}

ExitStatus run_annotate(const AnnotateArguments& arguments, const Globals& globals) {
  globals.refuse_fen("annotate");
  const Stopwatch stopwatch;
  std::string for_json;
  const auto to_stdout = [&](const std::string& text) {
    if (globals.json) {
      for_json += text;
    } else if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
  };
  const study::AnnotationCounts counts = arguments.output
                                             ? annotate_to_file(arguments, globals)
                                             : annotate_all(arguments, globals, to_stdout);
  if (globals.json) {
    Json summary = {{"games", counts.games},
                    {"moves", counts.moves},
                    {"inaccuracies", counts.inaccuracies},
                    {"mistakes", counts.mistakes},
                    {"blunders", counts.blunders},
                    {"seconds", stopwatch.seconds()}};
    if (!arguments.output) {
      summary["pgn"] = for_json;
    }
    print_json(summary);
  } else if (arguments.output) {
    fmt::print("games {}, moves {}, inaccuracies {}, mistakes {}, blunders {}\n", counts.games,
               counts.moves, counts.inaccuracies, counts.mistakes, counts.blunders);
  }
  return Success;
}

}  // namespace

Command add_annotate(CLI::App& app) {
  const auto arguments = std::make_shared<AnnotateArguments>();
  CLI::App* parser = app.add_subcommand(
      "annotate", "Score and mark the moves of PGN games, for 0.5 s each unless limited");
  parser->add_option("file", arguments->file, "PGN")->required();
  parser->add_option("-o,--output", arguments->output, "Write the games here, not to stdout")
      ->type_name("FILE");
  arguments->limits.add_to(*parser);
  return {parser,
          [arguments](const Globals& globals) { return run_annotate(*arguments, globals); }};
}

}  // namespace quadrille::cli
