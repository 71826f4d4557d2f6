#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "cli/commands.hpp"
#include "files/output_file.hpp"
#include "learn/plots.hpp"
#include "learn/tables.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

using Path = std::filesystem::path;

struct LearnArguments {
  learn::PieceRun pieces;
  learn::TableRun tables;
  std::string folder;
};

/// Where a run keeps its files.
class RunFolder {
 public:
  explicit RunFolder(const std::string& name) : folder_(name) {
    std::error_code error;
    std::filesystem::create_directories(name, error);
    if (error) {
      throw InputError(fmt::format("cannot make the folder {}: {}", name, error.message()));
    }
    for (const std::string_view result : {"weights.txt", "curves.svg", "tables.svg"}) {
      if (exists(folder_ / result) && !exists(journal())) {
        throw InputError(
            fmt::format("{} has a {} from no run's journal; choose another folder", name, result));
      }
      const Output refused_before_any_work(
          folder_ / result, result.ends_with(".svg") ? FileKind::Svg : FileKind::Weights);
    }
  }

  [[nodiscard]] Path journal() const { return folder_ / "journal.txt"; }
  [[nodiscard]] Path weights() const { return folder_ / "weights.txt"; }

  /// Writes the last of a run's results, and replaces nothing but one of them.
  void save_weights(std::span<const Weights> results) const {
    const Output file(weights(), FileKind::Weights);
    std::ostringstream held;
    held << std::ifstream(weights(), std::ios::binary).rdbuf();
    if (!held.str().empty() && std::ranges::count(results, held.str(), to_text) == 0) {
      throw InputError(fmt::format(
          "{} has been edited, or comes from more rounds, so it is kept. The journal has every "
          "game: move that file, and run this again",
          weights().string()));
    }
    file.replace_with(to_text(results.back()));
  }

  /// The weights matter, so a picture that cannot be drawn is only a warning.
  void save_picture(std::string_view name, const std::function<std::string()>& draw) const {
    try {
      Output(folder_ / name, FileKind::Svg).replace_with(draw());
    } catch (const ProcessError& error) {
      warn(fmt::format("{} needs gnuplot, so install that and run this again: {}", name,
                       error.what()));
    }
  }

 private:
  Path folder_;
};

void report(const learn::PieceValues& values, int games, const Path& weights,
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
  const RunFolder folder(arguments.folder);
  ProgressLine progress("learning");
  const auto history =
      learn::learn_piece_values(arguments.pieces, cards[0], folder.journal(), progress.callback());
  progress.wipe();
  folder.save_weights(std::array{learn::material_weights(history.back())});
  folder.save_picture("curves.svg", [&] { return learn::draw_curves(history, 1); });
  report(history.back(), arguments.pieces.games, folder.weights(), globals);
}

void learn_tables(const LearnArguments& arguments, const Globals& globals) {
  refuse_engine_options(globals);
  learn::TableRun run = arguments.tables;
  run.start = load_weights(globals.weights.value_or("plain"));
  const CardSet cards = globals.open_cards();
  const RunFolder folder(arguments.folder);
  ProgressLine progress("learning");
  const auto history = learn::learn_tables(run, cards, folder.journal(), progress.callback());
  progress.wipe();
  std::vector<learn::PieceValues> means(history.size());
  std::ranges::transform(history, means.begin(), learn::mean_values);
  folder.save_weights(std::span(history).subspan(1));
  folder.save_picture("curves.svg", [&] { return learn::draw_curves(means, run.games); });
  folder.save_picture("tables.svg", [&] { return learn::draw_tables(history.back()); });
  report(means.back(), run.rounds * run.games, folder.weights(), globals);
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
