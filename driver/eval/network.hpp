// The quantised, incrementally updated network (NNUE). docs/evaluation.md gives its arithmetic.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "quadrille/position.hpp"

namespace quadrille {

struct Network {
  static constexpr int kInputs = 768;
  static constexpr int kWidth = 32;  ///< for each of the two perspectives
  static constexpr int kWeightBits = 8;
  static constexpr int kMostWeight = (1 << (kWeightBits - 1)) - 1;
  static constexpr int kLeastWeight = -kMostWeight - 1;
  static constexpr int kClip = 127;  ///< the highest activation, before it is squared
  static constexpr int kShift = 12;  ///< from the output's sum to centipawns
  static constexpr int kBuckets = 8;
  static constexpr int kMostOutputBias = wire::kMaxWeight;

  using Row = std::array<std::int8_t, kWidth>;
  struct Output {
    std::array<Row, 2> weights{};  ///< for the mover's perspective, then the opponent's
    std::int16_t bias = 0;

    bool operator==(const Output&) const = default;
  };

  alignas(64) std::array<Row, kInputs> weights{};
  Row biases{};
  std::array<Output, kBuckets> outputs{};

  /// The input of a piece, from White's perspective.
  static constexpr int input(Color color, Kind kind, Square square) {
    return 128 * (kind - Pawn) + 64 * color + square;
  }
  /// Black's perspective swaps the colours and turns the board over.
  static constexpr int seen_by(Color perspective, int input) { return input ^ (120 * perspective); }
  /// Which output scores a position, by the piece-square tables' phase.
  static constexpr int bucket(int phase) { return std::min((phase + 2) / 3, kBuckets - 1); }

  bool operator==(const Network&) const = default;
};

/// For White's perspective and Black's: the biases, plus the weights of every piece.
struct alignas(32) HiddenLayer {
  std::array<std::array<std::int16_t, Network::kWidth>, 2> sums;

  static HiddenLayer of(const Network& network, const Position& position);

  bool operator==(const HiddenLayer&) const = default;
};

// No weights can overflow a sum, an activation times its weight, or the output.
static_assert(2 * wire::kMaxMen * -Network::kLeastWeight + 128 <= INT16_MAX);
static_assert(Network::kClip * 128 <= INT16_MAX);
static_assert(2LL * Network::kWidth * Network::kClip * Network::kClip * 128 <= INT32_MAX);

/// The inputs that one piece's move changes.
struct InputDelta {
  static constexpr int kNone = -1;

  int removed;
  int added;
  int captured = kNone;
};

/// Inference for one kind of processor. All give the same results.
struct NetworkKernels {
  /// `after` may be `before`.
  void (*update)(const Network&, const HiddenLayer& before, InputDelta, HiddenLayer& after);
  /// Centipawns for the mover.
  int (*output)(const Network::Output&, const HiddenLayer&, Color mover);

  static NetworkKernels portable();
  /// AVX2 or NEON, if this processor has either.
  static NetworkKernels fastest();
};

}  // namespace quadrille
