#include "rtl/rtl_card.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {

std::unique_ptr<Card> open_traced_card(const TraceTarget& /*target*/,
                                       const std::atomic<bool>& /*interrupted*/) {
  throw no_rtl_simulation();
}

ArrayView watch_array(const Position& /*position*/, const std::optional<TraceTarget>& /*trace*/) {
  throw no_rtl_simulation();
}

}  // namespace quadrille
