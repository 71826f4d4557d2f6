#include "endgame/tables.hpp"

#include "emulator/generator.hpp"

namespace quadrille::endgame {

const Table& Tables::add(std::unique_ptr<Table> table) {
  const std::span<const Man> men = table->layout().material().men();
  for (const bool swapped : {false, true}) {
    int forward = 0;
    int backward = 0;
    for (std::size_t index = 0; index < men.size(); ++index) {
      const auto digit_of = [&](Man man) {
        return digit(swapped ? !man.color : man.color, man.kind);
      };
      forward = forward * kDigits + digit_of(men[index]);
      backward = backward * kDigits + digit_of(men[men.size() - 1 - index]);
    }
    by_key_[forward] = by_key_[backward] = table.get();
  }
  return *tables_.emplace_back(std::move(table));
}

const Table* Tables::find(const Material& material) const {
  const auto found = std::ranges::find_if(
      tables_, [&](const auto& table) { return table->layout().material() == material; });
  return found == tables_.end() ? nullptr : found->get();
}

Score Tables::distance(const Position& position, Goal goal) const {
  if (position.en_passant() != kNoSquare) [[unlikely]] {
    return best_of(position, emulator::legal_moves(position), goal,
                   [&](const Position& next) { return distance(next, goal); });
  }
  const Table* const table = table_for(position);
  return table == nullptr ? kDraw : table->distance(table->layout().index(position), goal);
}

Score Tables::score(const Position& position) const {
  const Score mate = distance(position, Goal::Mate);
  if (mate == kDraw || mate == mated_at(0)) {
    return mate;
  }
  const int plies_left = kFiftyMovePlies - std::min(position.halfmove_clock(), kFiftyMovePlies);
  if (plies_of(mate) <= plies_left) [[likely]] {
    return mate;
  }
  // With four men, every mate takes under fifty moves, so only the first zeroing can come too late.
  const int plies = plies_of(distance(position, Goal::Zeroing));
  return plies > plies_left ? kDraw : (mate > 0 ? 1 : -1) * (kWinScore - plies);
}

std::vector<Move> Tables::best_line(Position position) const {
  const auto merit = [&](FlaggedMove move) {
    const Position next = position.after(move.move());
    return std::pair(-score(next), -distance(next, Goal::Mate));
  };
  if (is_dead(position) || position.halfmove_clock() >= kFiftyMovePlies) {
    return {};
  }
  const std::size_t most_plies = score(position) == kDraw ? 1 : 2 * kFiftyMovePlies;
  std::vector<Move> line;
  for (auto moves = emulator::legal_moves(position); !moves.empty() && line.size() < most_plies;
       moves = emulator::legal_moves(position)) {
    line.push_back(std::ranges::max(moves, {}, merit).move());
    position.play(line.back());
  }
  return line;
}

}  // namespace quadrille::endgame
