#pragma once

#include <string>
#include <vector>

#include "files/line_reader.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::learn {

struct PlayerGame {
  Position start;
  std::vector<Move> moves;    ///< up to any null move
  std::array<bool, 2> plays;  ///< by colour: both, in self-play
};

struct PlayerGames {
  std::string name;  ///< as the file has it
  std::vector<PlayerGame> games;
};

/// The games of one player, who may go by several `names`. A name matches whatever its case, its
/// punctuation and the order of its words; failing that, so does the only one that has all its
/// words. Throws InputError, with the candidates, for a name that is unknown or ambiguous.
PlayerGames read_player_games(LineReader& pgn, CastlingLetters letters,
                              const std::vector<std::string>& names, const Warn& warn);

}  // namespace quadrille::learn
