#include "python/positions.hpp"

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <optional>

#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::python {
namespace {

namespace nb = nanobind;

template <typename T>
T field(nb::handle object, const char* name) {
  T value{};
  if (!nb::try_cast(object.attr(name), value)) {
    throw InputError(fmt::format("a board's {} is not a number in range", name));
  }
  return value;
}

bool is_true(nb::handle object) { return static_cast<bool>(nb::bool_(object)); }

/// From its bitboards, since writing a FEN takes python-chess as long as listing the moves.
Position position_of(nb::handle board, std::vector<std::string>& warnings) {
  constexpr std::array kNames = {"pawns", "knights", "bishops", "rooks", "queens", "kings"};
  Setup setup;
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    for (const Square square : Squares(field<Bitboard>(board, kNames[index]))) {
      setup.kinds[square] = static_cast<Kind>(Pawn + index);
    }
  }
  setup.black = nb::cast<Bitboard>(board.attr("occupied_co")[0]);
  setup.mover = is_true(board.attr("turn")) ? White : Black;
  setup.castling_rooks = nb::cast<Bitboard>(board.attr("clean_castling_rights")());
  setup.en_passant = field<std::optional<Square>>(board, "ep_square").value_or(kNoSquare);
  if (setup.en_passant != kNoSquare && !setup.en_passant_fits()) {
    warnings.emplace_back("no pawn has just crossed the en passant square, so it is ignored");
    setup.en_passant = kNoSquare;
  }
  setup.halfmove_clock = std::clamp(field<int>(board, "halfmove_clock"), 0, kFiftyMovePlies);
  return Position(setup);
}

/// With the moves since the last capture, pawn move or null move, if they lead to `now`. They need
/// not: python-chess lets a board be edited, and pushes any move.
Game game_of(nb::handle board, const Position& now) {
  const nb::object earlier = board.attr("copy")(nb::arg("stack") = now.halfmove_clock());
  std::vector<std::string> moves;
  while (is_true(earlier.attr("move_stack")) && is_true(earlier.attr("peek")())) {
    moves.push_back(nb::cast<std::string>(earlier.attr("pop")().attr("uci")()));
  }
  try {
    std::vector<std::string> stale;
    Game game(position_of(earlier, stale));
    for (; !moves.empty(); moves.pop_back()) {
      game.play(parse_legal_uci(game.position(), moves.back()));
    }
    const bool leads_here = game.position().key() == now.key() &&
                            game.position().halfmove_clock() == now.halfmove_clock();
    return leads_here ? game : Game(now);
  } catch (const InputError&) {
    return Game(now);
  }
}

}  // namespace

void Positions::add(nb::handle item, bool chess960, bool with_past) {
  if (nb::isinstance<nb::str>(item)) {
    const nb::bytes text(item.attr("encode")("utf-8", "backslashreplace"));
    const ParsedFen parsed =
        parse_fen({text.c_str(), text.size()},
                  chess960 ? CastlingLetters::Outermost : CastlingLetters::Guarded);
    games.emplace_back(parsed.position);
    warnings.insert(warnings.end(), parsed.warnings.begin(), parsed.warnings.end());
  } else if (!nb::hasattr(item, "uci_variant")) {
    throw nb::type_error(
        fmt::format("a position is a FEN or a chess.Board, not {}", nb::inst_name(item).c_str())
            .c_str());
  } else if (!item.attr("uci_variant").equal(nb::str("chess"))) {
    throw InputError(
        fmt::format("{} is not standard chess or Chess960", nb::inst_name(item).c_str()));
  } else {
    chess960 = is_true(item.attr("chess960"));
    const Position position = position_of(item, warnings);
    games.push_back(with_past ? game_of(item, position) : Game(position));
  }
  styles.push_back(chess960 ? CastlingStyle::Chess960 : CastlingStyle::Standard);
}

}  // namespace quadrille::python
