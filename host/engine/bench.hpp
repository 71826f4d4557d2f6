#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "chess/uci_move.hpp"
#include "quadrille/timing.hpp"

namespace quadrille {

class CardSet;
class Engine;

/// On the emulator.
inline constexpr int kBenchDepth = 15;

/// Openings, middlegames and endings. Changing the list changes the bench count.
inline constexpr std::array<std::string_view, 12> kBenchPositions = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rn1qk2r/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/R3KB1R b KQkq - 2 9",
    "r1bqrnk1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 8 11",
    "r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2NN4/PP2BPPP/R1BQ1RK1 w - - 0 11",
    "2r2rk1/pp1bqppp/2n1pn2/3p4/3P4/P1NBPN2/1P3PPP/2RQ1RK1 w - - 3 14",
    "3r2k1/p4ppp/1p2qn2/2p5/2P1p3/1PQ1P2P/P3BPP1/3R2K1 b - - 1 24",
    "nrbkqbrn/pp2pppp/2p5/3p4/3P4/5P2/PPP1P1PP/NRBKQBRN w KQkq - 0 3",
    "8/5pk1/6p1/R6p/P6P/6P1/r4PK1/8 w - - 4 41",
    "8/1p3kp1/p1n2p1p/3p4/3P1B2/2P2PP1/PP3K1P/8 b - - 2 31",
    "8/8/1p2k1p1/p1p2p1p/P1P2P1P/1P2K1P1/8/8 w - - 0 45",
    "6k1/5pp1/7p/3Q4/1q6/6P1/5PKP/8 w - - 6 48",
};

struct BenchTotals {
  std::uint64_t nodes = 0;
  std::uint64_t card_nodes = 0;
  Seconds elapsed{};

  /// As OpenBench reads it.
  [[nodiscard]] std::string last_line() const;
};

/// Searches each position as a new game, and says a line for it.
BenchTotals run_bench(Engine& engine, const CardSet& cards, int depth, CastlingStyle style,
                      const std::function<void(const std::string&)>& say);

}  // namespace quadrille
