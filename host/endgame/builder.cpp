#include "endgame/builder.hpp"

#include <algorithm>
#include <map>

#include "endgame/retrograde.hpp"

namespace quadrille::endgame {
namespace {

constexpr std::size_t kBatchSize = 2048;

/// The used indices, by how far the pawns have come, the furthest first. So every pawn move leads
/// to a stage that is solved already.
using Stages = std::map<int, std::vector<Index>, std::greater<>>;

Stages stages_of(const Layout& layout) {
  Stages stages;
  for (Index index = 0; index < layout.size(); ++index) {
    if (layout.is_used(index)) {
      const Placement placement = layout.placement(index);
      int advance = 0;
      for (int place = 0; place < layout.men(); ++place) {
        const auto [color, kind] = layout.man(place);
        advance += kind == Pawn ? rank_of(relative(color, placement.squares[place])) : 0;
      }
      stages[advance].push_back(index);
    }
  }
  return stages;
}

class Builder {
 public:
  Builder(const Material& material, const Tables& subendings, const CardSet& cards,
          const Progress& progress)
      : layout_(material), subendings_(subendings), cards_(cards), progress_(progress) {
    distances_.fill(std::vector(layout_.size(), Table::kUnused));
  }

  std::unique_ptr<Table> run() {
    const Stages stages = stages_of(layout_);
    for (const auto& [advance, indices] : stages) {
      total_ += indices.size();
    }
    for (const auto& [advance, indices] : stages) {
      const std::vector<MoveSummary> summaries = summarise_all(indices);
      for (const Goal goal : {Goal::Mate, Goal::Zeroing}) {
        solve(layout_, summaries, goal, distances_[static_cast<std::size_t>(goal)]);
      }
    }
    return Table::pack(layout_, distances_);
  }

 private:
  std::vector<MoveSummary> summarise_all(std::span<const Index> indices) {
    std::vector<MoveSummary> summaries;
    summaries.reserve(indices.size());
    std::vector<Position> positions;
    while (summaries.size() < indices.size()) {
      const auto batch = indices.subspan(summaries.size(),
                                         std::min(kBatchSize, indices.size() - summaries.size()));
      positions.clear();
      for (const Index index : batch) {
        positions.push_back(layout_.position(index));
      }
      const std::vector<MoveList> lists = list_moves(cards_, positions);
      for (std::size_t at = 0; at < batch.size(); ++at) {
        summaries.push_back(summarise(batch[at], positions[at], lists[at]));
      }
      generated_ += batch.size();
      if (progress_) {
        progress_(static_cast<double>(generated_) / static_cast<double>(total_));
      }
    }
    return summaries;
  }

  MoveSummary summarise(Index index, const Position& position, const MoveList& list) {
    if (list.moves.empty()) {
      return {index, static_cast<std::int16_t>(list.in_check ? mated_at(0) : kDraw), 0};
    }
    const bool may_mirror = layout_.allows_mirrored_moves(position.king(!position.mover()));
    Score exit = -kInfinity;
    int steps = 0;
    children_.clear();
    for (const FlaggedMove move : list.moves) {
      if (zeroes_clock(position, move)) {
        exit = std::max(exit, a_ply_before(to_mate(position, position.after(move.move()))));
      } else if (!may_mirror || is_new_child(layout_.index(position.after(move.move())))) {
        ++steps;
      }
    }
    return {index, static_cast<std::int16_t>(exit), static_cast<std::uint8_t>(steps)};
  }

  bool is_new_child(Index child) {
    children_.push_back(child);
    return std::ranges::count(children_, child) == 1;
  }

  /// For a position that is solved already, and follows a move from `parent`.
  [[nodiscard]] Score to_mate(const Position& parent, const Position& position) const {
    if (position.en_passant() != kNoSquare) {
      return Tables::best_of(position, list_moves(cards_, {&position, 1})[0].moves, Goal::Mate,
                             [&](const Position& next) { return to_mate(position, next); });
    }
    const bool same_men =
        std::popcount(position.occupied()) == layout_.men() &&
        std::popcount(position.pieces(Pawn)) == std::popcount(parent.pieces(Pawn));
    return same_men ? distances_[static_cast<std::size_t>(Goal::Mate)][layout_.index(position)]
                    : subendings_.distance(position, Goal::Mate);
  }

  Layout layout_;
  const Tables& subendings_;
  const CardSet& cards_;
  const Progress& progress_;
  Table::Distances distances_;
  std::vector<Index> children_;
  std::size_t generated_ = 0;
  std::size_t total_ = 0;
};

}  // namespace

std::unique_ptr<Table> build(const Material& material, const Tables& subendings,
                             const CardSet& cards, const Progress& progress) {
  return Builder(material, subendings, cards, progress).run();
}

}  // namespace quadrille::endgame
