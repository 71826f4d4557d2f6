#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "endgame/distance.hpp"
#include "endgame/layout.hpp"

namespace quadrille::endgame {

/// One ending's distances, held as its file holds them. A block is unpacked when first probed, so
/// a table opens at once, and takes memory only where a game goes. Threads may share it.
class Table {
 public:
  /// A distance for each index, by Goal; kUnused where any will do.
  using Distances = std::array<std::vector<std::int16_t>, 2>;
  static constexpr std::int16_t kUnused = -kInfinity;

  static std::unique_ptr<Table> pack(const Layout& layout, const Distances& distances);
  /// Throws InputError, naming the file.
  static std::unique_ptr<Table> read(const std::filesystem::path& path);
  /// `bytes` are a whole file. Throws InputError, naming `source`.
  Table(std::string bytes, std::string source);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// The index must be used.
  [[nodiscard]] Score distance(Index index, Goal goal) const {
    const int code = byte(index, Goal::Mate);
    if (code == 0) {
      return kDraw;
    }
    const int sooner = goal == Goal::Zeroing ? byte(index, goal) : 0;
    const int plies = sooner != 0 ? sooner : code - 1;
    return code % 2 == 0 ? mates_at(plies) : mated_at(plies);
  }

  static constexpr Index kBlockSize = 16384;

 private:
  using Block = std::array<std::uint8_t, kBlockSize>;

  [[nodiscard]] int byte(Index index, Goal goal) const {
    const std::size_t number = 2 * (index / kBlockSize) + static_cast<std::size_t>(goal);
    const Block* const block = blocks_[number].load(std::memory_order_acquire);
    return (block != nullptr ? *block : unpack(number))[index % kBlockSize];
  }
  const Block& unpack(std::size_t number) const;

  std::string bytes_;
  std::string source_;
  Layout layout_;
  std::vector<std::string_view> packed_;
  mutable std::vector<std::atomic<const Block*>> blocks_;
  mutable std::deque<Block> unpacked_;
  mutable std::mutex unpacking_;
};

}  // namespace quadrille::endgame
