// `learn pieces` and `learn tables`.
#include <fmt/format.h>

#include "cli/learn.hpp"
#include "cli/run_folder.hpp"
#include "learn/plots.hpp"
#include "learn/tables.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

RunFolder journal_folder(const std::string& name) {
  return {name,
          "journal.txt",
          {kWeightsResult, {"curves.svg", FileKind::Svg}, {"tables.svg", FileKind::Svg}}};
}

void report(const learn::PieceValues& values, int games, const std::filesystem::path& weights,
            const Globals& globals) {
  Json named;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::string name(kKindNames[kKinds[index]]);
    named[name] = values[index];
    if (!globals.json) {
      print_output("{:<7}{:9.2f}{:7.2f} pawns\n", name, values[index], values[index] / values[0]);
    }
  }
  if (globals.json) {
    print_json({{"games", games}, {"values", named}, {"weights", weights.string()}});
  } else {
    print_output("{} games; the weights are in {}\n", games, weights.string());
  }
}

void learn_pieces(const learn::PieceRun& run, const std::string& name, const Globals& globals) {
  if (globals.weights || globals.threads > 1 || globals.cards.size() > 1) {
    throw InputError(
        "learn pieces starts from equal values, and plays one game at a time, so it "
        "takes no --weights, one card and one thread");
  }
  const CardSet cards = globals.open_cards();
  const RunFolder folder = journal_folder(name);
  ProgressLine progress("learning");
  const auto history =
      learn::learn_piece_values(run, cards[0], folder.record(), progress.callback());
  progress.wipe();
  folder.save_weights(std::array{WeightSet{learn::material_weights(history.back())}});
  folder.save_picture("curves.svg", [&] { return learn::draw_curves(history, 1); });
  report(history.back(), run.games, folder.weights(), globals);
}

void learn_tables(learn::TableRun run, const std::string& name, const Globals& globals) {
  run.start = load_weights(globals.weights.value_or("plain")).tables;
  const CardSet cards = globals.open_cards();
  const RunFolder folder = journal_folder(name);
  ProgressLine progress("learning");
  const auto history = learn::learn_tables(run, cards, folder.record(), progress.callback());
  progress.wipe();
  std::vector<learn::PieceValues> means;
  std::vector<WeightSet> results;
  for (const Weights& tables : history) {
    means.push_back(learn::mean_values(tables));
    results.push_back({tables});
  }
  folder.save_weights(std::span(results).subspan(1));
  folder.save_picture("curves.svg", [&] { return learn::draw_curves(means, run.games); });
  folder.save_picture("tables.svg", [&] { return learn::draw_tables(history.back()); });
  report(means.back(), run.rounds * run.games, folder.weights(), globals);
}

}  // namespace

Command add_learn_pieces(CLI::App& learn) {
  const auto run = std::make_shared<learn::PieceRun>();
  const auto folder = std::make_shared<std::string>();
  CLI::App* parser =
      add_method(learn, "pieces", "Five piece values, from no chess knowledge", *folder, run->seed);
  add_number(*parser, "--games", run->games, "Games", 1, 10'000'000);
  add_number(*parser, "--depth", run->depth, "Plies for each move", 1, kMaxDepth);
  return {parser, [run, folder](const Globals& globals) {
            learn_pieces(*run, *folder, globals);
            return Success;
          }};
}

Command add_learn_tables(CLI::App& learn) {
  const auto run = std::make_shared<learn::TableRun>();
  const auto folder = std::make_shared<std::string>();
  CLI::App* parser = add_method(learn, "tables", "Piece-square tables", *folder, run->seed);
  add_number(*parser, "--rounds", run->rounds, "Rounds of play and fitting", 1, 1000);
  add_number(*parser, "--games", run->games, "Games in each round", 1, 1'000'000);
  add_number(*parser, "--nodes", run->nodes, "Positions for each move", 100, INT64_MAX);
  return {parser, [run, folder](const Globals& globals) {
            learn_tables(*run, *folder, globals);
            return Success;
          }};
}

}  // namespace quadrille::cli
