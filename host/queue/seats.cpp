#include "queue/seats.hpp"

#include <algorithm>
#include <climits>

#include "jobs/card_pool.hpp"

namespace quadrille::queue {

std::vector<Seat> seats_for_contexts(const CardSet& cards, std::optional<int> most_contexts) {
  std::vector<Seat> seats;
  int left = most_contexts.value_or(INT_MAX);
  for (int thread = 0; thread < cards.size() && left > 0; ++thread) {
    for (Card* const card : cards_behind(cards[thread])) {
      const bool doubled = !is_emulator(*card) && !most_contexts;
      const int count = std::min(left, (doubled ? 2 : 1) * card->identity().all_contexts());
      seats.insert(seats.end(), count, {card, thread});
      left -= count;
    }
  }
  return seats;
}

}  // namespace quadrille::queue
