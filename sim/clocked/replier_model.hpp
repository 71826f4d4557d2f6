// qd_importer, qd_deepen_replier and qd_exports, clock by clock.
#pragma once

#include <deque>

#include "clocked/ports.hpp"
#include "protocol/codec.hpp"
#include "quadrille/deepen.hpp"

namespace quadrille::clocked {

class ImporterModel {
 public:
  struct Wish {
    wire::Word tag = 0;
    wire::WishWord word;
  };

  [[nodiscard]] bool idle() const { return words_.empty(); }
  [[nodiscard]] std::optional<Wish> wish() const;
  [[nodiscard]] std::optional<TableEntry> offer() const;
  /// From this clock on, no further pass is offered the entry.
  [[nodiscard]] bool withdraws() const { return waited_ == kOfferClocks; }
  [[nodiscard]] bool gives_up() const { return waited_ == kWaitClocks - 1; }
  /// `taken` is of the wish or the offer.
  void clock(const Inputs& inputs, bool taken, Outputs& outputs);

 private:
  static constexpr int kOfferClocks = 224;
  static constexpr int kWaitClocks = 256;

  [[nodiscard]] bool waits() const;

  wire::Packet words_;
  int waited_ = 0;
  bool past_wish_ = false;
  bool last_ = false;
};

class ReplierModel {
 public:
  /// The context in the rank stage.
  struct Passing {
    int index = 0;
    const Report* report = nullptr;
    bool has_news = false;                     ///< and is in a shared job of this age
    std::optional<wire::ReplyHeader> ended{};  ///< it waits to reply
    std::uint32_t nodes = 0;
  };
  /// What earlier passes and requests bring in this clock.
  struct Arrivals {
    bool new_age = false;
    bool node = false;
    std::optional<TableEntry> stored;
    std::optional<wire::ReplyHeader> answer;
    std::optional<ImporterModel::Wish> wish;
  };
  struct Taken {
    bool news = false;
    bool ending = false;
    bool answer = false;
    bool wish = false;
  };

  [[nodiscard]] bool idle() const { return state_ == State::Free; }
  Taken clock(const Inputs& inputs, const Passing& passing, const Arrivals& arrivals,
              Outputs& outputs);

 private:
  enum class State { Free, Gathering, Copying, Tallying, Sending };

  Taken begin(const Passing& passing, const Arrivals& arrivals);
  bool examine(const Passing& passing);
  void tally();
  void send(const Inputs& inputs, Outputs& outputs);

  State state_ = State::Free;
  wire::ReplyHeader header_;
  wire::WishWord wish_;
  wire::Packet payload_;
  int turn_ = 0;
  int turns_ = 0;
  int reports_ = 0;
  int copied_ = 0;
  int sent_ = 0;
  int entries_ = 0;  ///< in this reply

  std::deque<TableEntry> exports_;
  bool stale_ = false;
  wire::Word nodes_ = 0;
  wire::Word offered_ = 0;
};

}  // namespace quadrille::clocked
