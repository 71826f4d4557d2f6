#include "mate/prover.hpp"

#include <algorithm>

#include "mate/mate_in_one.hpp"
#include "mate/move_order.hpp"

namespace quadrille::mate {
namespace {

/// A task gives up after so many nodes, and is split. Each takes some milliseconds.
constexpr std::uint64_t kHostBudget = 100'000;
constexpr std::uint64_t kGeneratorBudget = 500;
constexpr std::uint64_t kNodesBetweenPauses = 1024;

/// Behind a slow link, a job must be large for the link to keep the contexts busy.
std::uint32_t context_budget(const Card& card) {
  constexpr double kLeast = 8000;
  constexpr double kNodeBytesASecond = 4e10;
  const auto pace = card.pace();
  return static_cast<std::uint32_t>(
      std::max(kLeast, pace ? kNodeBytesASecond / pace->bytes_a_second : 0));
}

}  // namespace

Attempt Prover::attempt(const Goal& goal, queue::Worker& worker) {
  worker_ = &worker;
  if (worker.seat().deepens && !goal.is_final()) {
    return ask_context(goal);
  }
  on_host_ = is_emulator(*worker.seat().card);
  budget_ = on_host_ ? kHostBudget : kGeneratorBudget;
  nodes_ = 0;
  next_pause_ = kNodesBetweenPauses;
  const bool proved = proves(goal);
  return {gave_up() ? Verdict() : proved, nodes_, budget_};
}

/// A context has no table. So the host lists the attacks that its own has not refuted, and stores
/// the refutations that come back. For the same reason it chooses a long defence itself.
Attempt Prover::ask_context(const Goal& goal) {
  constexpr int kFewestListedPlies = 5;
  if (goal.plies > wire::kMaxDeepenDepth || (goal.plies > kFewestListedPlies && !goal.attacks())) {
    return {};
  }
  DeepenJob job;
  if (goal.plies >= kFewestListedPlies) {
    const std::vector<FlaggedMove> moves = ordered_moves(goal, attacks_);
    charge(Work::Entry, moves.size());
    for (const FlaggedMove move : moves) {
      const Verdict known = table_.probe(goal.after(move.move()));
      if (known == true) {
        return {true};
      }
      if (!known) {
        job.root_moves.push_back(move.move());
      }
    }
    if (job.root_moves.empty()) {
      return {false};
    }
    if (job.root_moves.size() > wire::kMaxRootMoves) {
      job.root_moves.clear();
    }
  }
  job.purpose = attacks_ == Attacks::Any ? Purpose::Mate : Purpose::CheckingMate;
  job.position = goal.position;
  job.first_depth = 2 - goal.plies % 2;
  job.last_depth = goal.plies;
  job.alpha = goal.attacks() ? kDraw : kDraw - 1;
  job.beta = job.alpha + 1;
  job.node_limit = context_budget(*worker_->seat().card);
  charge(Work::Job, 1);
  worker_->run(job);
  if (is_mate(job.report.score) || job.nodes >= job.node_limit) {
    return {is_mate(job.report.score) ? Verdict(true) : Verdict(), job.nodes, job.node_limit};
  }
  charge(Work::Entry, job.root_moves.size());
  for (const Move move : job.root_moves) {
    table_.store(goal.after(move), false);
  }
  return {false, job.nodes, job.node_limit};
}

void Prover::charge(Work work, std::uint64_t count) {
  if (host_ != nullptr) {
    host_->charge(work, count);
  }
}

void Prover::count_node() {
  charge(Work::ProofNode, 1);
  if (++nodes_ >= next_pause_) {
    next_pause_ = nodes_ + kNodesBetweenPauses;
    worker_->pause();
  }
}

/// Once the budget is spent, the answer means nothing, and is not stored.
bool Prover::proves(const Goal& goal) {
  count_node();
  if (goal.is_final()) {
    return !goal.attacks() && goal.position.checkers() != 0 && !has_legal_move(goal.position);
  }
  if (goal.plies <= 2) {
    return goal.attacks() ? mates_at_once(goal.position) : !has_last_defence(goal.position);
  }
  if (const Verdict known = table_.probe(goal)) {
    return *known;
  }
  const bool proved = goal.attacks() ? has_attack(goal) : !has_defence(goal);
  if (!gave_up()) {
    table_.store(goal, proved);
  }
  return proved;
}

/// Most defences that fail do so quickly, so a shorter mate is tried first.
bool Prover::has_attack(const Goal& goal) {
  if (proves({goal.position, goal.plies - 2})) {
    return true;
  }
  for (const FlaggedMove move :
       moves_of(goal, attacks_ == Attacks::Any ? Mode::All : Mode::Checks)) {
    if (gave_up() || proves(goal.after(move.move()))) {
      killers_[goal.plies] = move.move();
      return true;
    }
  }
  return false;
}

bool Prover::has_defence(const Goal& goal) {
  const std::vector<FlaggedMove> moves = moves_of(goal, Mode::All);
  for (const FlaggedMove move : moves) {
    if (gave_up() || !proves(goal.after(move.move()))) {
      killers_[goal.plies] = move.move();
      return true;
    }
  }
  return moves.empty() && goal.position.checkers() == 0;
}

/// Nearly any move will do here, so the card is asked for one at first.
bool Prover::has_last_defence(const Position& position) {
  GenerateJob job;
  job.position = position;
  job.hash_move = killers_[2];
  job.count = 1;
  const bool found = any_move(job, [&](FlaggedMove move) {
    if (proves({position.after(move.move()), 1})) {
      return false;
    }
    killers_[2] = move.move();
    return true;
  });
  return found || (job.skip + job.found == 0 && !job.in_check);
}

bool Prover::mates_at_once(const Position& position) {
  if (on_host_) {
    const std::uint64_t before = nodes_;
    const bool mates = has_mate_in_one(position, nodes_);
    charge(Work::ProofNode, 1 + nodes_ - before);  // finding the checks takes as long as making one
    return mates;
  }
  GenerateJob job;
  job.position = position;
  job.mode = Mode::Checks;
  return any_move(job, [&](FlaggedMove move) {
    count_node();
    return !has_legal_move(position.after(move.move()));
  });
}

bool Prover::has_legal_move(const Position& position) {
  GenerateJob job;
  job.position = position;
  job.count = 1;
  worker_->run(job);
  return job.found != 0;
}

template <typename Visit>
bool Prover::any_move(GenerateJob& job, Visit visit) {
  for (;; job.skip += job.found, job.count = wire::kMaxReplyMoves) {
    worker_->run(job);
    if (std::ranges::any_of(job.moves(), visit)) {
      return true;
    }
    if (job.found < job.count) {
      return false;
    }
  }
}

std::vector<FlaggedMove> Prover::moves_of(const Goal& goal, Mode mode) {
  GenerateJob job;
  job.position = goal.position;
  job.mode = mode;
  std::vector<FlaggedMove> moves;
  moves.reserve(wire::kMaxReplyMoves);
  any_move(job, [&](FlaggedMove move) {
    moves.push_back(move);
    return false;
  });
  order_moves(goal, moves, killers_[goal.plies]);
  return moves;
}

}  // namespace quadrille::mate
