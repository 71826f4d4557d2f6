#include "quadrille/error.hpp"
#include "timed/platform.hpp"

namespace quadrille::timed {

std::vector<std::unique_ptr<Card>> open_cards(std::span<const Slot> /*slots*/) {
  throw CardError("this build has no timed boards: install SystemC and build again");
}

}  // namespace quadrille::timed
