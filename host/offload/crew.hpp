// The host's scheduler: many resumable searches of one tree, on one thread. A strand that sends a
// subtree to the card waits for it, and meanwhile others take the next moves of the nodes above.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "offload/dispatcher.hpp"
#include "offload/offload.hpp"
#include "offload/strand.hpp"
#include "search/node.hpp"

namespace quadrille {

class Searcher;

/// A node whose moves are handed out one at a time, so that no two strands search the same one.
struct Fork {
  const Node& node;
  Searcher& source;  ///< whose stack leads here
  /// Searches the next move with the given searcher. False if there was none.
  std::function<bool(Searcher&)> step;

  // The crew's own.
  Fork* outer = nullptr;
  int owner = 0;
  std::vector<int> helpers{};
  bool exhausted = false;
  bool cut = false;  ///< all work below here is stale
};

class Crew {
 public:
  /// `help` is the body of every strand but the leader: it takes work from `next_fork` until there
  /// is none. Everything given by reference must outlive this.
  Crew(Card& card, Card& generator, const OffloadPlan& plan, const Weights& weights,
       SearchControl& control, Strand::Body help);

  /// Runs until `lead` has ended. Throws CardError.
  void run(Strand::Body lead);

  [[nodiscard]] const OffloadPlan& plan() const { return plan_; }
  [[nodiscard]] std::uint64_t jobs() const { return dispatcher_.jobs(); }
  [[nodiscard]] std::uint64_t card_nodes() const { return card_nodes_; }

  // The rest is for the strand that is running.

  [[nodiscard]] bool forks_at(int depth) const {
    return plan_.in_flight > 1 && depth > plan_.shallowest;
  }
  /// Searches the fork's moves, with whatever help comes, and returns when all of that has ended.
  void share(Fork& fork);
  /// Waits for a fork to help with. Null when the search is over.
  Fork* next_fork();
  /// Searches the moves of that fork until there are no more.
  void help(Fork& fork, Searcher& searcher);

  [[nodiscard]] bool has_room() const { return dispatcher_.in_flight() < plan_.in_flight; }
  /// Sends a job for a subtree that this strand is in, and waits. If the host competes and has
  /// nothing better to do, the strand goes on without the answer, which interrupts it if it comes.
  void send(SearchJob& job);
  /// Follows `send`, once the strand is back at the subtree's root. True if the answer came.
  bool end_job();
  /// Lets the crew look at the card and the clock.
  void give_way();
  /// Stops the search, and has `run` throw once every strand has ended.
  void fail(const CardError& error);

 private:
  enum class State { Idle, Ready, AwaitsJob, AwaitsHelpers };

  struct Hand {
    std::optional<Strand> strand;
    State state = State::Ready;
    Fork* fork = nullptr;      ///< the innermost that it works in
    SearchJob* job = nullptr;  ///< from `send` to `end_job`
    bool answered = false;
  };

  void hire(Strand::Body body);
  void take_turn();
  void resume(int index);
  void wait(State state);
  void make_ready(int index);
  void collect(bool wait);
  [[nodiscard]] Fork* best_fork() const;
  bool start_helper();
  void work(Fork& fork, Searcher& searcher);
  void cut(Fork& fork);
  void interrupt(int index);
  void leave(Fork* outer);

  OffloadPlan plan_;
  SearchControl& control_;
  Strand::Body help_;
  Card& generator_;           ///< the host's own
  std::deque<Hand> hands_;    ///< the leader first
  Dispatcher dispatcher_;     ///< ends before the hands, whose jobs it holds
  std::vector<Fork*> forks_;  ///< the oldest first
  std::vector<int> ready_;    ///< the next to run last
  std::vector<int> idle_;
  std::vector<int> answered_;
  int running_ = 0;
  Seconds next_exchange_{};
  std::exception_ptr failure_;
  std::uint64_t card_nodes_ = 0;
};

}  // namespace quadrille
