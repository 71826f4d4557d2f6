#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "quadrille/card.hpp"

namespace quadrille {

inline constexpr int kMostThreads = 256;

/// True for `timed:host` too. Neither has a link or a clock: jobs run on the host's own thread.
inline bool is_emulator(const Card& card) { return !card.pace() && !card.cycles(); }

/// The cards in use. Each is driven by a thread of its own.
class CardSet {
 public:
  explicit CardSet(std::unique_ptr<Card> card) { add(std::move(card)); }
  void add(std::unique_ptr<Card> card);

  /// The clocks and the modelled time count from here, as if the cards had just been opened.
  void restart_counts();

  [[nodiscard]] int size() const { return static_cast<int>(cards_.size()); }
  Card& operator[](int index) const { return *cards_[index]; }
  [[nodiscard]] const std::vector<std::shared_ptr<Card>>& all() const { return cards_; }

  [[nodiscard]] int lanes() const;
  [[nodiscard]] int contexts() const;
  /// Clocks since opening, on the busiest card; empty unless every card counts them.
  [[nodiscard]] std::optional<std::uint64_t> cycles() const;

  struct Modelled {
    Seconds time{};
    Seconds busy{};  ///< of the average context

    [[nodiscard]] double busy_share() const { return time > Seconds() ? busy / time : 0; }
  };
  /// Since opening; empty unless the cards are timed.
  [[nodiscard]] std::optional<Modelled> modelled() const;

 private:
  std::vector<std::shared_ptr<Card>> cards_;
  Modelled modelled_at_opening_;
  std::vector<std::uint64_t> cycles_at_opening_;
};

}  // namespace quadrille
