#pragma once

#include <functional>
#include <vector>

#include "formats/pgn.hpp"
#include "queued/search_queue.hpp"
#include "study/report.hpp"

namespace quadrille::study {

/// Searches every position of the main line, each by itself. Each move gets an [%eval]; a poor one
/// also gets a better line and a mark, in place of an earlier run's. Calls `after_search` as it
/// goes. Gives nothing for a game with no move.
std::vector<Assessment> annotate(PgnGame& record, SearchQueue& searches, const Limits& limits,
                                 const std::function<void()>& after_search);

}  // namespace quadrille::study
