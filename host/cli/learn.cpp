#include <fmt/format.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "learn/plots.hpp"
#include "learn/tables.hpp"
#include "os/output_file.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

using Path = std::filesystem::path;

struct LearnArguments {
  learn::PieceRun pieces;
  learn::TableRun tables;
  std::string folder;
};

Path make_folder(const std::string& name) {
  std::error_code error;
  std::filesystem::create_directories(name, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", name, error.message()));
  }
  for (const char* result : {"weights.txt", "curves.svg", "tables.svg"}) {
    if (exists(Path(name) / result) && !exists(Path(name) / "journal.txt")) {
      throw InputError(
          fmt::format("{} has a {} from no run's journal; choose another folder", name, result));
    }
  }
  return name;
}

void report(const learn::PieceValues& values, int games, const Path& weights,
            const Globals& globals) {
  Json named;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::string name(kKindNames[kKinds[index]]);
    named[name] = values[index];
    if (!globals.json) {
      fmt::print("{:<7}{:9.2f}{:7.2f} pawns\n", name, values[index], values[index] / values[0]);
    }
  }
  if (globals.json) {
    print_json({{"games", games}, {"values", named}, {"weights", weights.string()}});
  } else {
    fmt::print("{} games; the weights are in {}\n", games, weights.string());
  }
}

void refuse_engine_options(const Globals& globals) {
  if (globals.offload.mode == Offload::Mode::On || globals.endgames) {
    throw InputError("learn plays the same games on every card, with no offload and no --endgames");
  }
}

void learn_pieces(const LearnArguments& arguments, const Globals& globals) {
  refuse_engine_options(globals);
  if (globals.weights || globals.threads > 1 || globals.cards.size() > 1) {
    throw InputError(
        "learn pieces starts from equal values, and plays one game at a time, so it "
        "takes no --weights, one card and one thread");
  }
  const CardSet cards = globals.open_cards();
  const Path folder = make_folder(arguments.folder);
  ProgressLine progress("learning");
  const auto history = learn::learn_piece_values(arguments.pieces, cards[0], folder / "journal.txt",
                                                 progress.callback());
  progress.wipe();
  replace_file(folder / "weights.txt", to_text(learn::material_weights(history.back())));
  replace_file(folder / "curves.svg", learn::draw_curves(history, 1));
  report(history.back(), arguments.pieces.games, folder / "weights.txt", globals);
}

void learn_tables(const LearnArguments& arguments, const Globals& globals) {
  refuse_engine_options(globals);
  learn::TableRun run = arguments.tables;
  run.start = load_weights(globals.weights.value_or("plain"));
  const CardSet cards = globals.open_cards();
  const Path folder = make_folder(arguments.folder);
  ProgressLine progress("learning");
  const auto history = learn::learn_tables(run, cards, folder / "journal.txt", progress.callback());
  progress.wipe();
  std::vector<learn::PieceValues> means(history.size());
  std::ranges::transform(history, means.begin(), learn::mean_values);
  replace_file(folder / "weights.txt", to_text(history.back()));
  replace_file(folder / "curves.svg", learn::draw_curves(means, run.games));
  replace_file(folder / "tables.svg", learn::draw_tables(history.back()));
  report(means.back(), run.rounds * run.games, folder / "weights.txt", globals);
}

template <typename Number>
void add_number(CLI::App& parser, const std::string& flag, Number& value, const std::string& help,
                std::uint64_t least, std::uint64_t most) {
  parser.add_option(flag, value, help)->transform(whole_number(least, most))->capture_default_str();
}

CLI::App* add_method(CLI::App& parent, const std::string& name, const std::string& help,
                     std::string& folder, std::uint32_t& seed) {
  CLI::App* parser = parent.add_subcommand(name, help);
  parser->add_option("-o,--output", folder, "The run's folder; a run that is there carries on")
      ->required();
  add_number(*parser, "--seed", seed, "Chooses the games", 0, UINT32_MAX);
  return parser;
}

}  // namespace

Command add_learn(CLI::App& app) {
  const auto arguments = std::make_shared<LearnArguments>();
  CLI::App* parser = app.add_subcommand("learn", "Learn the evaluation from self-play");
  parser->require_subcommand(1);
  CLI::App* pieces = add_method(*parser, "pieces", "Five piece values, from no chess knowledge",
                                arguments->folder, arguments->pieces.seed);
  add_number(*pieces, "--games", arguments->pieces.games, "Games", 1, 10'000'000);
  add_number(*pieces, "--depth", arguments->pieces.depth, "Plies for each move", 1, kMaxDepth);
  CLI::App* tables =
      add_method(*parser, "tables", "Piece-square tables; by default, the shipped ones",
                 arguments->folder, arguments->tables.seed);
  add_number(*tables, "--rounds", arguments->tables.rounds, "Rounds of play and fitting", 1, 1000);
  add_number(*tables, "--games", arguments->tables.games, "Games in each round", 1, 1'000'000);
  add_number(*tables, "--nodes", arguments->tables.nodes, "Positions for each move", 100,
             INT64_MAX);
  return {parser, [arguments, pieces](const Globals& globals) {
            globals.refuse_fen("learn");
            (pieces->parsed() ? learn_pieces : learn_tables)(*arguments, globals);
            return Success;
          }};
}

}  // namespace quadrille::cli
