#pragma once

#include <array>
#include <string_view>

namespace quadrille::testing {

inline constexpr std::string_view kAllQueens =
    "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1";

/// Positions whose searches soon meet a rare rule.
inline constexpr std::array<std::string_view, 12> kRuleCases = {
    "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1",            // mate, and a right that is lost
    "7k/8/5K2/6Q1/8/8/8/8 w - - 0 1",               // stalemate
    "6k1/6p1/8/7Q/8/8/rr3PPP/q4NK1 w - - 0 1",      // perpetual check
    "8/8/3k4/8/2n5/1B6/4K3/8 w - - 0 1",            // a lone minor piece
    "8/2b5/3k4/8/3n4/4B3/7K/8 w - - 0 1",           // bishops on one colour
    "8/8/3k4/2r5/8/1N1N4/4K3/8 w - - 0 1",          // two knights
    "8/8/p1p1p1p1/P1P1P1Pk/8/8/K7/8 w - - 0 1",     // only kings can move
    "4k3/8/8/8/1p3p2/8/P1P1P1P1/R3K2R w KQ - 0 1",  // en passant and castling
    "1r1rk3/2P3P1/8/8/8/8/1p3p2/R1R4K w - - 0 1",   // promotions
    "1rk3r1/8/8/8/8/8/8/1R3KR1 w GBgb - 0 1",       // Chess960 castling
    kAllQueens,                                     // more material than any phase
    "k7/8/8/p1p1p1p1/P1P1P1P1/8/8/7K w - - 0 1",    // long paths with no repetition
};

/// Every move draws: Rxd7+ because the king takes the rook, and the rest by the fifty-move rule.
inline constexpr std::string_view kRookNeedNotGo = "8/3nk3/8/8/8/8/8/K2R4 w - - 99 90";

}  // namespace quadrille::testing
