// `learn style`.
#include <fmt/format.h>

#include "cli/learn.hpp"
#include "cli/run_folder.hpp"
#include "learn/plots.hpp"
#include "learn/style_fit.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

struct StyleArguments {
  std::string file;
  std::vector<std::string> names;
  std::string folder;
  learn::TacticianRun run;
  Score margin = style::Style::kDefaultMargin;
  std::uint32_t seed = 1;
};

Json style_json(const learn::FittedStyle& fitted, std::size_t games, const std::string& path) {
  Json weights;
  for (std::size_t trait = 0; trait < style::kTraits.size(); ++trait) {
    weights[std::string(style::kTraits[trait].name)] = {{"weight", fitted.style.weights[trait]},
                                                        {"error", fitted.errors[trait]}};
  }
  return {{"player", fitted.style.player},
          {"games", games},
          {"moves", fitted.moves},
          {"agreement", fitted.agreement.value},
          {"agreement_error", fitted.agreement.error},
          {"agreement_without", fitted.agreement_without.value},
          {"agreement_without_error", fitted.agreement_without.error},
          {"gain_error", fitted.gain.error},
          {"proposed", fitted.proposed},
          {"features", weights},
          {"style", path}};
}

void learn_style(StyleArguments arguments, const Globals& globals) {
  LineReader pgn(globals.text_file(arguments.file));
  arguments.run.weights = globals.load_weights();
  const learn::PlayerGames player =
      learn::read_player_games(pgn, globals.letters(), arguments.names, warn);
  const std::size_t games = player.games.size();
  if (games < learn::FittedStyle::kFewestGames) {
    throw InputError(fmt::format("{} has {} different {} of {}, and a style needs at least {}",
                                 arguments.file, games, games == 1 ? "game" : "games", player.name,
                                 learn::FittedStyle::kFewestGames));
  }
  const CardSet cards = globals.open_cards();
  const RunFolder folder(arguments.folder, "journal.txt",
                         {{style::kStyleFileName, FileKind::Style},
                          {"report.txt", FileKind::Report},
                          {"style.svg", FileKind::Svg}});
  ProgressLine progress("searching");
  const auto decisions =
      learn::propose_moves(arguments.run, player, cards, folder.record(), progress.callback());
  progress.wipe();
  const learn::FittedStyle fitted =
      learn::fit_style(decisions, {player.name, arguments.margin}, arguments.seed);
  const std::string report = learn::describe(fitted, decisions.size());
  const std::string path =
      folder.save_text(style::kStyleFileName, FileKind::Style, fitted.style.to_text());
  folder.save_text("report.txt", FileKind::Report, report);
  folder.save_picture("style.svg",
                      [&] { return learn::draw_style(fitted.style.weights, fitted.errors); });
  if (globals.json) {
    print_json(style_json(fitted, decisions.size(), path));
  } else {
    print_output("{}The style is in {}\n", report, path);
  }
}

}  // namespace

Command add_learn_style(CLI::App& learn) {
  const auto arguments = std::make_shared<StyleArguments>();
  CLI::App* parser = add_method(learn, "style", "A player's style, from their games",
                                arguments->folder, arguments->seed);
  parser->add_option("file", arguments->file, "PGN, or - for stdin")->required();
  parser->add_option("--player", arguments->names, "The name; repeat it for other spellings")
      ->required()
      ->allow_extra_args(false);
  add_number(*parser, "--margin", arguments->margin,
             "Centipawns behind the best that a move may be", 1, style::Style::kMostMargin);
  add_number(*parser, "--nodes", arguments->run.nodes, "Nodes for each of the player's moves", 100,
             1'000'000'000);
  add_number(*parser, "--multipv", arguments->run.lines, "The most moves to propose", 2,
             kMostVariations);
  return {parser, [arguments, program = learn.get_parent()](const Globals& globals) {
            learn_style(*arguments, on_every_core(globals, *program));
            return Success;
          }};
}

}  // namespace quadrille::cli
