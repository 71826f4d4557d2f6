#include "models/hard_block.hpp"

#include <utility>

#include "Vpcie.h"
#include "rtl/simulation.hpp"

namespace quadrille::testing {

HardBlock::HardBlock(int seed) : card_(std::make_unique<Simulated<Vpcie>>(seed)), random_(seed) {
  reset();
}

HardBlock::~HardBlock() = default;

void HardBlock::reset() {
  beats_.clear();
  arriving_.clear();
  refused_.reset();
  offering_ = false;
  card_->rx_tvalid_i = 0;
  card_->user_rst_ni = 0;
  for (int clocks = 0; clocks < 16; ++clocks) {
    clock();
  }
  card_->user_rst_ni = 1;
}

void HardBlock::send(const Tlp& packet, unsigned marks) {
  for (std::size_t index = 0; index < packet.size(); index += 2) {
    const bool both = index + 1 < packet.size();
    const bool last = index + 2 >= packet.size();
    const std::uint64_t upper = both ? packet[index + 1] : random_();
    beats_.push_back({packet[index] | upper << 32U, static_cast<std::uint8_t>(both ? 0xff : 0x0f),
                      last, last ? marks : marks & ~kBadCrc});
  }
}

void HardBlock::tick() {
  card_->id_i = id;
  card_->bus_master_i = bus_master;
  clocks_without_mastering_ = bus_master ? 0 : std::min(clocks_without_mastering_ + 1, 100);
  // The design's outputs all come from flip-flops, so they can be read before the inputs settle.
  offer_beat();
  take_beat();
  clock();
}

Tlp HardBlock::receive() {
  for (int clocks = 0; received.empty(); ++clocks) {
    require(clocks < 100'000, "no packet came");
    tick();
  }
  Tlp packet = std::move(received.front());
  received.pop_front();
  return packet;
}

void HardBlock::offer_beat() {
  offering_ = offering_ || (!beats_.empty() && !stalls());
  const Beat beat = offering_ ? beats_.front() : Beat{random_(), 0xff, true, kBadCrc | kBar0};
  card_->rx_tvalid_i = offering_;
  card_->rx_tdata_i = beat.data;
  card_->rx_tkeep_i = beat.keep;
  card_->rx_tlast_i = beat.last;
  card_->rx_tuser_i = beat.marks;
  if (offering_ && card_->rx_tready_o != 0) {
    beats_.pop_front();
    offering_ = false;
  }
}

void HardBlock::take_beat() {
  card_->tx_tready_i = !stalls();
  if (card_->tx_tvalid_o == 0) {
    require(!refused_ && arriving_.empty(), "a beat was withdrawn, or a packet paused");
    return;
  }
  const Beat beat = {card_->tx_tdata_o, card_->tx_tkeep_o, card_->tx_tlast_o != 0};
  require(refused_.value_or(beat) == beat, "a beat changed before it was taken");
  require(beat.keep == 0xff || (beat.keep == 0x0f && beat.last), "a beat has a hole");
  const bool starts_write = !refused_ && arriving_.empty() && (beat.data >> 24U & 0xdfU) == 0x40;
  require(!starts_write || clocks_without_mastering_ <= 2, "a write began with mastering off");
  refused_ = card_->tx_tready_i != 0 ? std::nullopt : std::optional(beat);
  if (refused_) {
    return;
  }
  arriving_.push_back(static_cast<std::uint32_t>(beat.data));
  if (beat.keep == 0xff) {
    arriving_.push_back(beat.data >> 32U);
  }
  if (beat.last) {
    received.push_back(std::exchange(arriving_, {}));
  }
}

void HardBlock::clock() {
  card_->user_clk_i = card_->clk_i = 0;
  card_->eval();
  card_->user_clk_i = 1;
  card_->eval();
  for (core_phase_ += core_clocks_a_tick; core_phase_ >= 1; core_phase_ -= 1) {
    if (std::exchange(card_->clk_i, 0) != 0) {
      card_->eval();
    }
    card_->clk_i = 1;
    card_->eval();
  }
  ++clocks_;
}

}  // namespace quadrille::testing
