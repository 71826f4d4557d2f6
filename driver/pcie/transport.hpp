#pragma once

#include <deque>
#include <memory>

#include "protocol/request_log.hpp"
#include "protocol/transport.hpp"

namespace quadrille::pcie {

/// With a ring. The model of the link reads the same figures.
inline constexpr LinkPace kPace = {Seconds(3e-6), 60e6};

/// Host memory that the card may write: 2^bits words, then their count.
struct Ring {
  volatile wire::Word* words;
  std::uint64_t address;  ///< as the card sees it
  int bits;
};

/// A card's BAR0. Offsets are in bytes, and aligned to what is read or written there.
class Bar {
 public:
  Bar() = default;
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  virtual ~Bar() = default;

  virtual wire::Word read(int offset) = 0;
  virtual std::uint64_t read_pair(int offset) = 0;
  virtual void write(int offset, wire::Word word) = 0;
  virtual void write_pair(int offset, std::uint64_t words) = 0;
  /// Turns bus mastering on, unless this card has no safe way to reach memory. Throws CardError.
  virtual std::optional<Ring> open_ring() = 0;

  /// Called while the host only waits. A simulated card lets its time pass.
  virtual void relax() {}
  [[nodiscard]] virtual Seconds now() const = 0;
};

/// Packets through BAR0, with replies from the ring if there is one. After a card reset or a
/// dropped write, it starts the card afresh and repeats the requests that have no reply.
class BarTransport final : public Transport {
 public:
  /// Writes nothing to a device that is no Quadrille card, but throws CardError.
  explicit BarTransport(std::shared_ptr<Bar> bar, double timeout_scale = 1);
  ~BarTransport() override;

  void send(wire::PacketView request) override;
  void poll(std::vector<wire::Packet>& replies) override;
  void exchange(std::vector<wire::Packet>& replies) override;
  [[nodiscard]] std::optional<LinkPace> pace() const override;
  [[nodiscard]] std::optional<Seconds> answer_time() const override { return patience_; }

 private:
  wire::Word read_register(int offset);
  void start();
  bool try_start();
  void write_requests();
  void read_replies();
  void read_window(wire::Word words);
  void check_health();
  void endure_silence();

  std::shared_ptr<Bar> bar_;
  Seconds patience_;
  std::optional<Ring> ring_;
  RequestLog log_;
  std::deque<wire::Word> unsent_;
  Seconds last_heard_{};

  /// Starts again with the card.
  struct Progress {
    wire::Word sent = 0;
    wire::Word credit = 0;
    wire::Word consumed = 0;
    wire::Word unreported = 0;  ///< of the words consumed
    int silences = 0;           ///< in a row
  };
  Progress progress_;
};

}  // namespace quadrille::pcie
