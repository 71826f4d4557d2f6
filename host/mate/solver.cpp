#include "mate/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "chess/move_generator.hpp"
#include "chess/stalemate.hpp"
#include "mate/move_order.hpp"
#include "mate/split.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::mate {
namespace {

/// A shorter proof takes less time than its line in a checkpoint.
constexpr int kFewestSavedPlies = 5;

}  // namespace

/// A defence whose answer is being looked for.
struct Solver::Branch {
  Attack* answer;
  Position position;  ///< after the defence
  int most_moves;
  std::vector<FlaggedMove> candidates{};

  [[nodiscard]] Goal goal(int moves) const { return {position, 2 * moves - 1}; }
};

Solver::Solver(queue::Queue& queue, Settings settings, std::unique_ptr<ModelledHost> host)
    : queue_(queue),
      settings_(std::move(settings)),
      host_(std::move(host)),
      table_(settings_.megabytes) {
  forget();
}

void Solver::forget() {
  table_.forget();
  sizes_ = {};
  for (const queue::Seat& seat : queue_.seats()) {
    provers_.erase(&seat);
    provers_.try_emplace(&seat, settings_.attacks, table_, host_.get());
  }
}

void Solver::work(queue::Task& task, queue::Worker& worker) {
  task.reply = reply_of(provers_.at(&worker.seat()).attempt(goal_of(task.request), worker));
}

bool Solver::serve_unless_first(queue::Ranks& ranks) {
  return queue_.serve_unless_first(
      ranks, settings_.attacks == Attacks::Any ? "mate" : "mate --checks-only",
      std::bind_front(&Solver::work, this));
}

/// A line has a goal's plies, 1 if it is proved or else 0, and its FEN.
void Solver::use(queue::Checkpoint& checkpoint) {
  for (const std::string& line : checkpoint.earlier()) {
    std::istringstream words(line);
    int plies = 0;
    bool proved = false;
    if (std::string fen; std::getline(words >> plies >> proved, fen)) {
      table_.store({parse_fen(fen).position, plies}, proved);
    }
  }
  checkpoint_ = &checkpoint;
}

Seconds Solver::now() const {
  return host_ ? host_->now() : std::chrono::steady_clock::now().time_since_epoch();
}

bool Solver::prove(std::span<const Goal> goals, Solution& solution,
                   std::vector<Verdict>& verdicts) {
  const auto within_limits = [&] {
    return solution.nodes < settings_.nodes.value_or(UINT64_MAX) &&
           now() - started_ < settings_.time.value_or(Seconds::max());
  };
  const auto on_task = [&](std::uint64_t nodes, double share) {
    solution.nodes += nodes;
    settings_.progress(moves_tried_, share);
    return within_limits();
  };
  const auto on_verdict = [&](const Goal& goal, bool proved) {
    if (checkpoint_ != nullptr && goal.plies >= kFewestSavedPlies) {
      checkpoint_->add(fmt::format("{} {:d} {}", goal.plies, proved, to_fen(goal.position)));
    }
  };
  verdicts.assign(goals.size(), {});
  if (!goals.empty() && within_limits()) {
    Split split(goals, verdicts, settings_.attacks, table_, sizes_, host_.get(),
                {on_task, on_verdict});
    queue_.run(split, std::bind_front(&Solver::work, this));
  }
  return std::ranges::all_of(verdicts, &Verdict::has_value);
}

void Solver::find_keys(const Position& position, int moves, Solution& solution) {
  started_ = now();
  std::vector<FlaggedMove> candidates = legal_moves(position);
  std::erase_if(candidates, [&](FlaggedMove move) {
    return settings_.attacks == Attacks::ChecksOnly && !move.check();
  });
  for (moves_tried_ = 1; moves_tried_ <= moves; ++moves_tried_) {
    std::vector<Goal> goals;
    goals.reserve(candidates.size());
    for (const FlaggedMove move : candidates) {
      goals.push_back({position.after(move.move()), 2 * moves_tried_ - 2});
    }
    std::vector<Verdict> verdicts;
    const auto take_keys = [&] {
      std::vector<FlaggedMove> others;
      for (std::size_t index = 0; index < verdicts.size(); ++index) {
        if (verdicts[index].value_or(false)) {
          solution.keys.push_back({candidates[index].move(), moves_tried_, {}});
        } else {
          others.push_back(candidates[index]);
        }
      }
      candidates = std::move(others);
    };
    bool whole = false;
    try {
      whole = prove(goals, solution, verdicts);
    } catch (const queue::Stopped&) {
      take_keys();
      throw;
    }
    take_keys();
    if (!whole) {
      return;
    }
    solution.moves_searched = moves_tried_;
  }
}

void Solver::grow_tree(const Position& position, Solution& solution) {
  moves_tried_ = 0;
  std::vector<std::pair<Attack*, Position>> level;
  level.reserve(solution.keys.size());
  for (Attack& key : solution.keys) {
    level.emplace_back(&key, position);
  }
  for (std::size_t room = kMostDefences; !level.empty();) {
    // An attack gets its defences only once each has an answer.
    std::vector<std::pair<Attack*, std::vector<Defence>>> grown;
    std::vector<Branch> branches;
    for (const auto& [attack, before] : level) {
      const Position after = before.after(attack->move);
      const std::vector<FlaggedMove> moves = legal_moves(after);
      if (moves.size() > room) {
        continue;
      }
      room -= moves.size();
      std::vector<Defence>& defences = grown.emplace_back(attack, moves.size()).second;
      for (std::size_t index = 0; index < moves.size(); ++index) {
        defences[index].move = moves[index].move();
        branches.push_back(
            {&defences[index].answer, after.after(moves[index].move()), attack->mate_in - 1});
      }
    }
    if (!find_lengths(branches, solution) || !find_answers(branches, solution)) {
      return;
    }
    for (auto& [attack, defences] : grown) {
      attack->defences = std::move(defences);
    }
    level.clear();
    for (const Branch& branch : branches) {
      level.emplace_back(branch.answer, branch.position);
    }
  }
}

bool Solver::find_lengths(std::span<Branch> branches, Solution& solution) {
  for (int moves = 1;; ++moves) {
    std::vector<Branch*> asked;
    std::vector<Goal> goals;
    for (Branch& branch : branches) {
      if (branch.answer->mate_in == 0 && moves == branch.most_moves) {
        branch.answer->mate_in = moves;
      } else if (branch.answer->mate_in == 0) {
        asked.push_back(&branch);
        goals.push_back(branch.goal(moves));
      }
    }
    std::vector<Verdict> verdicts;
    if (const bool whole = prove(goals, solution, verdicts); !whole || goals.empty()) {
      return whole;
    }
    for (std::size_t index = 0; index < asked.size(); ++index) {
      asked[index]->answer->mate_in = *verdicts[index] ? moves : 0;
    }
  }
}

/// The first in a fixed order, so that the tree does not depend on which task ends first.
bool Solver::find_answers(std::span<Branch> branches, Solution& solution) {
  for (Branch& branch : branches) {
    branch.candidates = ordered_moves(branch.goal(branch.answer->mate_in), settings_.attacks);
    if (branch.answer->mate_in == 1) {
      std::erase_if(branch.candidates, [&](FlaggedMove move) {
        return !is_checkmate(branch.position.after(move.move()));
      });
    }
  }
  for (std::size_t turn = 0;; ++turn) {
    std::vector<Branch*> asked;
    std::vector<Goal> goals;
    for (Branch& branch : branches) {
      if (branch.answer->move) {
        continue;
      }
      if (turn == branch.candidates.size()) {
        throw CardError("two of the card's answers contradict each other, so there is no proof");
      }
      asked.push_back(&branch);
      goals.push_back(branch.goal(branch.answer->mate_in).after(branch.candidates[turn].move()));
    }
    std::vector<Verdict> verdicts;
    if (const bool whole = prove(goals, solution, verdicts); !whole || goals.empty()) {
      return whole;
    }
    for (std::size_t index = 0; index < asked.size(); ++index) {
      asked[index]->answer->move =
          *verdicts[index] ? asked[index]->candidates[turn].move() : Move{};
    }
  }
}

}  // namespace quadrille::mate
