#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cmath>
#include <cstring>
#include <deque>
#include <systemc>
#include <tlm>
#include <utility>

#include "link/byte_stream.hpp"
#include "protocol/codec.hpp"

namespace quadrille::timed {

/// Picoseconds, which is SystemC's default resolution.
using Time = std::uint64_t;

inline Time to_time(Seconds seconds) { return std::llround(seconds.count() * 1e12); }
inline Seconds to_seconds(Time time) { return Seconds(static_cast<double>(time) * 1e-12); }
inline Time kernel_time() { return sc_core::sc_time_stamp().value(); }
/// The first multiple of `period` from `time` on. A period of 0 has one at every moment.
inline Time next_multiple(Time time, Time period) {
  return period == 0 ? time : (time + period - 1) / period * period;
}

inline Bytes bytes_of(wire::PacketView words) {
  Bytes bytes(words.size_bytes());
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return bytes;
}

/// Cuts a stream of bytes into requests or replies, by the length in each header.
class PacketCutter {
 public:
  template <typename Take>
  void push(std::span<const std::uint8_t> bytes, Take take) {
    pending_.insert(pending_.end(), bytes.begin(), bytes.end());
    std::span<const std::uint8_t> rest = pending_;
    for (wire::Word header = 0; rest.size() >= sizeof header;) {
      std::memcpy(&header, rest.data(), sizeof header);
      const std::size_t words = 1 + wire::RequestHeader::unpack(header).length;
      if (rest.size() < words * sizeof header) {
        break;
      }
      wire::Packet packet(words);
      std::memcpy(packet.data(), rest.data(), words * sizeof header);
      rest = rest.subspan(words * sizeof header);
      take(std::move(packet));
    }
    pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
  }

 private:
  Bytes pending_;
};

/// One step of the way between host and core. Bytes come in and go on as TLM writes, whose delay
/// says when they arrive. Stages have no threads, so the kernel can run under any stack.
class Stage : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Stage);

  explicit Stage(const sc_core::sc_module_name& name) : sc_module(name) {
    in_.register_b_transport(this, &Stage::accept);
    SC_METHOD(deliver);
    sensitive << arrival_;
    dont_initialize();
    SC_METHOD(ring);
    sensitive << alarm_;
    dont_initialize();
  }

  void feed(Stage& next) { out_.bind(next.in_); }

 protected:
  virtual void receive(Bytes bytes) = 0;
  virtual void wake() {}

  /// Times must not fall from one call to the next.
  void pass_on(std::span<const std::uint8_t> bytes, Time at) {
    tlm::tlm_generic_payload write;
    write.set_write();
    // TLM has no pointer to constant data, but a target does not change what is written.
    write.set_data_ptr(const_cast<std::uint8_t*>(bytes.data()));  // NOLINT(*-const-cast)
    write.set_data_length(bytes.size());
    write.set_streaming_width(bytes.size());
    sc_core::sc_time delay = until(at);
    out_->b_transport(write, delay);
  }

  /// Of several times asked for, only the earliest counts.
  void wake_at(Time time) { alarm_.notify(until(time)); }

 private:
  static sc_core::sc_time until(Time time) {
    return sc_core::sc_time::from_value(time - std::min(time, kernel_time()));
  }

  void accept(tlm::tlm_generic_payload& write, sc_core::sc_time& delay) {
    const std::span bytes(write.get_data_ptr(), write.get_data_length());
    arriving_.emplace_back(kernel_time() + delay.value(), Bytes(bytes.begin(), bytes.end()));
    arrival_.notify(delay);
    write.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void deliver() {
    for (; !arriving_.empty() && arriving_.front().first <= kernel_time(); arriving_.pop_front()) {
      receive(std::move(arriving_.front().second));
    }
    if (!arriving_.empty()) {
      arrival_.notify(until(arriving_.front().first));
    }
  }

  void ring() { wake(); }

  tlm_utils::simple_target_socket<Stage> in_{"in"};
  tlm_utils::simple_initiator_socket<Stage> out_{"out"};
  std::deque<std::pair<Time, Bytes>> arriving_;
  sc_core::sc_event arrival_;
  sc_core::sc_event alarm_;
};

}  // namespace quadrille::timed
