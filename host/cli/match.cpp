#include "match/match.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <iomanip>
#include <mutex>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/limit_options.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

struct Side {
  std::optional<std::string> command;
  std::vector<std::string> options;
};

struct MatchArguments {
  std::array<Side, 2> sides;
  LimitOptions limits;
  std::optional<std::string> clock;
  std::optional<std::string> openings;
  std::optional<std::string> pgn;
  std::optional<std::string> sprt;
  std::optional<int> games;
  int concurrency = 1;
  std::uint32_t seed = 1;
  bool adjudicate = false;
};

/// Splits at spaces outside double quotes, unless the whole text names a file.
CommandLine split_command(const std::string& text) {
  if (std::error_code error; std::filesystem::is_regular_file(text, error)) {
    return {text};
  }
  CommandLine words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) {
    words.push_back(word);
  }
  if (words.empty()) {
    throw InputError("an engine's command is empty");
  }
  return words;
}

match::Entry entry_of(const Side& side, const Globals& globals) {
  match::Entry entry;
  if (side.command) {
    entry.command = split_command(*side.command);
    entry.name = *side.command;
  } else {
    const CommandLine flags = globals.engine_flags();
    entry.command = {own_program().string()};
    entry.command.insert(entry.command.end(), flags.begin(), flags.end());
    entry.name = flags.empty() ? "Quadrille" : "Quadrille " + shell_text(flags);
  }
  for (const std::string& option : side.options) {
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos || option.find_first_of("\r\n") != std::string::npos) {
      throw InputError(fmt::format("an option is NAME=VALUE on one line, not {}", quote(option)));
    }
    entry.options.emplace_back(option.substr(0, equals), option.substr(equals + 1));
    entry.name += ", " + option;
  }
  if (!side.command) {
    std::optional<std::string> weights = globals.weights;
    for (const auto& [name, value] : entry.options) {
      weights = same_ignoring_case(name, "Weights") && !value.empty() ? value : weights;
    }
    if (std::error_code missing;
        weights == "-" || std::filesystem::is_fifo(weights.value_or(""), missing)) {
      throw InputError("each engine reads its weights for itself, so they cannot come from a pipe");
    }
    entry.own = true;
    if (weights) {
      entry.weights = {*weights, load_weights(*weights).id()};
    }
  }
  if (globals.chess960) {
    entry.options.emplace_back("UCI_Chess960", "true");
  }
  return entry;
}

/// Reads "A", or "A" and "B" around the separator. B is 0 if it is left out.
std::optional<std::pair<double, double>> number_pair(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::pair<double, double> numbers;
  char between = 0;
  const bool read = stream >> numbers.first &&
                    (stream.eof() || (stream >> between >> numbers.second && between == separator));
  return read && stream.eof() ? std::optional(numbers) : std::nullopt;
}

ChessClock clock_of(const std::string& text) {
  const auto seconds = number_pair(text, '+');
  if (!seconds || seconds->first < 0.001 || seconds->second < 0 ||
      std::max(seconds->first, seconds->second) > 1e6) {
    throw InputError(fmt::format("--clock takes seconds, such as 10+0.1, not {}", quote(text)));
  }
  return {.left = std::chrono::round<Milliseconds>(Seconds(seconds->first)),
          .increment = std::chrono::round<Milliseconds>(Seconds(seconds->second))};
}

match::Sprt sprt_of(const std::string& text) {
  const auto elos = number_pair(text, ',');
  if (!elos || elos->first >= elos->second || elos->first < -1000 || elos->second > 1000) {
    throw InputError(
        fmt::format("--sprt takes a lower and a higher Elo, such as 0,10, not {}", quote(text)));
  }
  return {elos->first, elos->second};
}

/// A game that is played again adds no evidence, so openings repeat only on request, and only if
/// timing can vary the games.
void fit_to_openings(match::Plan& plan, bool games_chosen) {
  const int openings = static_cast<int>(plan.openings.chosen.size());
  if (openings == plan.pairs || !games_chosen) {
    plan.pairs = openings;
    return;
  }
  const std::string shortage =
      fmt::format("the openings are enough for only {} games", 2 * openings);
  if (!plan.rules.limits.clock && !plan.rules.limits.movetime) {
    throw InputError(shortage + ", and with no time limit the rest would be the same games again");
  }
  warn(shortage + ", so they repeat, and the error bar may be too small");
}

match::Plan plan_of(const MatchArguments& arguments, const Globals& globals) {
  globals.refuse_fen("match, which takes --openings");
  const int games = arguments.games.value_or(arguments.sprt ? 100'000 : 100);
  if (games % 2 != 0) {
    throw InputError("--games must be even, as each opening is played with both colours");
  }
  if (const CommandLine flags = globals.engine_flags();
      !flags.empty() && arguments.sides[0].command && arguments.sides[1].command) {
    throw InputError(fmt::format(
        "{} would reach neither engine, as both have commands: put it in one of those", flags[0]));
  }
  if (globals.chess960 && !arguments.openings) {
    warn("with no --openings, the games start from the standard position");
  }
  match::Plan plan;
  plan.entries = {entry_of(arguments.sides[0], globals), entry_of(arguments.sides[1], globals)};
  plan.rules = {.limits = arguments.limits.given() ? arguments.limits.limits({}) : Limits(),
                .style = globals.style(),
                .adjudicate = arguments.adjudicate};
  if (arguments.clock || !arguments.limits.given()) {
    plan.rules.limits.clock = clock_of(arguments.clock.value_or("10+0.1"));
  }
  plan.pairs = games / 2;
  plan.seed = arguments.seed;
  plan.concurrency = arguments.concurrency;
  plan.pgn_path = arguments.pgn;
  if (arguments.sprt) {
    plan.sprt = sprt_of(*arguments.sprt);
  }
  if (arguments.openings) {
    plan.openings = match::choose_openings(globals.text_file(*arguments.openings), plan.pairs,
                                           plan.seed, globals.letters(), warn);
    fit_to_openings(plan, arguments.games.has_value());
  }
  return plan;
}

std::string verdict_of(double ratio) {
  if (std::abs(ratio) < match::Sprt::kBound) {
    return "undecided";
  }
  return ratio > 0 ? "passed" : "failed";
}

std::string summary_of(const match::Tally& tally, const match::Plan& plan) {
  std::string text =
      fmt::format("{} games: +{} ={} -{}, {:.1f}%", tally.game_count(), tally.games[2],
                  tally.games[1], tally.games[0], 100 * tally.score());
  if (const auto error = tally.elo_error()) {
    text += fmt::format(", {:+.0f} ± {:.0f} Elo", *tally.elo(), *error);
  }
  if (plan.sprt) {
    const double ratio = tally.log_likelihood_ratio(*plan.sprt);
    text += fmt::format(", SPRT {} (LLR {:.2f})", verdict_of(ratio), ratio);
  }
  if (tally.forfeits != std::array{0, 0}) {
    text += fmt::format(", forfeits {}", fmt::join(tally.forfeits, " and "));
  }
  return text;
}

Json json_of(const match::Tally& tally, const match::Plan& plan) {
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json object = {{"games", tally.game_count()},
                 {"wins", tally.games[2]},
                 {"draws", tally.games[1]},
                 {"losses", tally.games[0]},
                 {"score", tally.score()},
                 {"elo", or_null(tally.elo())},
                 {"elo_error", or_null(tally.elo_error())},
                 {"pairs", tally.pairs},
                 {"forfeits", tally.forfeits}};
  if (plan.sprt) {
    const double ratio = tally.log_likelihood_ratio(*plan.sprt);
    object["sprt"] = {
        {"llr", ratio}, {"bound", match::Sprt::kBound}, {"verdict", verdict_of(ratio)}};
  }
  return object;
}

ExitStatus run_match(const MatchArguments& arguments, const Globals& globals) {
  const match::Plan plan = plan_of(arguments, globals);
  ProgressLine progress("playing");
  const match::Tally tally = match::run(plan, warn, [&](const match::Tally& so_far) {
    progress.show(so_far.game_count() / (2.0 * plan.pairs), summary_of(so_far, plan));
  });
  progress.wipe();
  if (globals.json) {
    print_json(json_of(tally, plan));
  } else {
    print_output("{} against {}\n{}\n", plan.entries[0].name, plan.entries[1].name,
                 summary_of(tally, plan));
  }
  return Success;
}

void add_side(CLI::App& parser, const std::string& name, Side& side) {
  parser.add_option("--" + name, side.command, "A UCI engine's command; by default, this program");
  parser.add_option("--" + name + "-option", side.options, "NAME=VALUE; may be repeated")
      ->allow_extra_args(false);
}

}  // namespace

Command add_match(CLI::App& app) {
  const auto arguments = std::make_shared<MatchArguments>();
  CLI::App* parser = app.add_subcommand("match", "Play two UCI engines against each other");
  add_side(*parser, "first", arguments->sides[0]);
  add_side(*parser, "second", arguments->sides[1]);
  parser
      ->add_option("--games", arguments->games,
                   "An even number; by default 100, or until --sprt ends")
      ->transform(whole_number(2, 10'000'000));
  parser->add_option("--clock", arguments->clock, "Seconds and increment; 10+0.1 unless limited");
  arguments->limits.add_to(*parser);
  parser->add_option("--openings", arguments->openings,
                     "An EPD or PGN file; by default, random moves");
  parser->add_option("--seed", arguments->seed, "Chooses the openings")
      ->transform(whole_number(0, UINT32_MAX));
  parser->add_option("--pgn", arguments->pgn,
                     "Save the games here, and carry on from those it holds");
  parser->add_option("--sprt", arguments->sprt,
                     "ELO0,ELO1: stop once the first's lead is one or the other");
  parser->add_option("--concurrency", arguments->concurrency, "Games at once")
      ->transform(whole_number(1, kMostThreads));
  parser->add_flag("--adjudicate", arguments->adjudicate,
                   "End a game once both engines agree on it");
  return {parser, [arguments](const Globals& globals) { return run_match(*arguments, globals); }};
}

}  // namespace quadrille::cli
