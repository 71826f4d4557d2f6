// The positions that a network learns from, read from files of games in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "eval/table_evaluator.hpp"
#include "files/line_reader.hpp"
#include "learn/game_file.hpp"

namespace quadrille::learn {

/// A quiet position, turned so that White is to move.
struct TrainingPosition {
  Bitboard occupied = 0;
  std::array<std::uint8_t, 16> pieces{};  ///< for each occupied square, four bits: input / 64
  float target = 0;                       ///< the mover's expected share of the point
  std::int16_t table_score = 0;
  std::uint8_t bucket = 0;

  static TrainingPosition of(const Position& position, const TableEvaluator& tables, float target);

  /// Calls `use` with the network's input for each piece.
  template <typename Use>
  void for_each_input(Use use) const {
    int index = 0;
    for (const Square square : Squares(occupied)) {
      use(64 * (pieces[index / 2] >> 4 * (index % 2) & 15) + square);
      ++index;
    }
  }

  auto operator<=>(const TrainingPosition&) const = default;
};

/// As much of a file as a run uses. The file may be growing.
struct GameSource {
  std::string path;
  std::uint64_t games = UINT64_MAX;
};

/// Holds out one game in kHeldOutOneIn, and cuts the rest into as few parts as fit in memory.
class TrainingSet {
 public:
  static constexpr unsigned kHeldOutOneIn = 32;

  /// `lambda` is that of TD(λ). Throws InputError.
  TrainingSet(std::vector<GameSource> sources, const Weights& tables, double lambda,
              std::size_t most_bytes, const Warn& warn);

  /// With the games that each had.
  [[nodiscard]] const std::vector<GameSource>& sources() const { return sources_; }
  /// Of the games, whatever their order.
  [[nodiscard]] std::uint32_t checksum() const { return checksum_.value_or(0); }
  /// The positions to train on.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] unsigned parts() const { return parts_; }
  [[nodiscard]] std::span<const TrainingPosition> held_out() const { return held_out_; }

  /// In an order that depends only on the games. It lasts until the next call.
  std::span<const TrainingPosition> part(unsigned index);

 private:
  /// Calls `use` with the checksum of each game, which deals it to a part.
  void read(const std::function<void(std::uint32_t, const PlayedGame&)>& use, const Warn& warn);
  /// Never past the capacity of `positions`, which is what bounds the memory.
  void add_positions(const PlayedGame& game, std::vector<TrainingPosition>& positions) const;

  std::vector<GameSource> sources_;
  TableEvaluator tables_;
  double lambda_;
  std::optional<std::uint32_t> checksum_;
  std::uint32_t last_held_out_ = UINT32_MAX / kHeldOutOneIn;  ///< of the games' checksums
  std::uint64_t size_ = 0;
  unsigned parts_ = 1;
  std::optional<unsigned> loaded_part_;
  std::vector<TrainingPosition> loaded_;
  std::vector<TrainingPosition> held_out_;
};

}  // namespace quadrille::learn
