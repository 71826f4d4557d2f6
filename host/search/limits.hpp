#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "quadrille/move.hpp"
#include "search/score.hpp"

namespace quadrille {

using Milliseconds = std::chrono::milliseconds;
using Seconds = std::chrono::duration<double>;

struct ChessClock {
  Milliseconds left{};
  Milliseconds increment{};
  int moves_to_go = 0;  ///< 0 if the time is for the rest of the game
};

/// A search ends at whichever limit comes first.
struct Limits {
  int depth = kMaxDepth;
  std::optional<std::uint64_t> nodes{};
  std::optional<Milliseconds> movetime{};
  std::optional<ChessClock> clock{};
  Milliseconds move_overhead{10};  ///< lost on each move outside the engine
  std::vector<Move> root_moves{};  ///< empty for all

  [[nodiscard]] bool any() const { return depth < kMaxDepth || nodes || movetime || clock; }
};

/// Decides when a search ends. Every thread of the search shares it, and any thread may stop it.
class SearchControl {
 public:
  explicit SearchControl(Limits limits);

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  void stop() { stopped_ = true; }
  /// Adds nodes to the total, and stops the search if that or the time is up.
  void account(std::uint64_t new_nodes);
  /// Nodes that a thread may search before it must call `account` again.
  [[nodiscard]] std::uint64_t allowance() const;
  /// Whether another iteration is worth starting.
  [[nodiscard]] bool has_time_to_deepen() const { return !soft_limit_ || elapsed() < *soft_limit_; }

 private:
  Limits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Seconds> soft_limit_;
  std::optional<Seconds> hard_limit_;
  std::atomic<std::uint64_t> nodes_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace quadrille
