#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "jobs/modelled_host.hpp"
#include "mate/proof_table.hpp"
#include "queue/worker.hpp"

namespace quadrille::mate {

inline constexpr int kMostMoves = 100;

struct Attempt {
  Verdict verdict;  ///< empty if the goal is too large for one task
  std::uint64_t nodes = 0;
  std::uint64_t budget = 0;  ///< the nodes that it was allowed
};

/// One seat's AND/OR search, with no pruning. A seat that deepens gives its card the whole goal;
/// any other asks its card for each node's moves.
class Prover {
 public:
  /// `host` is null unless time is modelled.
  Prover(Attacks attacks, ProofTable& table, ModelledHost* host)
      : attacks_(attacks), table_(table), host_(host) {}

  /// Throws queue::Stopped or CardError.
  Attempt attempt(const Goal& goal, queue::Worker& worker);

 private:
  using Work = ModelledHost::Work;

  Attempt ask_context(const Goal& goal);
  bool proves(const Goal& goal);
  bool has_attack(const Goal& goal);
  bool has_defence(const Goal& goal);
  bool has_last_defence(const Position& position);
  bool mates_at_once(const Position& position);
  bool has_legal_move(const Position& position);
  /// Calls `visit` for each of the job's moves until it returns true.
  template <typename Visit>
  bool any_move(GenerateJob& job, Visit visit);
  std::vector<FlaggedMove> moves_of(const Goal& goal, Mode mode);
  void charge(Work work, std::uint64_t count);
  void count_node();
  [[nodiscard]] bool gave_up() const { return nodes_ > budget_; }

  Attacks attacks_;
  ProofTable& table_;
  ModelledHost* host_;
  queue::Worker* worker_ = nullptr;
  bool on_host_ = false;
  std::uint64_t budget_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t next_pause_ = 0;
  std::array<Move, 2 * kMostMoves> killers_{};  ///< by the plies left
};

}  // namespace quadrille::mate
