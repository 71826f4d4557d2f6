#include "rtl/rtl_card.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {

std::unique_ptr<Card> open_traced_card(const std::string& /*path*/,
                                       const std::atomic<bool>& /*interrupted*/) {
  throw no_rtl_simulation();
}

ArrayView watch_array(const Position& /*position*/,
                      const std::optional<std::string>& /*trace_path*/) {
  throw no_rtl_simulation();
}

}  // namespace quadrille
