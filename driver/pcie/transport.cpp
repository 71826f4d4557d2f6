#include "pcie/transport.hpp"

#include <algorithm>
#include <atomic>

#include "quadrille/error.hpp"

namespace quadrille::pcie {
namespace {

using namespace wire::pcie;
using wire::Word;

constexpr Word kAllOnes = ~Word{0};
constexpr Word kCountMask = (Word{1} << kCountBits) - 1;
constexpr Seconds kPatience{0.04};
/// A poll waits no longer, and after this much silence the host asks whether all is well.
constexpr Seconds kSilence{1e-3};

constexpr int place_in(int window, Word index) {
  return window + static_cast<int>(index % kBufferWords * sizeof(Word));
}

}  // namespace

BarTransport::BarTransport(std::shared_ptr<Bar> bar, double timeout_scale)
    : bar_(std::move(bar)), patience_(std::max(kSilence, kPatience * timeout_scale)) {
  if (read_register(kMagicRegister) != wire::kMagic) {
    throw CardError(
        "the device has a card's ids, but it runs another design: load the card's bitstream");
  }
  wire::require_version(
      static_cast<int>(wire::VersionWord::unpack(read_register(kVersionRegister)).protocol));
  // The last program may have left it writing to a ring that is gone.
  bar_->write(kControlRegister, 0);
  read_register(kStatusRegister);
  ring_ = bar_->open_ring();
  start();
}

BarTransport::~BarTransport() {
  // The read's completion follows the card's last write to the ring.
  bar_->write(kControlRegister, 0);
  bar_->read(kStatusRegister);
}

std::optional<LinkPace> BarTransport::pace() const {
  // Each read holds the host up for a round trip, so it should ask seldom, and send longer jobs.
  return ring_ ? kPace : LinkPace{20 * kPace.round_trip, kPace.bytes_a_second / 30};
}

Word BarTransport::read_register(int offset) {
  const Word word = bar_->read(offset);
  if (word == kAllOnes) {
    throw CardError(
        "the card is gone from the bus, since its registers read as all ones: after loading a "
        "bitstream, remove the device and rescan the bus, or reboot");
  }
  return word;
}

void BarTransport::start() {
  const Seconds deadline = bar_->now() + patience_;
  // The last try begins after the deadline, so that a host that was held up does not blame the
  // card.
  for (bool last = false; !try_start(); last = bar_->now() > deadline) {
    if (last) {
      throw CardError("the card's core does not start: check that it has a clock");
    }
  }
  progress_ = {};
  last_heard_ = bar_->now();
}

/// Any write may be dropped, so each is read back before the next relies on it.
bool BarTransport::try_start() {
  const auto set = [this](int offset, Word value) {
    bar_->write(offset, value);
    return read_register(offset) == value;
  };
  const Word flags = kRunFlag | (ring_ ? kRingFlag : 0);
  if (!set(kControlRegister, 0)) {
    return false;
  }
  if (ring_) {
    ring_->words[std::size_t{1} << ring_->bits] = 0;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (!set(kRingLowRegister, static_cast<Word>(ring_->address)) ||
        !set(kRingHighRegister, ring_->address >> 32U) || !set(kRingBitsRegister, ring_->bits)) {
      return false;
    }
  }
  bar_->write(kControlRegister, flags);
  constexpr int kLooks = 20;
  for (int look = 0; look < kLooks; ++look) {
    if ((read_register(kStatusRegister) & flags) == flags) {
      return true;
    }
  }
  return false;
}

void BarTransport::send(wire::PacketView request) {
  log_.add(request);
  unsent_.insert(unsent_.end(), request.begin(), request.end());
}

void BarTransport::poll(std::vector<wire::Packet>& replies) {
  const std::size_t before = replies.size();
  const Seconds deadline = bar_->now() + kSilence;
  for (exchange(replies); replies.size() == before && bar_->now() < deadline; exchange(replies)) {
    bar_->relax();
  }
}

void BarTransport::exchange(std::vector<wire::Packet>& replies) {
  write_requests();
  read_replies();
  log_.take_replies(replies);
  if (bar_->now() - last_heard_ >= kSilence) {
    check_health();
  }
}

void BarTransport::write_requests() {
  if (progress_.credit < unsent_.size()) {
    progress_.credit = read_register(kCreditRegister);
  }
  while (const auto words =
             std::min<std::size_t>({unsent_.size(), progress_.credit, 2 - progress_.sent % 2})) {
    const int place = place_in(kJobWindow, progress_.sent);
    if (words == 2) {
      bar_->write_pair(place, unsent_[0] | std::uint64_t{unsent_[1]} << 32U);
    } else {
      bar_->write(place, unsent_[0]);
    }
    unsent_.erase(unsent_.begin(), unsent_.begin() + static_cast<std::ptrdiff_t>(words));
    progress_.sent += words;
    progress_.credit -= words;
  }
}

void BarTransport::read_replies() {
  const Word size = ring_ ? Word{1} << ring_->bits : kBufferWords;
  const Word count = ring_ ? ring_->words[size] : read_register(kRepliedRegister);
  const Word words = (count - progress_.consumed) & kCountMask;
  if (words == 0) {
    return;
  }
  wire::Packet& arriving = log_.arriving();
  const std::size_t before = arriving.size();
  if (words <= size && ring_) {
    std::atomic_thread_fence(std::memory_order_acquire);
    for (Word index = 0; index < words; ++index) {
      arriving.push_back(Word{ring_->words[(progress_.consumed + index) % size]});
    }
  } else if (words <= size) {
    read_window(words);
  }
  // A card that is reset counts from 0 again, and one that is gone reads as all ones.
  if (!ring_ && (read_register(kStatusRegister) & kRunFlag) == 0) {
    arriving.resize(before);
    check_health();
    return;
  }
  if (words > size) {
    throw CardError("the card counts more replies than it has room for");
  }
  progress_.consumed = count;
  progress_.silences = 0;
  progress_.unreported += words;
  if (progress_.unreported >= size / 4) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    bar_->write(kConsumedRegister, count);
    progress_.unreported = 0;
  }
  last_heard_ = bar_->now();
}

void BarTransport::read_window(Word words) {
  wire::Packet& arriving = log_.arriving();
  for (Word index = progress_.consumed, end = index + words; index < end;) {
    if (index % 2 == 0 && index + 1 < end) {
      const std::uint64_t pair = bar_->read_pair(place_in(kReplyWindow, index));
      arriving.insert(arriving.end(), {static_cast<Word>(pair), static_cast<Word>(pair >> 32U)});
      index += 2;
    } else {
      arriving.push_back(bar_->read(place_in(kReplyWindow, index++)));
    }
  }
}

void BarTransport::check_health() {
  const Word status = read_register(kStatusRegister);
  last_heard_ = bar_->now();
  if (ring_ && (status & kMasterFlag) == 0) {
    throw CardError(
        "the card's bus mastering was turned off, so it cannot reply: open the card again");
  }
  if ((status & (kRunFlag | kLostFlag)) != kRunFlag) {
    const wire::Packet requests = log_.restart("check its slot and its power supply");
    unsent_.assign(requests.begin(), requests.end());
    start();
  } else if (log_.awaits_reply()) {
    endure_silence();
  }
}

/// A long job is silent too, so ask the core for a sign of life. Silences are counted, not timed,
/// so that a host that was held up does not blame the card.
void BarTransport::endure_silence() {
  const double patiences = ++progress_.silences * kSilence / patience_;
  if (patiences >= 3) {
    throw CardError(
        ring_ && read_register(kCopiedRegister) != progress_.consumed
            ? "the card's writes do not reach memory: check its id_i, and the kernel's log for "
              "IOMMU faults"
            : "the card's core does not answer: check that it has a clock");
  }
  if (patiences >= 1 && !log_.probing()) {
    const wire::Packet probe = log_.probe();
    unsent_.insert(unsent_.end(), probe.begin(), probe.end());
  }
}

}  // namespace quadrille::pcie
