#include <fmt/format.h>

#include "cli/commands.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

struct MovesArguments {
  std::string only = "all";
  std::string hash_move = "0000";
  std::vector<std::string> killers;
};

GenerateJob request(const MovesArguments& arguments, const Position& position) {
  GenerateJob job;
  job.position = position;
  if (arguments.only != "all") {
    job.mode = arguments.only == "captures" ? Mode::Captures : Mode::Checks;
  }
  job.hash_move = parse_uci(position, arguments.hash_move);
  if (arguments.killers.size() > job.killers.size()) {
    throw InputError(fmt::format("the card takes at most {} killers", job.killers.size()));
  }
  for (std::size_t index = 0; index < arguments.killers.size(); ++index) {
    job.killers[index] = parse_uci(position, arguments.killers[index]);
  }
  return job;
}

std::string describe(FlaggedMove move) {
  std::string text;
  for (const auto& [applies, name] : {std::pair{move.capture(), " capture"},
                                      {move.en_passant(), " en-passant"},
                                      {move.castle(), " castle"},
                                      {move.direct_check(), " direct-check"},
                                      {move.discovered_check(), " discovered-check"},
                                      {move.double_check(), " double-check"}}) {
    text += applies ? name : "";
  }
  return text;
}

ExitStatus run_moves(const MovesArguments& arguments, const Globals& globals) {
  const Position position = globals.position();
  const GenerateJob job = request(arguments, position);
  const MoveList list = list_moves(globals.open_cards(), {job}).front();

  if (globals.json) {
    print_json(
        {{"in_check", list.in_check}, {"moves", to_json(position, list.moves, globals.style())}});
    return Success;
  }
  for (const FlaggedMove move : list.moves) {
    print_output("{}{}\n", to_uci(position, move.move(), globals.style()), describe(move));
  }
  print_output("{} {}{}\n", list.moves.size(), list.moves.size() == 1 ? "move" : "moves",
               list.in_check ? ", in check" : "");
  return Success;
}

}  // namespace

Command add_moves(CLI::App& app) {
  const auto arguments = std::make_shared<MovesArguments>();
  CLI::App* parser = app.add_subcommand("moves", "List the legal moves in the card's order");
  parser->add_option("--only", arguments->only, "Which moves; captures include promotions")
      ->check(CLI::IsMember({"all", "captures", "checks"}));
  parser->add_option("--hash-move", arguments->hash_move, "A move to put first, if it is legal");
  parser->add_option("--killer", arguments->killers, "A quiet move to put early; at most two")
      ->allow_extra_args(false);
  return {parser, [arguments](const Globals& globals) { return run_moves(*arguments, globals); }};
}

}  // namespace quadrille::cli
