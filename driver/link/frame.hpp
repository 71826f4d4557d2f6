// The serial link's frames, as bytes.
#pragma once

#include <optional>

#include "link/byte_stream.hpp"
#include "protocol/codec.hpp"

namespace quadrille::wire {

struct Frame {
  ControlWord control;
  PlaceWord place;
  Packet payload{};

  [[nodiscard]] FrameKind kind() const { return static_cast<FrameKind>(control.kind); }
};

void append_frame(Bytes& bytes, const Frame& frame);

/// Appends the bytes that make a card take up the rate at which they are sent.
void append_knock(Bytes& bytes);

class Deframer {
 public:
  /// Returns the frame that this byte ends, if it is whole.
  std::optional<Frame> push(std::uint8_t byte);
  /// Frames that have ended spoilt.
  [[nodiscard]] std::uint64_t spoilt() const { return spoilt_; }

 private:
  Bytes content_;
  bool escaped_ = false;
  std::uint64_t spoilt_ = 0;
};

}  // namespace quadrille::wire
