#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "eval/weight_set.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

inline constexpr std::string_view kLostNetworkWarning =
    "the card has lost its network, as it does in a reset, and is being loaded again";
inline constexpr std::string_view kUnkeptNetworkError =
    "the card does not keep the network that it is sent";

/// What an engine believes of the cards that deepen, from one search to the next. A wrong belief
/// costs only time, since a card refuses a job whose network it lacks.
class CardLedger {
 public:
  struct Record {
    int parts_held = 0;   ///< of the network
    bool stale = false;   ///< its table and histories are of an earlier game
    int entry_depth = 0;  ///< the least that its link could carry; 0 until that is known
    int loads = 0;        ///< by `load`
    int age = 0;          ///< of its last search
  };

  explicit CardLedger(WeightSet weights) : weights_(std::move(weights)) {}

  Record& of(const Card& card) { return records_[&card]; }
  /// Every part, in order.
  const std::vector<NetworkJob>& network();

  /// Sends each card what it lacks, and waits. Throws CardError.
  void load(std::span<Card* const> cards);
  void new_game();
  void forget_cards() { records_.clear(); }

 private:
  WeightSet weights_;
  std::vector<NetworkJob> network_;  ///< made when it is first needed
  std::map<const Card*, Record> records_;
};

}  // namespace quadrille
