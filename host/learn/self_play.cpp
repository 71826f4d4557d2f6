#include "learn/self_play.hpp"

#include <fmt/format.h>

#include "chess/outcome.hpp"
#include "common/text.hpp"
#include "formats/uci_move.hpp"
#include "match/adjudicator.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {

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

PlayedGame play_game(Engine& engine, Card& card, std::uint64_t nodes, Random random) {
  constexpr int kRandomPlies = 8;
  engine.new_game();
  PlayedGame played;
  Game game;
  for (const Move move : random_opening(kRandomPlies + static_cast<int>(random() % 2), random)) {
    played.turns.push_back({move, std::nullopt});
    game.play(move);
  }
  for (Adjudicator adjudicator;;) {
    const SearchResult result = engine.search(card, game, {.nodes = nodes});
    auto verdict =
        adjudicator.hear(game.position().mover() == White ? result.score : -result.score);
    played.turns.push_back({result.best_move(), result.score});
    game.play(result.best_move());
    if (const auto ending = outcome_of(game)) {
      verdict = ending->white_half_points;
    }
    if (verdict) {
      played.white_half_points = *verdict;
      return played;
    }
  }
}

}  // namespace quadrille::learn
