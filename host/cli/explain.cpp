#include <fmt/format.h>

#include "cards/watched_card.hpp"
#include "cli/commands.hpp"
#include "explain/picture.hpp"
#include "files/output_file.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

Json names_of(Bitboard squares) {
  Json names = Json::array();
  for (const Square square : Squares(squares)) {
    names.push_back(square_name(square));
  }
  return names;
}

ExitStatus run_explain(const std::optional<std::string>& output, const Globals& globals) {
  const Position position = globals.position();
  const auto file =
      output.value_or("-") == "-" ? std::nullopt : std::optional(Output(*output, FileKind::Svg));
  const ArrayView view =
      view_array(position, globals.traces ? std::optional(globals.traces->next()) : std::nullopt);
  const std::string picture = explain::draw(position, view, globals.style());
  if (file) {
    file->replace_with(picture);
  }
  if (globals.json) {
    print_json({{"checkers", names_of(view.mover.checkers)},
                {"attacked", names_of(view.mover.attacked)},
                {"pinned", names_of(view.pinned)},
                {"targets", names_of(view.targets)},
                {"checking_squares", names_of(view.checking_squares)},
                {"discoverers", names_of(view.discoverers)},
                {"moves", to_json(position, view.moves, globals.style())}});
  } else if (!file) {
    print_document(picture);
  }
  return Success;
}

}  // namespace

Command add_explain(CLI::App& app) {
  const auto output = std::make_shared<std::optional<std::string>>();
  CLI::App* parser = app.add_subcommand("explain", "Draw what the RTL's array sees in a position");
  parser->add_option("-o,--output", *output, "The SVG file; by default, stdout");
  return {parser, [&app, output](const Globals& globals) {
            if (app.count("--card") > 0 && globals.cards != std::vector<std::string>{"rtl"}) {
              throw InputError("explain reads the RTL's signals, so its only card is rtl");
            }
            return run_explain(*output, globals);
          }};
}

}  // namespace quadrille::cli
