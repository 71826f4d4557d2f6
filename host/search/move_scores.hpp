#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

namespace quadrille {

/// Gives the indices of scores from the highest down, with ties in their first order. Few nodes try
/// many moves, so a scan for each, in vector registers, beats sorting them.
class MoveScores {
 public:
  /// More than any position has moves.
  static constexpr int kCapacity = 512;

  MoveScores() {}  // NOLINT(*-member-init,*-equals-default): the keys are filled as they are used

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool exhausted() const { return left_ == 0; }

  /// `score` must fit in 22 bits. Call `close` after the last.
  void add(int score) {
    keys_[size_] = score * kCapacity - size_;
    ++size_;
  }
  void close() {
    left_ = size_;
    std::fill_n(keys_.begin() + size_, kBlock, kGone);
  }

  int take_best() {
    const auto higher = [](Lanes a, Lanes b) { return a > b ? a : b; };
    Lanes best = kGone + Lanes{};
    for (int first = 0; first < size_; first += kBlock) {
      std::array<Lanes, 2> block{};
      std::memcpy(block.data(), &keys_[first], sizeof block);
      best = higher(best, higher(block[0], block[1]));
    }
    const int index =
        -std::max(std::max(+best[0], +best[1]), std::max(+best[2], +best[3])) & (kCapacity - 1);
    keys_[index] = kGone;
    --left_;
    return index;
  }

  template <typename Predicate>
  void keep_only(Predicate wanted) {
    left_ = 0;
    for (int index = 0; index < size_; ++index) {
      keys_[index] = wanted(index) ? keys_[index] : kGone;
      left_ += keys_[index] != kGone ? 1 : 0;
    }
  }

 private:
  using Lanes [[gnu::vector_size(16)]] = int;
  static constexpr int kBlock = 8;
  static constexpr int kGone = INT_MIN;

  int size_ = 0;
  int left_ = 0;
  std::array<int, kCapacity> keys_;
};

}  // namespace quadrille
