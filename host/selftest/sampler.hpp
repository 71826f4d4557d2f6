#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string_view>

#include "eval/weight_set.hpp"
#include "quadrille/deepen.hpp"

namespace quadrille {

/// A position with a published perft count.
struct KnownCount {
  std::string_view fen;
  int depth;
  std::uint64_t leaves;
};

/// From the Chess Programming Wiki's standard and Chess960 perft results, and Petrović's position
/// with 218 moves.
inline constexpr std::array<KnownCount, 8> kKnownCounts = {{
    {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 3, 8902},
    {"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3, 97862},
    {"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 4, 43238},
    {"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3, 9467},
    {"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62379},
    {"bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 3, 12189},
    {"2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 3, 18002},
    {"R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218},
}};

/// An endless supply of test cases that depends only on the seed.
class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : random_(seed) {}

  /// From 0 to `bound` - 1.
  int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

  /// The next position of a random game, or scattered pieces. Both favour the rare rules.
  Position position();
  /// Any mode and range, with hints that are legal, nearly legal, repeated or nonsense.
  GenerateJob generate_job(const Position& position);
  PerftJob perft_job(const Position& position, int deepest);
  /// An isolated job or a proof, with any window, techniques, lists and draw state, and up to about
  /// `most_nodes`. It names no weights.
  DeepenJob deepen_job(const Position& position, int deepest, int most_nodes);
  /// Noise from `-largest` - 1 to `largest`.
  Weights weights(int largest);
  /// A network of such noise, and tables with 32 times as much.
  WeightSet network(int largest);

 private:
  Position next_in_game();
  Position scattered();
  Setup scattered_setup();
  Move hint(const Position& position);
  void add_lists(DeepenJob& job);

  std::mt19937_64 random_;
  Position game_;
  int plies_left_ = 0;
};

}  // namespace quadrille
