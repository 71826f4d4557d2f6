#include "rtl/rtl_card.hpp"

#ifdef QUADRILLE_HAS_RTL
#include "Vcore.h"
#include "protocol/wire_card.hpp"
#include "rtl/core_transport.hpp"
#endif

namespace quadrille {

std::unique_ptr<Card> open_rtl_card() {
#ifdef QUADRILLE_HAS_RTL
  return std::make_unique<WireCard>(std::make_unique<CoreTransport<Vcore>>());
#else
  throw no_rtl_simulation();
#endif
}

}  // namespace quadrille
