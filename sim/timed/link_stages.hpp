// The stages between the host and a card's core.
#pragma once

#include "link/frame.hpp"
#include "timed/links.hpp"
#include "timed/stage.hpp"
#include "usb/ftdi.hpp"

namespace quadrille::timed {

/// A wire that carries one thing at a time.
class Carrier {
 public:
  explicit Carrier(double bytes_a_second) : byte_time_(to_time(Seconds(1 / bytes_a_second))) {}

  /// When bytes that are ready at `ready` have crossed.
  Time carry(std::size_t bytes, Time ready) {
    return free_ = std::max(free_, ready) + bytes * byte_time_;
  }
  [[nodiscard]] Time free() const { return free_; }

 private:
  Time byte_time_;
  Time free_ = 0;
};

/// From the host. A write waits for the bus's next frame, and crosses a packet at a time.
class BusOut final : public Stage {
 public:
  BusOut(const sc_core::sc_module_name& name, const Link& link)
      : Stage(name), link_(link), bus_(link.bus_rate) {}

 private:
  void receive(Bytes bytes) override {
    // Less than a request is of no use to the card, so tiny packets are timed together.
    const std::size_t step = std::max(link_.packet_bytes, 64);
    const Time start = next_multiple(kernel_time(), to_time(link_.bus_frame));
    for (std::span<const std::uint8_t> rest = bytes; !rest.empty();) {
      const auto packet = rest.first(std::min(rest.size(), step));
      pass_on(packet, bus_.carry(packet.size(), start) + to_time(link_.bus_latency));
      rest = rest.subspan(packet.size());
    }
  }

  Link link_;
  Carrier bus_;
};

/// To the host, which hears of a finished read when the bus's frame ends.
class BusIn final : public Stage {
 public:
  BusIn(const sc_core::sc_module_name& name, const Link& link)
      : Stage(name), link_(link), bus_(link.bus_rate) {}

 private:
  void receive(Bytes bytes) override {
    const Time crossed = bus_.carry(bytes.size(), kernel_time()) + to_time(link_.bus_latency);
    pass_on(bytes, next_multiple(crossed, to_time(link_.bus_frame)));
  }

  Link link_;
  Carrier bus_;
};

/// An FTDI chip's transmit buffer and the wire from it. A full buffer holds the bus back, but it
/// holds more than a bus frame of wire time, so that never leaves the wire idle.
class ChipToCard final : public Stage {
 public:
  ChipToCard(const sc_core::sc_module_name& name, const Link& link)
      : Stage(name), wire_(ftdi::pace_at(link.baud).bytes_a_second) {}

 private:
  /// The card acts only at a flag, so the bytes up to one are timed together.
  void receive(Bytes bytes) override {
    for (auto first = bytes.begin(); first != bytes.end();) {
      auto last = std::find(first + 1, bytes.end(), wire::kFrameFlag);
      last += last != bytes.end() ? 1 : 0;
      pass_on({first, last}, wire_.carry(last - first, kernel_time()));
      first = last;
    }
  }

  Carrier wire_;
};

/// An FTDI chip's receive buffer, and the driver's reads from it. A packet leaves when it is full
/// or the latency timer runs out, which starts the timer again.
class ChipToHost final : public Stage {
 public:
  ChipToHost(const sc_core::sc_module_name& name, const Link& link)
      : Stage(name), packet_bytes_(link.packet_bytes - ftdi::kStatusBytes) {}

 private:
  static constexpr Time kLatency = ftdi::kLatencyMilliseconds * Time{1'000'000'000};

  void receive(Bytes bytes) override {
    if (read_.empty()) {
      // Meanwhile the timer has sent packets with nothing in them.
      timer_ends_ += next_multiple(kernel_time() - std::min(timer_ends_, kernel_time()), kLatency);
    }
    for (const std::uint8_t byte : bytes) {
      read_.push_back(byte);
      if (read_.size() % packet_bytes_ == 0) {
        timer_ends_ = kernel_time() + kLatency;
      }
      if (read_.size() == packet_bytes_ * ftdi::kPacketsPerRead) {
        pass_on(std::exchange(read_, {}), kernel_time());
      }
    }
    wake_at(timer_ends_);
  }

  void wake() override {
    if (!read_.empty() && kernel_time() < timer_ends_) {
      wake_at(timer_ends_);
    } else if (!read_.empty()) {
      pass_on(std::exchange(read_, {}), kernel_time());
      timer_ends_ += kLatency;
    }
  }

  std::size_t packet_bytes_;
  Bytes read_;
  Time timer_ends_ = 0;
};

/// qd_transfer_ender, which gathers the frames that end within the gap after a transfer.
class TransferEnder final : public Stage {
 public:
  using Stage::Stage;

 private:
  static constexpr Time kGap = wire::usb::kTransferGapUs * Time{1'000'000};

  void receive(Bytes bytes) override {
    gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
    wake();
  }

  void wake() override {
    if (kernel_time() < gap_ends_) {
      wake_at(gap_ends_);
    } else if (!gathered_.empty()) {
      pass_on(std::exchange(gathered_, {}), kernel_time());
      gap_ends_ = kernel_time() + kGap;
    }
  }

  Bytes gathered_;
  Time gap_ends_ = 0;
};

/// The outgoing half of qd_link and the wire from it, which here loses nothing.
class FrameSender final : public Stage {
 public:
  FrameSender(const sc_core::sc_module_name& name, double bytes_a_second, wire::Word credit)
      : Stage(name), wire_(bytes_a_second), credit_(credit) {}

  /// The receiver has had this frame, and `received` words in all.
  void heard(const wire::Frame& frame, std::uint16_t received) {
    connection_ = frame.control.connection;
    closed_ = frame.kind() == wire::FrameKind::Close;
    received_ = received;
    acked_ = frame.place.ack;
    owes_answer_ = owes_answer_ || frame.kind() != wire::FrameKind::Ack;
    wake();
  }

 private:
  void receive(Bytes bytes) override {
    cutter_.push(bytes, [this](const wire::Packet& reply) {
      unsent_.insert(unsent_.end(), reply.begin(), reply.end());
    });
    wake();
  }

  void wake() override {
    const int room = wire::kWindowWords - static_cast<std::uint16_t>(sent_ - acked_);
    const int words =
        closed_ ? 0 : std::min({static_cast<int>(unsent_.size()), room, wire::kMaxFrameWords});
    if (words == 0 && !owes_answer_) {
      return;
    }
    if (kernel_time() >= wire_.free()) {
      send(words);
    }
    wake_at(wire_.free());
  }

  void send(int words) {
    const auto kind = closed_ ? wire::FrameKind::Closed : wire::FrameKind::Data;
    Bytes bytes;
    wire::append_frame(bytes,
                       {.control = {static_cast<wire::Word>(kind), credit_, connection_},
                        .place = {closed_ ? wire::Word{wire::kProtocolVersion} : sent_, received_},
                        .payload = {unsent_.begin(), unsent_.begin() + words}});
    unsent_.erase(unsent_.begin(), unsent_.begin() + words);
    sent_ += words;
    owes_answer_ = false;
    pass_on(bytes, wire_.carry(bytes.size(), kernel_time()));
  }

  Carrier wire_;
  wire::Word credit_;
  PacketCutter cutter_;
  std::deque<wire::Word> unsent_;
  wire::Word connection_ = 0;
  std::uint16_t sent_ = 0;
  std::uint16_t acked_ = 0;
  std::uint16_t received_ = 0;
  bool closed_ = true;
  bool owes_answer_ = false;
};

/// The incoming half of qd_link, for one connection. The core gets a frame's words at its end.
class FrameReceiver final : public Stage {
 public:
  FrameReceiver(const sc_core::sc_module_name& name, FrameSender& sender)
      : Stage(name), sender_(sender) {}

 private:
  void receive(Bytes bytes) override {
    for (const std::uint8_t byte : bytes) {
      if (const auto frame = deframer_.push(byte)) {
        const auto known = static_cast<std::uint16_t>(received_ - frame->place.offset);
        if (known < frame->payload.size()) {
          pass_on(bytes_of(std::span(frame->payload).subspan(known)), kernel_time());
          received_ += frame->payload.size() - known;
        }
        sender_.heard(*frame, received_);
      }
    }
  }

  FrameSender& sender_;
  wire::Deframer deframer_;
  std::uint16_t received_ = 0;
};

}  // namespace quadrille::timed
