#pragma once

#include <memory>
#include <vector>

#include "quadrille/card.hpp"

namespace quadrille {

/// Several cards behind one queue. A job goes to the card with the fewest jobs for its contexts.
/// A search sends its own to `cards_behind`. If one card fails, all have.
class CardPool final : public Card {
 public:
  /// There must be at least one.
  explicit CardPool(std::vector<std::shared_ptr<Card>> cards);

  /// The first card's, with the lanes of all and the capabilities that they share.
  [[nodiscard]] const Identity& identity() const override { return identity_; }
  using Card::submit;
  void submit(GenerateJob& job) override { assign(job); }
  void submit(PerftJob& job) override { assign(job); }
  void submit(IdentifyJob& job) override { job = {{.done = true}, identity_}; }
  void abort(Job& job) override { end_early(job, &Card::abort); }
  void abandon(Job& job) override { end_early(job, &Card::abandon); }
  void poll() override;
  void exchange() override;
  [[nodiscard]] std::optional<Seconds> answer_time() const override;
  [[nodiscard]] std::optional<std::uint64_t> cycles() const override;
  /// The slowest card's: each link has its own jobs to carry.
  [[nodiscard]] std::optional<LinkPace> pace() const override;
  [[nodiscard]] ModelledTime* modelled_time() const override {
    return members_.front().card->modelled_time();
  }

  friend std::vector<Card*> cards_behind(Card& card);

 private:
  struct Member {
    std::shared_ptr<Card> card;
    std::vector<Job*> jobs{};
  };

  template <typename SomeJob>
  void assign(SomeJob& job);
  void end_early(Job& job, void (Card::*end)(Job&));
  /// Runs `action`, and then forgets the jobs that are done.
  template <typename Action>
  void guarded(Action action);
  void abandon_all();

  std::vector<Member> members_;
  Identity identity_;
  std::size_t turn_ = 0;
  bool failed_ = false;
};

/// Those in a pool, or else the card itself. For jobs that must go to one card and no other.
std::vector<Card*> cards_behind(Card& card);

}  // namespace quadrille
