#include "offload/card_ledger.hpp"

#include "protocol/network_image.hpp"

namespace quadrille {

const std::vector<NetworkJob>& CardLedger::network() {
  if (network_.empty()) {
    network_ = network_jobs(weights_);
  }
  return network_;
}

void CardLedger::load(std::span<Card* const> cards) {
  for (Card* const card : cards) {
    if (of(*card).parts_held == wire::kNetworkParts) {
      continue;
    }
    std::vector<NetworkJob> parts = network();
    for (NetworkJob& part : parts) {
      card->submit(part);
    }
    for (const NetworkJob& part : parts) {
      card->wait(part);
    }
    // After a reset on the way, the first search loads it again.
    of(*card).parts_held = parts.back().status == Status::Ok ? wire::kNetworkParts : 0;
    of(*card).stale = false;
    ++of(*card).loads;
  }
}

void CardLedger::new_game() {
  for (auto& [card, record] : records_) {
    record.stale = true;
  }
}

}  // namespace quadrille
