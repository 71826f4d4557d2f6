#include "cards/watched_card.hpp"

#include "os/interrupt.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {

std::unique_ptr<Card> open_rtl_with_trace(const TraceTarget& target) {
  return open_traced_card(target, defer_interrupt());
}

ArrayView view_array(const Position& position, const std::optional<TraceTarget>& trace) {
  return watch_array(position, trace);
}

}  // namespace quadrille
