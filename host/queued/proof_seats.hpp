#pragma once

#include <vector>

#include "offload/offload.hpp"
#include "queue/seats.hpp"

namespace quadrille {

/// For a mate solver. Where cards deepen, the host proves beside them with `generator`.
inline std::vector<queue::Seat> seats_to_prove(const CardSet& cards, const Offload& offload,
                                               Card& generator) {
  std::vector<queue::Seat> seats = queue::seats_for_contexts(cards, offload.in_flight);
  for (queue::Seat& seat : seats) {
    seat.deepens = can_search(*seat.card) && offload.applies_to(*seat.card);
  }
  if (seats.front().deepens && !offload.in_flight) {
    seats.insert(seats.begin(), {&generator, 0});
  }
  return seats;
}

}  // namespace quadrille
