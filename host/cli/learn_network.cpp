// `learn games` and `learn network`.
#include <fmt/format.h>

#include "cli/learn.hpp"
#include "cli/run_folder.hpp"
#include "learn/games.hpp"
#include "learn/network.hpp"
#include "learn/plots.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

void learn_games(learn::GamesRun run, const std::string& folder, const Globals& globals) {
  run.weights = globals.load_weights();
  run.offload = globals.offload;
  const CardSet cards = globals.open_cards();
  const std::string path = learn::games_in(make_folder(folder)).string();
  ProgressLine progress("playing");
  const auto show = [&](const learn::GameCount& count) {
    progress.show(static_cast<double>(count.games) / run.games,
                  fmt::format("{} games, {} positions", count.games, count.positions));
  };
  const learn::GameCount count = learn::play_games(run, cards, path, show, warn);
  progress.wipe();
  if (globals.json) {
    print_json({{"games", count.games}, {"positions", count.positions}, {"file", path}});
  } else {
    print_output("{} games, with {} positions, are in {}\n", count.games, count.positions, path);
  }
}

std::string file_of_games(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path path = fs::is_directory(name, unknown) ? learn::games_in(name) : fs::path(name);
  if (name == "-" || is_other(status(path, unknown))) {
    throw InputError(fmt::format("training reads {} many times, so it must be a file", name));
  }
  if (!exists(path, unknown)) {
    throw InputError(fmt::format("there are no games in {}; play some with 'learn games'", name));
  }
  return path.string();
}

void learn_network(learn::NetworkRun run, const std::string& name, const Globals& globals) {
  if (run.sources.empty()) {
    run.sources = {name};
  }
  std::ranges::transform(run.sources, run.sources.begin(), file_of_games);
  run.start = globals.weights ? globals.load_weights() : WeightSet{shipped_weights().tables};
  run.threads = globals.threads;
  const RunFolder folder(name, "checkpoint.bin", {kWeightsResult, {"loss.svg", FileKind::Svg}});
  const Output checkpoint(folder.record(), FileKind::Checkpoint);
  ProgressLine progress("training");
  const auto show = [&](double share, std::span<const learn::EpochLoss> losses) {
    progress.show(
        share, losses.empty() ? "" : fmt::format("held-out loss {:.6f}", losses.back().held_out));
  };
  const learn::TrainedNetwork trained = [&] {
    const Staging keeps_other_runs_out(Output(folder.weights(), FileKind::Weights));
    return learn::learn_network(run, checkpoint, show, warn);
  }();
  progress.wipe();
  folder.save_weights({&trained.weights, 1});
  folder.save_picture("loss.svg",
                      [&] { return learn::draw_losses(trained.losses, trained.tables_loss); });
  const double loss = trained.losses.back().held_out;
  if (globals.json) {
    print_json({{"positions", trained.positions},
                {"held_out", trained.held_out},
                {"loss", loss},
                {"tables_loss", trained.tables_loss},
                {"weights", folder.weights().string()}});
  } else {
    print_output("held-out loss {:.6f}, against {:.6f} for the tables alone\n", loss,
                 trained.tables_loss);
    print_output("{} positions, and {} held out; the weights are in {}\n", trained.positions,
                 trained.held_out, folder.weights().string());
  }
}

}  // namespace

Command add_learn_games(CLI::App& learn) {
  const auto run = std::make_shared<learn::GamesRun>();
  const auto folder = std::make_shared<std::string>();
  CLI::App* parser = add_method(
      learn, "games", "Self-play on every core, for a network to learn from", *folder, run->seed);
  add_number(*parser, "--games", run->games, "Games; raising it extends a run", 1,
             learn::kMostGames);
  add_number(*parser, "--nodes", run->nodes, "Nodes of a move, after which no iteration starts",
             100, 1'000'000'000);
  return {parser, [run, folder, program = learn.get_parent()](const Globals& globals) {
            learn_games(*run, *folder, on_every_core(globals, *program));
            return Success;
          }};
}

Command add_learn_network(CLI::App& learn) {
  const auto run = std::make_shared<learn::NetworkRun>();
  const auto folder = std::make_shared<std::string>();
  CLI::App* parser =
      add_method(learn, "network", "A network, from self-play games", *folder, run->seed);
  parser->add_option("GAMES", run->sources,
                     "Folders or files from 'learn games'; by default, the run's own folder");
  add_number(*parser, "--epochs", run->epochs, "Passes over the positions", 1, 100'000);
  parser
      ->add_option("--lambda", run->lambda,
                   "0 learns the search's scores, and 1 the games' results")
      ->check([](const std::string& text) {
        const double lambda = std::strtod(text.c_str(), nullptr);
        return !text.empty() && lambda >= 0 && lambda <= 1 ? "" : "it must be from 0 to 1";
      })
      ->capture_default_str();
  add_number(*parser, "--memory", run->megabytes, "MiB for positions", 1, 1U << 17U);
  return {parser, [run, folder](const Globals& globals) {
            learn_network(*run, *folder, globals);
            return Success;
          }};
}

}  // namespace quadrille::cli
