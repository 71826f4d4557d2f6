#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/codec.hpp"
#include "quadrille/timing.hpp"

namespace quadrille {

/// Carries packets to and from a card, whole and in order. Calls may throw CardError.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Queues a request of at least one word, without waiting.
  virtual void send(wire::PacketView request) = 0;

  /// Moves data for a few milliseconds at most, and appends the replies that have arrived.
  virtual void poll(std::vector<wire::Packet>& replies) = 0;

  /// The same without waiting for the link.
  virtual void exchange(std::vector<wire::Packet>& replies) { poll(replies); }

  /// As the card's functions of these names.
  [[nodiscard]] virtual std::optional<Seconds> answer_time() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<LinkPace> pace() const { return std::nullopt; }
  [[nodiscard]] virtual ModelledTime* modelled_time() const { return nullptr; }

  /// Clocks simulated so far, if the card is simulated clock by clock.
  [[nodiscard]] virtual std::optional<std::uint64_t> cycles() const { return std::nullopt; }
};

}  // namespace quadrille
