#pragma once

#include <functional>

#include "chess/game.hpp"
#include "quadrille/card.hpp"
#include "search/features.hpp"
#include "search/limits.hpp"
#include "search/result.hpp"

namespace quadrille {

/// Searches a position with isolated jobs, one at a time, which `run` must finish. A context has no
/// clock, so a time limit becomes the nodes that one makes in about that time.
SearchResult search_on_context(const Game& game, const Limits& limits, Features features,
                               const Card& card, const std::function<void(DeepenJob&)>& run);

}  // namespace quadrille
