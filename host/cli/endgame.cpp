#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/endgame_build.hpp"
#include "endgame/folder.hpp"
#include "endgame/statistics.hpp"
#include "files/output_file.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

using endgame::Material;
using endgame::Table;
using endgame::Tables;

struct EndgameArguments {
  std::string ending;
  std::optional<std::string> output;
};

/// Those that `--endgames` names; or else those in this folder, with any that it lacks built.
std::shared_ptr<const Tables> tables_with(const Material& material, const Globals& globals) {
  if (globals.endgames) {
    return endgame::open_tables(*globals.endgames);
  }
  const auto tables = std::make_shared<Tables>();
  std::optional<CardSet> cards;
  endgame::supply(*tables, material, "", [&](const Material& missing) {
    warn(fmt::format("there is no {} here, so it is built for this run; 'endgame build' keeps it",
                     endgame::file_name(missing)));
    return build_table(missing, *tables, cards ? *cards : cards.emplace(globals.open_cards()));
  });
  return tables;
}

[[noreturn]] void refuse_missing(const Material& material, const Globals& globals) {
  throw InputError(fmt::format("{} has no table of {}; 'endgame build {}' makes it",
                               globals.endgames.value_or("."), material.name(), material.name()));
}

std::string verdict_text(const Position& position, Score score, Score mate) {
  if (mate == kDraw) {
    return "draw";
  }
  const std::string winner = color_name(mate > 0 ? position.mover() : !position.mover());
  const int moves = endgame::moves_of(mate);
  if (score == mate) {
    return moves == 0 ? winner + " has mated" : fmt::format("{} mates in {}", winner, moves);
  }
  return fmt::format("{}; but for the fifty-move rule, {} would mate in {}",
                     score == kDraw ? "draw" : winner + " wins", winner, moves);
}

void run_probe(const Globals& globals) {
  if (!globals.fen) {
    throw InputError("endgame probe needs --fen");
  }
  const Position position = globals.position();
  const std::optional<Material> material = Material::of(position);
  if (!material) {
    throw InputError(fmt::format("the position has {} men; a table has {} at most",
                                 std::popcount(position.occupied()), endgame::kMostMen));
  }
  if (position.castling_rooks() != 0) {
    throw InputError("a table has no position with a right to castle");
  }
  const auto tables = is_dead(position) && !globals.endgames ? std::make_shared<const Tables>()
                                                             : tables_with(*material, globals);
  if (!tables->covers(position)) {
    refuse_missing(*material, globals);
  }
  const Score score = tables->score(position);
  const Score mate = tables->distance(position, endgame::Goal::Mate);
  const std::vector<std::string> line =
      to_uci(position, tables->best_line(position), globals.style());
  if (globals.json) {
    const int zeroing = endgame::plies_of(tables->distance(position, endgame::Goal::Zeroing));
    print_json({{"ending", material->name()},
                {"result", score == kDraw ? "draw" : (score > 0 ? "win" : "loss")},
                {"mate", mate == kDraw ? Json() : Json(*mate_in_moves(mate))},
                {"plies_to_zeroing", mate == kDraw ? Json() : Json(zeroing)},
                {"pv", line}});
  } else {
    print_output("{}: {}\n", material->name(), verdict_text(position, score, mate));
    if (!line.empty()) {
      print_output("{}\n", fmt::join(line, " "));
    }
  }
}

void run_export(const EndgameArguments& arguments, const Globals& globals) {
  globals.refuse_fen("endgame export");
  if (globals.json) {
    throw InputError("--json does not apply to endgame export, which writes CSV");
  }
  const Material material = Material::parse(arguments.ending);
  const auto tables = tables_with(material, globals);
  const Table* const table = tables->find(material);
  if (table == nullptr) {
    refuse_missing(material, globals);
  }
  if (arguments.output) {
    Output(*arguments.output, FileKind::Csv).replace_with(rows_of(*table));
  } else {
    print_document(rows_of(*table));
  }
}

}  // namespace

Command add_endgame(CLI::App& app) {
  const auto arguments = std::make_shared<EndgameArguments>();
  CLI::App* parser = app.add_subcommand("endgame", "Build and read tables of up to four men");
  parser->require_subcommand(1);
  CLI::App* build = parser->add_subcommand("build", "Solve an ending, and those that it leads to");
  CLI::App* probe = parser->add_subcommand("probe", "Give the result of --fen, and a best line");
  CLI::App* rows = parser->add_subcommand("export", "Write a row for each Black-to-move position");
  for (CLI::App* each : {build, rows}) {
    each->add_option("ending", arguments->ending, "Such as KRK or KQKR")->required();
  }
  build->add_option("-o,--output", arguments->output,
                    "A file, or a folder/; by default, the folder of --endgames, or this one");
  rows->add_option("-o,--output", arguments->output, "The CSV file; by default, stdout");
  return {parser, [arguments, build, probe](const Globals& globals) {
            if (probe->parsed()) {
              run_probe(globals);
            } else if (build->parsed()) {
              run_endgame_build(arguments->ending, arguments->output, globals);
            } else {
              run_export(*arguments, globals);
            }
            return Success;
          }};
}

}  // namespace quadrille::cli
