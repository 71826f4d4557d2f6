#include "cli/perft_counter.hpp"

#include <fmt/format.h>

#include "chess/move_generator.hpp"
#include "os/interrupt.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {

PerftCounter::PerftCounter(Options options, bool is_long, const Globals& globals,
                           queue::Ranks& ranks)
    : options_(std::move(options)),
      cards_(globals.open_cards()),
      interrupt_(is_long ? &defer_termination() : nullptr) {
  if (is_long || options_.merge || ranks.size() > 1) {
    queue_.emplace(queue::seats_for_contexts(cards_), interrupt_);
    deep_.emplace(*queue_, DeepCounter::Settings{options_.merge, options_.megabytes,
                                                 std::bind_front(&PerftCounter::show, this)});
    served_ = deep_->serve_unless_first(ranks);
  }
}

std::uint64_t PerftCounter::count_quietly(const Position& position, int depth) {
  queue::Checkpoint unsaved({}, {});
  return deep_ ? deep_->count(position, depth, unsaved) : count_leaves(cards_, position, depth);
}

std::vector<MoveLeaves> PerftCounter::count(const Position& position, int depth, bool divides) {
  if (!deep_) {
    return divides ? divide_leaves(cards_, position, depth, progress_.callback())
                   : std::vector<MoveLeaves>{
                         {Move{}, count_leaves(cards_, position, depth, progress_.callback())}};
  }
  // Packing drops the two counters, which are no part of a count.
  queue::Checkpoint checkpoint(
      options_.checkpoint,
      fmt::format("perft checkpoint 1: depth {}{}{} from {}", depth,
                  options_.merge ? " --merge" : "", divides ? " --divide" : "",
                  to_fen(PackedPosition(position).unpack())),
      warn);
  const std::vector<FlaggedMove> moves =
      divides ? legal_moves(position) : std::vector{FlaggedMove(Move{}, 0)};
  std::vector<MoveLeaves> counts;
  parts_ = static_cast<int>(moves.size());
  try {
    for (part_ = 0; part_ < parts_; ++part_) {
      const Move move = moves[part_].move();
      counts.push_back({move, deep_->count(move ? position.after(move) : position,
                                           move ? depth - 1 : depth, checkpoint, part_)});
    }
  } catch (const InputError&) {
    throw;  // which another run would meet again
  } catch (const std::exception&) {
    progress_.wipe();
    keep_work(checkpoint);
    throw;
  }
  return counts;
}

void PerftCounter::show(DeepCounter::Stage stage, double share) {
  const bool counting = stage == DeepCounter::Stage::Counting;
  if (!counting && interrupt_ != nullptr && *interrupt_) {
    throw queue::Stopped();
  }
  if (parts_ == 1 || (parts_ > 1 && counting)) {
    progress_.relabel(counting ? "counting" : "splitting");
    progress_.show((part_ + share) / parts_);
  }
}

}  // namespace quadrille::cli
