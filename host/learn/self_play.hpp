#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "match/random.hpp"

namespace quadrille::learn {

/// The pieces from the a-file to the h-file, the same for both sides.
using HomeRank = std::array<Kind, 8>;
inline constexpr HomeRank kUsualHomeRank = {Rook, Knight, Bishop, Queen,
                                            King, Bishop, Knight, Rook};

/// With every castling right. Throws InputError if Chess960 has no such start.
Position start_position(const HomeRank& home_rank);

struct PlayedGame {
  /// A game this long is a draw.
  static constexpr std::size_t kMostTurns = 1000;

  struct Turn {
    Move move;
    std::optional<Score> score;  ///< for the mover; empty for a random move

    bool operator==(const Turn&) const = default;
  };

  HomeRank home_rank = kUsualHomeRank;
  std::vector<Turn> turns;
  int white_half_points = 1;

  /// One line of a journal, for the usual start: the half points, then each move, with its score
  /// after a colon.
  [[nodiscard]] std::string to_text() const;
  /// Throws InputError.
  static PlayedGame parse(std::string_view text);

  bool operator==(const PlayedGame&) const = default;
};

/// A game that has only its first moves, which are random.
PlayedGame random_game(const HomeRank& home_rank, int plies, Random& random);

enum class Ending { Adjudicated, ByTheRules };

/// Plays both sides to the end, with the moves that `search` finds.
PlayedGame play_on(PlayedGame played, const std::function<SearchResult(const Game&)>& search,
                   Ending ending = Ending::Adjudicated);

}  // namespace quadrille::learn
