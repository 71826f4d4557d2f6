// What the Python module does, with no Python in it.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cards/open_card.hpp"
#include "engine/engine.hpp"
#include "jobs/batch.hpp"
#include "mate/solver.hpp"

namespace quadrille::python {

/// Open cards and an evaluation. Its calls come one at a time, from any thread, and throw
/// InputError or CardError. Those that take `interrupt` throw queue::Stopped soon after it is set.
class Session {
 public:
  using Interrupt = std::atomic<bool>;

  Session(std::vector<std::string> cards, int threads, const std::string& weights,
          const std::string& offload, std::optional<std::string> link);

  std::vector<MoveList> moves(std::span<const Game> games, Mode mode);
  [[nodiscard]] Score evaluate(const Position& position) const;
  std::vector<std::uint64_t> perft(std::span<const Game> games, int depth,
                                   const Interrupt& interrupt);
  /// On all the cards and threads at once.
  SearchResult analyse(const Game& game, Limits limits, const Interrupt& interrupt);
  /// Each on a context or a thread of its own.
  std::vector<SearchResult> analyse_each(std::span<const Game> games, const Limits& limits,
                                         const Interrupt& interrupt);
  std::vector<mate::Solution> mate(std::span<const Game> games, int moves,
                                   mate::Solver::Settings settings, const Interrupt& interrupt);

  /// After a failure. The next call opens the same cards again.
  void close_cards();
  std::vector<std::string> take_warnings();

 private:
  const CardSet& cards();
  const CardSet& cards_to_search(const Offload& offload);
  void warn(const std::string& text);

  std::mutex warnings_mutex_;
  std::vector<std::string> warnings_;
  std::atomic<bool> warned_ = false;
  std::vector<std::string> names_;
  int threads_;
  CardOptions options_;
  Offload offload_;
  WeightSet weights_;
  Engine engine_;
  std::optional<CardSet> cards_;
};

}  // namespace quadrille::python
