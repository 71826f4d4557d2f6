// How many tasks each card has at once, and which thread drives it.
#pragma once

#include <optional>
#include <vector>

#include "jobs/card_set.hpp"

namespace quadrille::queue {

/// The place of one task.
struct Seat {
  Card* card;
  int thread;            ///< from 0, with none left out
  bool deepens = false;  ///< its tasks are to use deepen jobs
};

/// Twice as many as each card has contexts, so that a job is waiting whenever one ends; or, with
/// `most_contexts`, no more than that on all cards together. An emulator has one.
std::vector<Seat> seats_for_contexts(const CardSet& cards, std::optional<int> most_contexts = {});

}  // namespace quadrille::queue
