#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "quadrille/timing.hpp"

namespace quadrille {

using Bytes = std::vector<std::uint8_t>;

/// A serial port, on which bytes may be lost, changed or repeated. Calls may throw CardError.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// Queues bytes, without waiting.
  virtual void write(std::span<const std::uint8_t> bytes) = 0;
  /// Appends what has arrived, waiting about a millisecond at most.
  virtual void read(Bytes& bytes) = 0;
  /// The same without waiting.
  virtual void read_arrived(Bytes& bytes) { read(bytes); }
  /// The time by which timeouts are judged. A simulated port gives simulated time.
  [[nodiscard]] virtual Seconds now() const = 0;
  [[nodiscard]] virtual std::optional<LinkPace> pace() const { return std::nullopt; }
};

}  // namespace quadrille
