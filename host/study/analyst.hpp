#pragma once

#include <fmt/format.h>

#include <atomic>
#include <string>

#include "engine/engine.hpp"

namespace quadrille::study {

/// An engine on its cards, with the limits for every search.
struct Analyst {
  Engine& engine;
  const CardSet& cards;
  Limits limits;
  /// Once this is set, a search ends with its current iteration.
  const std::atomic<bool>* interrupt = nullptr;

  [[nodiscard]] bool interrupted() const { return interrupt != nullptr && *interrupt; }

  [[nodiscard]] SearchResult search(const Game& game) const {
    SearchControl control(limits);
    return engine.search(cards, game, control, [&](const SearchResult& /*so_far*/) {
      if (interrupted()) {
        control.stop();
      }
    });
  }
};

/// Pawns or moves to mate, such as "-0.35" or "#3", for White. `score` is for `mover`.
inline std::string score_text(Score score, Color mover = White) {
  const int sign = mover == White ? 1 : -1;
  const auto mate = mate_in_moves(score);
  return mate ? fmt::format("#{}", sign * *mate) : fmt::format("{:.2f}", sign * score / 100.0);
}

}  // namespace quadrille::study
