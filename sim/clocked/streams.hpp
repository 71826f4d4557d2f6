// The RTL's stream primitives, clock by clock. Each shows its outputs, and then takes a clock.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "clocked/ports.hpp"

namespace quadrille::clocked {

/// A stream's word, if it is valid.
using Offer = std::optional<Beat>;

/// qd_skid_buffer.
class SkidBuffer {
 public:
  [[nodiscard]] bool ready() const { return !spare_; }
  [[nodiscard]] Offer shown() const { return shown_; }

  void clock(Offer offer, bool taken) {
    if (!shown_ || taken) {
      shown_ = spare_ ? spare_ : offer;
      spare_.reset();
    } else if (!spare_) {
      spare_ = offer;
    }
  }

 private:
  Offer shown_;
  Offer spare_;
};

/// qd_fifo.
class PacketFifo {
 public:
  explicit PacketFifo(std::size_t words) : capacity_(words) {}

  [[nodiscard]] bool ready() const { return words_.size() < capacity_; }
  [[nodiscard]] Offer shown() const { return shown_; }
  [[nodiscard]] bool empty() const { return !shown_ && words_.empty(); }

  /// The reader's side, which comes first in a clock.
  void clock(bool taken) {
    if (!shown_ || taken) {
      shown_.reset();
      if (committed_ > 0) {
        shown_ = words_.front();
        words_.pop_front();
        --committed_;
      }
    }
  }
  void write(Beat beat) { words_.push_back(beat); }
  void commit() { committed_ = words_.size(); }
  void discard() { words_.resize(committed_); }

 private:
  std::size_t capacity_;
  std::deque<Beat> words_;
  std::size_t committed_ = 0;
  Offer shown_;
};

/// qd_reply_arbiter, for two sources.
class ReplyArbiter {
 public:
  using Offers = std::array<Offer, 2>;

  [[nodiscard]] bool grants(int source) const { return granted_ == source; }
  [[nodiscard]] Offer choose(const Offers& offers) const { return offers[granted_]; }

  void clock(const Offers& offers, bool ready) {
    if (const Offer chosen = choose(offers)) {
      locked_ = !ready || !chosen->last;
    }
    if (!locked_ && offers[1 - granted_]) {
      granted_ = 1 - granted_;
    }
  }

 private:
  int granted_ = 0;
  bool locked_ = false;
};

}  // namespace quadrille::clocked
