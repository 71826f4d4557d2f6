#include <fmt/format.h>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "files/resumable_file.hpp"
#include "quadrille/error.hpp"
#include "study/annotation.hpp"
#include "text/escape.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kAnnotateTime{500};

struct AnnotateArguments {
  std::string file;
  std::optional<std::string> output;
  LimitOptions limits;
};

/// All that decides what a game comes out as, and the input's first game.
std::string settings_of(const Limits& limits, const Globals& globals, std::string_view first_game) {
  return fmt::format(
      "annotate {} --depth {} --nodes {} --movetime {} chess960={:d} weights={:x} engine={:x} "
      "input={:x}",
      QUADRILLE_VERSION, limits.depth, limits.nodes.value_or(0),
      limits.movetime.value_or(Milliseconds()).count(), globals.chess960,
      globals.load_weights().id(), checksum_of(shell_text(globals.engine_flags())),
      checksum_of(first_game));
}

class Annotator {
 public:
  Annotator(const AnnotateArguments& arguments, const Globals& globals)
      : globals_(globals),
        input_(globals.text_file(arguments.file)),
        engine_(globals.engine()),
        output_(arguments.output.value_or("-") == "-"
                    ? std::nullopt
                    : std::optional(Output(*arguments.output, FileKind::Pgn))),
        cards_(globals.open_cards_to_search()),
        analyst_{engine_, cards_, arguments.limits.limits(kAnnotateTime)} {
    engine_.get_ready(cards_);
    if (output_ && output_->is_stream()) {
      stream_.emplace(output_->path());
    }
  }

  ExitStatus run() {
    try {
      read_pgn(
          input_, globals_.letters(), [this](const std::string& text) { say(text); },
          [this](PgnGame& game) { annotate(game); },
          [this](const SkippedGame& game) { copy(game); });
      if (file_) {
        file_->finish();
      }
    } catch (const std::exception&) {
      if (file_ && file_->holds_work()) {
        say(fmt::format("the games finished so far are in {}, and the same command carries on",
                        file_->partial_path()));
      }
      throw;
    }
    progress_.wipe();
    report();
    if (bad_games_ > 0) {
      throw InputError(
          fmt::format("{} could not be read, and the others are done",
                      bad_games_ == 1 ? "1 game" : fmt::format("{} games", bad_games_)));
    }
    return Success;
  }

 private:
  void say(const std::string& warning) {
    progress_.wipe();
    warn(warning);
  }

  /// True if an earlier run has done this game.
  bool recall(const std::string& source) {
    if (output_ && !stream_ && !file_) {
      file_.emplace(*output_, settings_of(analyst_.limits, globals_, source));
    }
    const auto note = file_ ? file_->recall(source) : std::nullopt;
    if (note) {
      std::istringstream(*note) >> counts_.games >> counts_.moves >> counts_.inaccuracies >>
          counts_.mistakes >> counts_.blunders;
    }
    return note.has_value();
  }

  void write(const std::string& source, const std::string& text) {
    progress_.wipe();
    if (file_) {
      file_->add(source, text,
                 fmt::format("{} {} {} {} {}", counts_.games, counts_.moves, counts_.inaccuracies,
                             counts_.mistakes, counts_.blunders));
    } else if (stream_) {
      stream_->write(stream_->is_terminal() ? terminal_text(text) : text);
    } else if (globals_.json) {
      for_json_ += text;
    } else {
      print_document(text);
    }
  }

  void annotate(PgnGame& game) {
    const double start = std::exchange(share_done_, input_.share_read().value_or(0));
    if (recall(game.source)) {
      return;
    }
    double moves_done = 0;
    study::annotate(game, analyst_, counts_, [&] {
      if (share_done_ > 0) {
        progress_.show(
            std::lerp(start, share_done_, ++moves_done / static_cast<double>(game.moves.size())));
      }
    });
    write(game.source, to_pgn(game));
  }

  void copy(const SkippedGame& game) {
    say(fmt::format("{}; the game at line {} is copied unchanged", game.cause, game.line));
    ++copied_;
    bad_games_ += game.variant ? 0 : 1;
    if (!recall(game.source)) {
      write(game.source, game.source + "\n\n");
    }
  }

  void report() const {
    if (globals_.json) {
      Json summary = {{"games", counts_.games},
                      {"moves", counts_.moves},
                      {"inaccuracies", counts_.inaccuracies},
                      {"mistakes", counts_.mistakes},
                      {"blunders", counts_.blunders},
                      {"copied", copied_},
                      {"seconds", stopwatch_.seconds()}};
      if (!output_) {
        summary["pgn"] = for_json_;
      }
      print_json(std::move(summary));
    } else if (output_) {
      print_output("games {}, moves {}, inaccuracies {}, mistakes {}, blunders {}{}\n",
                   counts_.games, counts_.moves, counts_.inaccuracies, counts_.mistakes,
                   counts_.blunders, copied_ == 0 ? "" : fmt::format(", copied {}", copied_));
    }
  }

  const Globals& globals_;
  Stopwatch stopwatch_;
  LineReader input_;
  Engine engine_;
  std::optional<Output> output_;
  CardSet cards_;
  study::Analyst analyst_;
  std::optional<AppendedFile> stream_;
  std::optional<ResumableFile> file_;
  std::string for_json_;
  ProgressLine progress_{"annotating"};
  double share_done_ = 0;
  study::AnnotationCounts counts_;
  int copied_ = 0;
  int bad_games_ = 0;
};

}  // namespace

Command add_annotate(CLI::App& app) {
  const auto arguments = std::make_shared<AnnotateArguments>();
  CLI::App* parser = app.add_subcommand(
      "annotate", "Score and mark the moves of PGN games, for 0.5 s each unless limited");
  parser->add_option("file", arguments->file, "PGN, or - for stdin")->required();
  parser->add_option("-o,--output", arguments->output, "Write the games here, not to stdout")
      ->type_name("FILE");
  arguments->limits.add_to(*parser);
  return {parser, [arguments](const Globals& globals) {
            globals.refuse_fen("annotate");
            return Annotator(*arguments, globals).run();
          }};
}

}  // namespace quadrille::cli
