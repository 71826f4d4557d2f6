#include "learn/self_play.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chess/outcome.hpp"
#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "match/adjudicator.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {

Position start_position(const HomeRank& home_rank) {
  if (!std::ranges::is_permutation(home_rank, kUsualHomeRank)) {
    throw InputError("the home rank has the wrong pieces");
  }
  Setup setup = {.black = rank_squares(Black, 0) | rank_squares(Black, 1)};
  for (const Color color : {White, Black}) {
    for (int file = 0; file < 8; ++file) {
      setup.kinds[relative(color, square_at(file, 0))] = home_rank[file];
      setup.kinds[relative(color, square_at(file, 1))] = Pawn;
    }
    setup.castling_rooks |= setup.pieces(color, Rook);
  }
  return Position(setup);
}

std::string PlayedGame::to_text() const {
  std::string text = std::to_string(white_half_points);
  Position position;
  for (const Turn& turn : turns) {
    text += ' ' + to_uci(position, turn.move, CastlingStyle::Standard);
    text += turn.score ? fmt::format(":{}", *turn.score) : "";
    position.play(turn.move);
  }
  return text;
}

PlayedGame PlayedGame::parse(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  PlayedGame game;
  game.white_half_points = words.empty() ? -1 : parse_integer<int>(words[0]).value_or(-1);
  if (game.white_half_points < 0 || game.white_half_points > 2) {
    throw InputError("expected a result of 0, 1 or 2");
  }
  Position position;
  for (const std::string_view word : std::span(words).subspan(1)) {
    const std::size_t colon = word.find(':');
    Turn turn = {parse_legal_uci(position, word.substr(0, colon)), std::nullopt};
    if (colon != std::string_view::npos) {
      turn.score = parse_integer<Score>(word.substr(colon + 1));
      if (!turn.score) {
        throw InputError(fmt::format("{} has no whole number for its score", quote(word)));
      }
    }
    game.turns.push_back(turn);
    position.play(turn.move);
  }
  return game;
}

PlayedGame random_game(const HomeRank& home_rank, int plies, Random& random) {
  PlayedGame played = {.home_rank = home_rank, .turns = {}};
  for (const Move move : random_opening(plies, random, start_position(home_rank))) {
    played.turns.push_back({move, std::nullopt});
  }
  return played;
}

PlayedGame play_on(PlayedGame played, const std::function<SearchResult(const Game&)>& search,
                   Ending ending) {
  Game game(start_position(played.home_rank));
  for (const PlayedGame::Turn& turn : played.turns) {
    game.play(turn.move);
  }
  Adjudicator adjudicator;
  std::optional<int> verdict;
  while (!verdict && played.turns.size() < PlayedGame::kMostTurns) {
    const SearchResult result = search(game);
    if (ending == Ending::Adjudicated) {
      verdict = adjudicator.hear(game.position().mover() == White ? result.score : -result.score);
    }
    played.turns.push_back({result.best_move(), result.score});
    game.play(result.best_move());
    if (const auto outcome = outcome_of(game)) {
      verdict = outcome->white_half_points;
    }
  }
  played.white_half_points = verdict.value_or(1);
  return played;
}

}  // namespace quadrille::learn
