#include "link/faulty_cable.hpp"

#include <utility>

#include "quadrille/error.hpp"
#include "quadrille/wire_format.hpp"

namespace quadrille::testing {
namespace {

constexpr int kClocksPerRead = 32;
constexpr std::size_t kLongestRepeat = 200;

}  // namespace

void FaultyCable::mend() {
  for (Line& line : lines_) {
    line.planned.clear();
  }
  // A board that takes its power from the cable comes back reset; another keeps its state.
  if (broken() && random_() % 2 == 0) {
    device_.reset();
  }
  unplugged_ = silent_ = false;
}

void FaultyCable::write(std::span<const std::uint8_t> bytes) {
  if (unplugged_) {
    throw CardError("unplugged");
  }
  carry(lines_[ToCard], bytes);
}

void FaultyCable::read(Bytes& bytes) {
  if (now() > deadline_) {
    throw Hang();
  }
  if (unplugged_) {
    throw CardError("unplugged");
  }
  if (silent_) {
    time_unpowered_ += longest_stall_ / 10;
    return;
  }
  const Bytes arriving = release(lines_[ToCard]);
  device_.to_card.insert(device_.to_card.end(), arriving.begin(), arriving.end());
  device_.run(kClocksPerRead);
  carry(lines_[ToHost], std::exchange(device_.from_card, {}));
  const Bytes returning = release(lines_[ToHost]);
  bytes.insert(bytes.end(), returning.begin(), returning.end());
}

Bytes FaultyCable::release(Line& line) const {
  return now() < line.held_until ? Bytes{} : std::exchange(line.held, {});
}

void FaultyCable::carry(Line& line, std::span<const std::uint8_t> bytes) {
  for (std::uint8_t byte : bytes) {
    while (!broken() && !line.planned.empty() && line.planned.begin()->first <= line.passed) {
      strike(line.planned.extract(line.planned.begin()).mapped(), line, byte);
    }
    ++line.passed;
    if (line.dropping > 0) {
      --line.dropping;
    } else if (!broken()) {
      line.held.push_back(byte);
      line.recent.push_back(byte);
    }
  }
  if (line.recent.size() > kLongestRepeat) {
    line.recent.erase(line.recent.begin(), line.recent.end() - kLongestRepeat);
  }
}

void FaultyCable::strike(Fault fault, Line& line, std::uint8_t& byte) {
  ++struck_[fault];
  switch (fault) {
    case Fault::Drop: line.dropping = burst(60); break;
    case Fault::Flip: byte ^= burst(255) == 1 ? 1U << random_() % 8 : 1 + random_() % 255; break;
    case Fault::Repeat: {
      const auto size = std::min<std::ptrdiff_t>(burst(kLongestRepeat), std::ssize(line.recent));
      line.held.insert(line.held.end(), line.recent.end() - size, line.recent.end());
      break;
    }
    case Fault::Insert:
      for (int left = burst(40); left > 0; --left) {
        const std::array<std::uint64_t, 4> choices = {wire::kFrameFlag, wire::kFrameEscape,
                                                      random_(), random_()};
        line.held.push_back(static_cast<std::uint8_t>(choices[random_() % choices.size()]));
      }
      break;
    case Fault::Stall:
      line.held_until = now() + longest_stall_ * static_cast<double>(random_() % 100) / 100;
      break;
    case Fault::Reset: device_.reset(); break;
    case Fault::Unplug: unplugged_ = true; break;
    case Fault::Silence: silent_ = true; break;
  }
}

}  // namespace quadrille::testing
