#include "rtl/sdram_chip.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace quadrille {
namespace {

constexpr std::int64_t clocks_of(std::int64_t nanoseconds) {
  return (nanoseconds * 65 + 999) / 1000;
}

// No faster than LiteDRAM's figures for the IS42S16160, the MT48LC16M16 or the AS4C16M16.
constexpr auto kPowerUp = clocks_of(200'000);
constexpr auto kActivateToBurst = clocks_of(21);      // tRCD
constexpr auto kActivateToPrecharge = clocks_of(45);  // tRAS
constexpr auto kPrecharge = clocks_of(21);            // tRP
constexpr auto kRefresh = clocks_of(70);              // tRFC
constexpr int kWriteRecovery = 2;                     // tWR
constexpr int kModeDelay = 2;                         // tMRD
constexpr int kRows = 8192;
constexpr std::int64_t kRetention = clocks_of(64'000'000);
constexpr int kFirstRefreshes = 8;

constexpr int kCasLatency = 2;
constexpr int kBurst = 4;
constexpr unsigned kMode = kCasLatency << 4U | 2U;
constexpr unsigned kAllBanks = 1U << 10U;

enum Command : unsigned { LoadMode, Refresh, Precharge, Activate, Write, Read, Nop = 7 };

void require(bool holds, const char* rule) {
  if (!holds) {
    throw std::logic_error(std::string("the SDRAM's rule is broken: ") + rule);
  }
}

}  // namespace

void SdramChip::restart() {
  SdramChip fresh(seed_);
  fresh.words_ = std::move(words_);
  *this = std::move(fresh);
}

std::optional<std::uint16_t> SdramChip::clock(const Pins& pins) {
  if (pins.command != Nop) {
    require(now_ >= std::max(kPowerUp, next_command_), "a command comes too soon");
    obey(pins);
  }
  // One refresh may be late, since a row can wait.
  require(!set_up_ || (refreshes_ + 2) * kRetention >= (now_ - *set_up_) * kRows,
          "every row is refreshed in 64 ms");

  std::optional<std::uint16_t> driven;
  if (!transfers_.empty() && transfers_.front().clock == now_) {
    const Transfer transfer = transfers_.front();
    transfers_.pop_front();
    require(pins.data.has_value() == transfer.writes, "one side drives the data");
    if (pins.data) {
      words_[transfer.word] = *pins.data;
    } else {
      const std::uint32_t unwritten = seed_ ? (transfer.word + *seed_) * 40503U : 0;
      driven = words_.try_emplace(transfer.word, unwritten).first->second;
    }
  }
  ++now_;
  return driven;
}

void SdramChip::require_idle() const {
  require(precharged_, "a precharge comes first");
  for (const Bank& bank : banks_) {
    require(!bank.row && now_ >= bank.free, "every bank is idle for a refresh or the mode");
  }
}

void SdramChip::obey(const Pins& pins) {
  Bank& bank = banks_.at(pins.bank);
  switch (pins.command) {
    case Precharge:
      require((pins.address & kAllBanks) != 0, "only a precharge of all banks is modelled");
      banks_.fill({.free = now_ + kPrecharge});
      precharged_ = true;
      break;
    case Refresh:
      require_idle();
      next_command_ = now_ + kRefresh;
      ++refreshes_;
      break;
    case LoadMode:
      require_idle();
      require(refreshes_ >= kFirstRefreshes, "eight refreshes come before the mode");
      require(pins.address == kMode && pins.bank == 0, "only one mode is modelled");
      next_command_ = now_ + kModeDelay;
      set_up_ = now_;
      refreshes_ = 0;
      break;
    case Activate:
      require(set_up_ && !bank.row && now_ >= bank.free, "a bank is idle when it is activated");
      bank = {.row = pins.address, .opened = now_};
      break;
    default:
      require(pins.command == Read || pins.command == Write, "a burst is not cut short");
      begin_burst(pins, pins.command == Write);
  }
}

void SdramChip::begin_burst(const Pins& pins, bool writes) {
  Bank& bank = banks_.at(pins.bank);
  require(bank.row && now_ >= bank.opened + kActivateToBurst, "a burst has an open row");
  require((pins.address & kAllBanks) != 0, "only auto-precharge is modelled");
  const Clock first = now_ + (writes ? 0 : kCasLatency);
  require(transfers_.empty() || transfers_.back().clock + 1 < first,
          "bursts leave a clock between");
  const std::uint32_t start = (bank.row.value_or(0) * 4 + pins.bank) * 512 + pins.address % 512;
  for (int word = 0; word < kBurst; ++word) {
    transfers_.push_back({first + word, start - start % kBurst + (start + word) % kBurst, writes});
  }
  const Clock ended = now_ + kBurst + (writes ? kWriteRecovery - 1 : 0);
  bank = {.free = std::max(ended, bank.opened + kActivateToPrecharge) + kPrecharge};
}

}  // namespace quadrille
