// Counting the legal replies to many moves at once, one move in each lane of a vector.
#pragma once

#include <cstdint>

namespace quadrille {

/// One position and a list of the enemy's plain moves in it: no castling, promotion or en passant,
/// and no double step that could be taken en passant. "Own" is the side that replies, and the
/// board is turned so that it plays up.
///
/// This header is compiled for several instruction sets, so it must define no function.
// NOLINTBEGIN(*-avoid-c-arrays,*-member-init)
struct Siblings {
  using Set = std::uint64_t;
  static constexpr int kWidest = 4;
  static constexpr int kCapacity = 15 * 27 + 8 + kWidest;

  struct Army {
    Set all, pawns, knights, diagonal, straight, king;
  };
  struct Castling {
    Set rook, empty, safe;
  };

  Army own, enemy;
  Castling castlings[2];
  int castling_count;

  /// Each move's origin and destination. After `count` moves come `kWidest` empty sets.
  int count;
  alignas(64) Set moves[kCapacity];
};
// NOLINTEND(*-avoid-c-arrays,*-member-init)

/// Each returns the total of legal replies. Call only those that the processor can run.
std::uint64_t count_replies_portable(const Siblings& siblings);
std::uint64_t count_replies_avx2(const Siblings& siblings);

}  // namespace quadrille
