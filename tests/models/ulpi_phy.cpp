#include "models/ulpi_phy.hpp"

#include <utility>

#include "Vhigh_speed.h"
#include "rtl/simulation.hpp"

namespace quadrille::testing {
namespace {

// Commands, in a byte's top two bits.
constexpr unsigned kTransmit = 0x40;
constexpr unsigned kWriteRegister = 0x80;
constexpr unsigned kFunctionControl = 0x04;

// Function Control: the transceiver, the termination and the mode.
constexpr std::uint8_t kAfterReset = 0x41;
constexpr std::uint8_t kFullSpeed = 0x45;
constexpr std::uint8_t kChirp = 0x54;
constexpr std::uint8_t kHighSpeed = 0x40;

// In clocks, of eight bits each.
constexpr int kSyncClocks = 4;
constexpr int kEndClocks = 1;
constexpr int kHostPatience = 92;
/// ULPI leaves the link this much of the 192 bits in which USB wants an answer.
constexpr int kLongestDecision = 14;

}  // namespace

UlpiPhy::UlpiPhy(int seed)
    : card_hz(HIGH_SPEED_CLOCK_KHZ * 1e3),
      design_(std::make_unique<Simulated<Vhigh_speed>>(seed)),
      random_(seed),
      function_control_(kAfterReset) {
  // The PHY gives no clock until its reset has ended, and then holds the bus while it starts.
  design_->run_i = 0;
  design_->ulpi_clk_i = 0;
  for (int clock = 0; clock < 10; ++clock) {
    design_->clock();
  }
  require(design_->ulpi_reset_o != 0, "the PHY was not reset");
  design_->run_i = 1;
  for (int clock = 0; clock < 40; ++clock) {
    design_->clock();
  }
  require(design_->ulpi_reset_o == 0, "the PHY's reset waits for its clock");
  for (int clock = 0; clock < 40; ++clock) {
    tick(true, false, 0);
  }
  tick(false, false, 0);
  show(Line::J);
}

UlpiPhy::~UlpiPhy() = default;

bool UlpiPhy::pulls_up() const { return function_control_ == kFullSpeed; }
bool UlpiPhy::chirps() const { return function_control_ == kChirp && state_ == State::Transmit; }
bool UlpiPhy::at_high_speed() const { return function_control_ == kHighSpeed; }

UlpiPhy::Outputs UlpiPhy::tick(bool direction, bool next, std::uint8_t data) {
  design_->ulpi_dir_i = direction;
  design_->ulpi_nxt_i = next;
  design_->ulpi_data_i = data;
  design_->ulpi_clk_i = design_->clk_i = 0;
  design_->eval();
  require((design_->ulpi_drive_o != 0) != direction, "both ends drive the bus, or neither");
  const Outputs outputs = {design_->ulpi_data_o, design_->ulpi_stp_o != 0};
  design_->ulpi_clk_i = 1;
  design_->eval();
  for (card_phase_ += card_hz / kClockHz; card_phase_ >= 1; card_phase_ -= 1) {
    if (std::exchange(design_->clk_i, 0) != 0) {
      design_->eval();
    }
    design_->clk_i = 1;
    design_->eval();
  }
  ++clocks_;
  return outputs;
}

bool UlpiPhy::stuffs(std::uint8_t byte) {
  for (unsigned bit = 0; bit < 8; ++bit) {
    ones_ = (byte >> bit & 1U) != 0 ? ones_ + 1 : 0;
    stuffed_ += ones_ / 6;
    ones_ %= 6;
  }
  const bool whole = stuffed_ >= 8;
  stuffed_ %= 8;
  return whole;
}

void UlpiPhy::listen() {
  // A PHY may take the bus for a report while a command waits, and the command must then come
  // again.
  if (state_ == State::Command && interrupts_commands && random_() % 8 == 0) {
    ++commands_interrupted;
    tick(true, false, random_());
    report(false, line_);
    tick(false, false, random_());
    state_ = State::Idle;
    return;
  }
  const bool next = state_ != State::Idle && state_ != State::RegisterStop && pause_ == 0;
  pause_ = std::max(0, pause_ - 1);
  const auto [data, stop] = tick(false, next, design_->ulpi_data_o);
  require(stop == (state_ == State::RegisterStop) || state_ == State::Transmit,
          "STP is out of place");
  if (state_ == State::Idle && data != 0) {
    command_ = data;
    pause_ = static_cast<int>(random_() % 2);
    state_ = State::Command;
  } else if (state_ == State::Command) {
    require(data == command_, "a command changed before it was taken");
    if (next && (data & 0xf0U) == kTransmit) {
      require(data == kTransmit ? function_control_ == kChirp : answer_due_,
              "the device spoke out of turn");
      packet_ = {static_cast<std::uint8_t>((data & 0xfU) | ~unsigned{data} << 4U)};
      pause_ = kSyncClocks;
      state_ = State::Transmit;
    } else if (next) {
      require((data & 0xc0U) == kWriteRegister, "the command is not modelled");
      state_ = State::RegisterValue;
    }
  } else if (state_ == State::RegisterValue) {
    value_ = data;
    state_ = State::RegisterStop;
  } else if (state_ == State::RegisterStop) {
    function_control_ =
        command_ == (kWriteRegister | kFunctionControl) ? value_ : function_control_;
    state_ = State::Idle;
  } else if (state_ == State::Transmit && stop) {
    require(data == 0 || command_ == kTransmit, "a packet was ended with an error");
    state_ = State::Idle;
  } else if (state_ == State::Transmit && next && command_ != kTransmit) {
    packet_.push_back(data);
    pause_ = stuffs(data) ? 1 : 0;
  }
}

void UlpiPhy::idle(int clocks) {
  for (; clocks > 0; --clocks) {
    listen();
  }
}

void UlpiPhy::take_bus(bool next) {
  while (state_ != State::Idle) {
    listen();
  }
  tick(true, next, random_());
}

void UlpiPhy::report(bool receiving, Line line) {
  constexpr unsigned kPowered = 0x0c;
  line_ = line;
  tick(true, false, kPowered | (receiving ? 0x10U : 0U) | static_cast<unsigned>(line));
}

void UlpiPhy::show(Line line) {
  take_bus(false);
  report(false, line);
  tick(false, false, random_());
}

void UlpiPhy::send(std::span<const std::uint8_t> packet) {
  take_bus(true);
  for (int clock = 1; clock < kSyncClocks; ++clock) {
    report(true, Line::J);
  }
  for (const std::uint8_t byte : packet) {
    tick(true, true, byte);
    if (stuffs(byte)) {
      report(true, Line::J);
    }
  }
  report(false, Line::Se0);
  tick(false, false, random_());
}

std::optional<Bytes> UlpiPhy::receive() {
  answer_due_ = true;
  int waited = 0;
  for (; state_ == State::Idle && waited < kHostPatience; ++waited) {
    listen();
  }
  const bool answers = state_ != State::Idle;
  require(!answers || waited <= kLongestDecision, "the device answered late");
  for (; answers && state_ != State::Transmit; ++waited) {
    require(waited < kHostPatience, "an interrupted command did not come again");
    listen();
  }
  while (state_ != State::Idle) {
    listen();
  }
  answer_due_ = false;
  if (!answers) {
    return std::nullopt;
  }
  idle(pause_ + kEndClocks);
  show(Line::Se0);
  return std::exchange(packet_, {});
}

}  // namespace quadrille::testing
