#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "files/resumable_file.hpp"
#include "os/descriptor.hpp"
#include "quadrille/error.hpp"
#include "study/annotation.hpp"
#include "study/report_page.hpp"
#include "text/escape.hpp"

namespace quadrille::cli {
namespace {

constexpr Milliseconds kAnnotateTime{500};

struct AnnotateArguments {
  std::string file;
  std::optional<std::string> output;
  std::optional<std::string> html;
  LimitOptions limits;
};

/// All that decides what a game comes out as, and the input's first game.
std::string settings_of(const Limits& limits, const Globals& globals, std::string_view first_game) {
  return fmt::format("annotate {} {} chess960={:d} weights={:x} engine={:x} first={:x}",
                     QUADRILLE_VERSION, limits_text(limits), globals.chess960,
                     globals.load_weights().id(), checksum_of(shell_text(globals.engine_flags())),
                     checksum_of(first_game));
}

/// Each player's figures over all the games, in the order in which they first play.
class Players {
 public:
  void add(const study::PlayerReport& player) {
    if (player.moves > 0) {
      const auto [place, is_new] = places_.try_emplace(player.name, players_.size());
      (is_new ? players_.emplace_back(player.name) : players_[place->second]).add(player);
      total_.add(player);
    }
  }

  [[nodiscard]] const study::PlayerReport& total() const { return total_; }

  [[nodiscard]] Json json() const {
    Json list = Json::array();
    for (const study::PlayerReport& player : players_) {
      list.push_back({{"name", player.name},
                      {"moves", player.moves},
                      {"accuracy", player.accuracy()},
                      {"average_centipawn_loss", player.average_centipawn_loss()},
                      {"inaccuracies", player.inaccuracies},
                      {"mistakes", player.mistakes},
                      {"blunders", player.blunders}});
    }
    return list;
  }

  [[nodiscard]] std::string table() const {
    std::string text =
        players_.empty() ? "" : "moves  accuracy  centipawn loss   ?!    ?   ??  player\n";
    for (const study::PlayerReport& player : players_) {
      text += fmt::format("{:5}  {:7.1f}%  {:14.0f} {:4} {:4} {:4}  {}\n", player.moves,
                          player.accuracy(), player.average_centipawn_loss(), player.inaccuracies,
                          player.mistakes, player.blunders, player.name);
    }
    return text;
  }

 private:
  std::vector<study::PlayerReport> players_;
  std::map<std::string, std::size_t> places_;
  study::PlayerReport total_;
};

class Annotator {
 public:
  Annotator(const AnnotateArguments& arguments, const Globals& globals)
      : globals_(globals),
        input_(globals.text_file(arguments.file)),
        limits_(arguments.limits.limits(kAnnotateTime)),
        settings_(globals.search_settings(limits_)),
        output_(arguments.output.value_or("-") == "-"
                    ? std::nullopt
                    : std::optional(Output(*arguments.output, FileKind::Pgn))),
        cards_(globals.open_cards_to_search()),
        searches_(cards_, settings_) {
    if (arguments.html) {
      if (Output(*arguments.html, FileKind::Html).is_stream() &&
          (!output_ || output_->is_stream() || globals.json)) {
        throw InputError(
            "the page and the other output cannot share a stream, so give --html a file");
      }
      page_file_.emplace(*arguments.html, FileKind::Html);
      page_.emplace();
    }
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
      // The page comes first, so that if it fails the same command still has the games' scores.
      if (page_) {
        page_file_->replace_with(page_->html());
      }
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

  /// The note of an earlier run that has done this game.
  std::optional<std::string> recall(const std::string& source) {
    if (output_ && !stream_ && !file_) {
      file_.emplace(*output_, settings_of(limits_, globals_, source));
    }
    return file_ ? file_->recall(source) : std::nullopt;
  }

  void write(const std::string& source, const std::string& text, const std::string& note = {}) {
    progress_.wipe();
    if (file_) {
      file_->add(source, text, note);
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
    if (const auto note = recall(game.source)) {
      count(game, study::parse_assessments(*note));
      return;
    }
    double searched = 0;
    const auto assessments = study::annotate(game, searches_, limits_, [&] {
      if (share_done_ > 0) {
        progress_.show(
            std::lerp(start, share_done_, ++searched / static_cast<double>(game.moves.size() + 1)));
      }
    });
    write(game.source, to_pgn(game), study::to_text(assessments));
    count(game, assessments);
  }

  void count(const PgnGame& game, const std::vector<study::Assessment>& assessments) {
    ++games_;
    moves_ += game.moves.size();
    for (const study::PlayerReport& player : study::report_players(game, assessments)) {
      players_.add(player);
    }
    if (page_ && !page_->add(game, assessments) && !std::exchange(page_is_full_, true)) {
      say(fmt::format("the page holds only the first {} games", study::ReportPage::kMostGames));
    }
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
    const study::PlayerReport& total = players_.total();
    if (globals_.json) {
      Json summary = {{"games", games_},
                      {"moves", moves_},
                      {"inaccuracies", total.inaccuracies},
                      {"mistakes", total.mistakes},
                      {"blunders", total.blunders},
                      {"copied", copied_},
                      {"players", players_.json()},
                      {"seconds", stopwatch_.seconds()}};
      if (!output_) {
        summary["pgn"] = for_json_;
      }
      print_json(std::move(summary));
    } else if (!output_) {
      // Stdout has the games, and a script may take anything on stderr for a warning.
      print_error("{}", is_terminal(STDERR_FILENO) ? players_.table() : "");
    } else if (!page_file_ || !page_file_->is_stream()) {
      print_output("{}games {}, moves {}, inaccuracies {}, mistakes {}, blunders {}{}\n",
                   players_.table(), games_, moves_, total.inaccuracies, total.mistakes,
                   total.blunders, copied_ == 0 ? "" : fmt::format(", copied {}", copied_));
    }
  }

  const Globals& globals_;
  Stopwatch stopwatch_;
  LineReader input_;
  Limits limits_;
  SearchQueue::Settings settings_;  ///< which opens inputs, and so comes before the outputs
  std::optional<Output> output_;
  CardSet cards_;
  SearchQueue searches_;
  std::optional<Output> page_file_;
  std::optional<study::ReportPage> page_;
  bool page_is_full_ = false;
  std::optional<AppendedFile> stream_;
  std::optional<ResumableFile> file_;
  std::string for_json_;
  ProgressLine progress_{"annotating"};
  double share_done_ = 0;
  int games_ = 0;
  std::size_t moves_ = 0;
  Players players_;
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
  parser->add_option("--html", arguments->html, "Write a report here, with a graph and a board")
      ->type_name("FILE");
  arguments->limits.add_to(*parser);
  return {parser, [arguments](const Globals& globals) {
            globals.refuse_fen("annotate");
            return Annotator(*arguments, globals).run();
          }};
}

}  // namespace quadrille::cli
