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
  return nb::cast<T>(object.attr(name));
}

bool is_true(nb::handle object) { return static_cast<bool>(nb::bool_(object)); }

/// From its bitboards, since writing a FEN takes python-chess as long as listing the moves.
Position position_of(nb::handle board) {
  constexpr std::array kNames = {"pawns", "knights", "bishops", "rooks", "queens", "kings"};
  Setup setup;
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    for (const Square square : Squares(field<Bitboard>(board, kNames[index]))) {
      setup.kinds[square] = static_cast<Kind>(Pawn + index);
    }
  }
  setup.black = nb::cast<Bitboard>(board.attr("occupied_co")[0]);
  setup.mover = field<bool>(board, "turn") ? White : Black;
  setup.castling_rooks = nb::cast<Bitboard>(board.attr("clean_castling_rights")());
  setup.en_passant = field<std::optional<Square>>(board, "ep_square").value_or(kNoSquare);
  setup.halfmove_clock = std::clamp(field<int>(board, "halfmove_clock"), 0, kFiftyMovePlies);
  return Position(setup);
}

/// From the last capture, pawn move or null move, across which no repetition can reach.
Game game_of(nb::handle board) {
  const Position now = position_of(board);
  const nb::object earlier = board.attr("copy")(nb::arg("stack") = now.halfmove_clock());
  std::vector<std::string> moves;
  while (is_true(earlier.attr("move_stack")) && is_true(earlier.attr("peek")())) {
    moves.push_back(nb::cast<std::string>(earlier.attr("pop")().attr("uci")()));
  }
  Game game(position_of(earlier));
  for (; !moves.empty(); moves.pop_back()) {
    game.play(parse_legal_uci(game.position(), moves.back()));
  }
  return game;
}

void add(Positions& positions, nb::handle item, Reading reading) {
  bool chess960 = reading.chess960;
  if (nb::isinstance<nb::str>(item)) {
    const nb::bytes text(item.attr("encode")("utf-8", "backslashreplace"));
    const ParsedFen parsed =
        parse_fen({text.c_str(), text.size()},
                  chess960 ? CastlingLetters::Outermost : CastlingLetters::Guarded);
    positions.games.emplace_back(parsed.position);
    positions.warnings.insert(positions.warnings.end(), parsed.warnings.begin(),
                              parsed.warnings.end());
  } else if (!nb::hasattr(item, "uci_variant")) {
    throw nb::type_error(
        fmt::format("a position is a FEN or a chess.Board, not {}", nb::inst_name(item).c_str())
            .c_str());
  } else if (!item.attr("uci_variant").equal(nb::str("chess"))) {
    throw InputError(
        fmt::format("{} is not standard chess or Chess960", nb::inst_name(item).c_str()));
  } else {
    chess960 = field<bool>(item, "chess960");
    positions.games.push_back(reading.with_past ? game_of(item) : Game(position_of(item)));
  }
  positions.styles.push_back(chess960 ? CastlingStyle::Chess960 : CastlingStyle::Standard);
}

}  // namespace

Positions read_positions(const nb::iterable& items, Reading reading) {
  Positions positions;
  for (const nb::handle item : items) {
    try {
      add(positions, item, reading);
    } catch (const InputError& error) {
      if (reading.first < 0) {
        throw;
      }
      throw InputError(fmt::format("position {}: {}", reading.first + std::ssize(positions.games),
                                   error.what()));
    }
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
  }
  return positions;
}

}  // namespace quadrille::python
