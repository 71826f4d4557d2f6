#pragma once

#include <deque>
#include <memory>
#include <variant>
#include <vector>

#include "protocol/transport.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

/// A Card at the far end of a Transport. It hands out tags, and holds back the jobs that would
/// fill the card's queue, so that an abort always gets through.
class WireCard final : public Card {
 public:
  /// Identifies the card, and throws CardError if it speaks another protocol.
  explicit WireCard(std::unique_ptr<Transport> transport);

  [[nodiscard]] const Identity& identity() const override { return identity_; }
  void submit(GenerateJob& job) override;
  void submit(PerftJob& job) override;
  void submit(IdentifyJob& job) override;
  void submit(DeepenJob& job) override;
  void submit(ExchangeJob& job) override;
  void submit(NetworkJob& job) override;
  void abort(Job& job) override;
  void abandon(Job& job) override;
  void poll() override { collect(&Transport::poll); }
  void exchange() override { collect(&Transport::exchange); }
  [[nodiscard]] std::optional<Seconds> answer_time() const override {
    return transport_->answer_time();
  }
  [[nodiscard]] std::optional<std::uint64_t> cycles() const override {
    return transport_->cycles();
  }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return transport_->pace(); }
  [[nodiscard]] ModelledTime* modelled_time() const override { return transport_->modelled_time(); }

 private:
  using AnyJob =
      std::variant<GenerateJob*, PerftJob*, IdentifyJob*, DeepenJob*, ExchangeJob*, NetworkJob*>;

  /// A tag stays taken until the card has replied, even if its job was abandoned.
  struct Slot {
    int words = 0;  ///< of the request; 0 if the tag is free
    bool weights = false;
    std::optional<AnyJob> job;
  };

  static Job* base_of(AnyJob job);
  std::vector<Slot>::iterator slot_of(const Job& job);
  void enqueue(AnyJob job);
  [[nodiscard]] bool has_room(int words) const;
  void send_backlog();
  void collect(void (Transport::*move_data)(std::vector<wire::Packet>&));
  void deliver(wire::PacketView reply);
  /// Runs `action`; if the card fails in it, refuses all further work.
  template <typename Action>
  void guarded(Action action);

  std::unique_ptr<Transport> transport_;
  Identity identity_;
  std::vector<Slot> in_flight_;  ///< by tag
  std::deque<int> free_tags_;
  int words_in_flight_ = 0;
  int weights_in_flight_ = 0;
  std::deque<AnyJob> backlog_;
  std::vector<wire::Packet> replies_;
  bool failed_ = false;
};

}  // namespace quadrille
