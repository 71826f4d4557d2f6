#include "learn/training_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "learn/targets.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {

TrainingPosition TrainingPosition::of(const Position& position, const TableEvaluator& tables,
                                      float target) {
  const Color mover = position.mover();
  const TableEvaluator::Accumulator sums = tables.accumulate(position);
  TrainingPosition packed = {.occupied = turned(mover, position.occupied()),
                             .target = target,
                             .table_score = static_cast<std::int16_t>(tables.score(sums)),
                             .bucket = static_cast<std::uint8_t>(Network::bucket(sums.phase))};
  int index = 0;
  for (const Square seen : Squares(packed.occupied)) {
    const Square square = relative(mover, seen);
    const int input = Network::input(position.color_at(square), position.kind_at(square), square);
    packed.pieces[index / 2] |= Network::seen_by(mover, input) / 64 << 4 * (index % 2);
    ++index;
  }
  return packed;
}

TrainingSet::TrainingSet(std::vector<GameSource> sources, const Weights& tables, double lambda,
                         std::size_t most_bytes, const Warn& warn)
    : sources_(std::move(sources)), tables_(tables), lambda_(lambda) {
  // Training shuffles an index of each position.
  const std::size_t room = most_bytes / (sizeof(TrainingPosition) + sizeof(std::uint32_t));
  const std::size_t held_out_room = room / 16;
  std::uint64_t held_out_size = 0;
  std::uint32_t lowest_sum = UINT32_MAX;
  std::uint64_t lowest_size = 0;
  std::vector<TrainingPosition> positions;
  positions.reserve(PlayedGame::kMostTurns);
  read(
      [&](std::uint32_t sum, const PlayedGame& game) {
        positions.clear();
        add_positions(game, positions);
        (sum <= last_held_out_ ? held_out_size : size_) += positions.size();
        if (!positions.empty() && sum <= lowest_sum) {
          lowest_size = (sum == lowest_sum ? lowest_size : 0) + positions.size();
          lowest_sum = sum;
        }
      },
      warn);
  // However few the games are, one is held out.
  if (held_out_size == 0) {
    last_held_out_ = lowest_sum;
    held_out_size = lowest_size;
    size_ -= lowest_size;
  }
  if (size_ == 0) {
    throw InputError("there are too few games to train on; play more with 'learn games'");
  }

  // Games are dealt at random, so a part may be somewhat over its share.
  const auto parts_for = [](std::uint64_t size, std::size_t fit) {
    return size <= fit ? 1 : static_cast<unsigned>(size / (fit - fit / 4) + 1);
  };
  parts_ = parts_for(size_, room - held_out_room);
  loaded_.reserve(std::min<std::uint64_t>(size_, room - held_out_room));
  held_out_.reserve(std::min<std::uint64_t>(held_out_size, held_out_room));
  const std::uint32_t last_kept =
      std::max(lowest_sum, last_held_out_ / parts_for(held_out_size, held_out_room));
  read(
      [&](std::uint32_t sum, const PlayedGame& game) {
        if (sum <= last_kept) {
          add_positions(game, held_out_);
        }
      },
      warn_nobody);
  std::ranges::sort(held_out_);
}

std::span<const TrainingPosition> TrainingSet::part(unsigned index) {
  if (std::exchange(loaded_part_, index) != index) {
    loaded_.clear();
    read(
        [&](std::uint32_t sum, const PlayedGame& game) {
          if (sum > last_held_out_ && sum % parts_ == index) {
            add_positions(game, loaded_);
          }
        },
        warn_nobody);
    std::ranges::sort(loaded_);
  }
  return loaded_;
}

void TrainingSet::read(const std::function<void(std::uint32_t, const PlayedGame&)>& use,
                       const Warn& warn) {
  std::uint32_t total = 0;
  for (GameSource& source : sources_) {
    GameReader reader(source.path);
    std::uint64_t games = 0;
    for (std::optional<NumberedGame> next; games < source.games && (next = reader.next());
         ++games) {
      // Without its number, so that two copies of a game fall on the same side.
      const std::string record = to_record({0, next->game});
      const std::uint32_t sum = checksum_of(std::string_view(record).substr(0, record.size() - 4));
      total += sum;
      use(sum, next->game);
    }
    if (games == source.games && reader.next()) {
      warn(
          fmt::format("the run began with {} games of {}, so it leaves out the later ones; to "
                      "use them, name that file and choose another folder",
                      games, source.path));
    }
    source.games = games;
    if (const auto damage = reader.damage()) {
      warn(*damage);
    }
  }
  if (std::exchange(checksum_, total).value_or(total) != total) {
    throw InputError("the games have changed while training read them");
  }
}

void TrainingSet::add_positions(const PlayedGame& game,
                                std::vector<TrainingPosition>& positions) const {
  for_each_quiet_position(game, lambda_, [&](const Position& position, double target) {
    if (positions.size() < positions.capacity()) {
      positions.push_back(TrainingPosition::of(position, tables_, static_cast<float>(target)));
    }
  });
}

}  // namespace quadrille::learn
