// Opening books in the Polyglot format.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>

#include "files/input_file.hpp"
#include "search/game.hpp"

namespace quadrille {

/// `crossed` is the square that a double step has just crossed, or kNoSquare. A book's key counts
/// it if a pawn attacks it, even a pinned one, and Position forgets it then.
std::uint64_t polyglot_key(const Position& position, Square crossed);

/// Looks positions up in the file itself, so a book of any size opens at once. Thread-safe.
class Book {
 public:
  /// Throws InputError if the file is missing, truncated, unsorted or no book. A book of more than
  /// 1 MiB is checked by samples.
  explicit Book(const std::string& path);

  /// A legal move, with a chance in proportion to its weight; one of `allowed` unless that is
  /// empty. Empty if the book has no such move with a weight above 0.
  [[nodiscard]] std::optional<Move> pick(const Position& position, Square crossed,
                                         std::mt19937_64& random,
                                         std::span<const Move> allowed = {}) const;
  /// The same in a game. Whether to draw is for the search to say, so this leaves out a move after
  /// which either side could claim one.
  [[nodiscard]] std::optional<Move> pick(const Game& game, std::mt19937_64& random,
                                         std::span<const Move> allowed = {}) const;

 private:
  void check(const std::string& path, std::uint64_t bytes) const;
  /// The bytes of `count` entries, or fewer where the file ends.
  [[nodiscard]] std::string read(std::uint64_t first, std::uint64_t count) const;
  [[nodiscard]] std::uint64_t first_entry_from(std::uint64_t key) const;

  UniqueFile file_;
  std::uint64_t entries_ = 0;
};

}  // namespace quadrille
