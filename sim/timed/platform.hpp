// A host, links and boards in simulated time. The platform itself is SystemC; this header is not.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "boards/boards.hpp"
#include "lane/shape.hpp"
#include "quadrille/card.hpp"
#include "timed/links.hpp"

namespace quadrille::timed {

struct Slot {
  BoardRevision board;
  Link link;
  bool rtl = false;     ///< in the place of the model
  lane::Shape shape{};  ///< of the model of a board with search
};

/// A card for each slot. They share one host and one time, so one thread must drive them all.
/// Throws CardError if the build lacks SystemC, or the RTL that a slot asks for.
std::vector<std::unique_ptr<Card>> open_cards(std::span<const Slot> slots);

}  // namespace quadrille::timed
