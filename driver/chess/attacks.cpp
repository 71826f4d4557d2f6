#include "quadrille/attacks.hpp"

namespace quadrille::detail {
namespace {

struct Step {
  int files, ranks;
};

constexpr std::array<Step, 8> kKingSteps = {
    {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};
constexpr std::array<Step, 8> kKnightSteps = {
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

/// Repeats a step up to and including the first occupied square.
constexpr Bitboard ray(Square from, Step step, Bitboard occupied) {
  Bitboard reached = 0;
  int file = file_of(from) + step.files;
  int rank = rank_of(from) + step.ranks;
  while (file >= 0 && file < 8 && rank >= 0 && rank < 8 && (reached & occupied) == 0) {
    reached |= bit(square_at(file, rank));
    file += step.files;
    rank += step.ranks;
  }
  return reached;
}

constexpr Bitboard hop(Square from, Step step) { return ray(from, step, ~Bitboard{0}); }

constexpr Bitboard both_ways(Square from, Step step, Bitboard occupied = 0) {
  return ray(from, step, occupied) | ray(from, {-step.files, -step.ranks}, occupied);
}

constexpr void add_square(AttackTables& tables, Square from) {
  tables.pawn[White][from] = hop(from, {-1, 1}) | hop(from, {1, 1});
  tables.pawn[Black][from] = hop(from, {-1, -1}) | hop(from, {1, -1});
  tables.lines[from] = {both_ways(from, {1, 0}), both_ways(from, {1, 1}), both_ways(from, {1, -1})};
  tables.diagonals[from] = tables.lines[from].rising | tables.lines[from].falling;
  for (const Step step : kKnightSteps) {
    tables.knight[from] |= hop(from, step);
  }
  for (const Step step : kKingSteps) {
    tables.king[from] |= hop(from, step);
    const Bitboard line = both_ways(from, step) | bit(from);
    for (const Square to : Squares(ray(from, step, 0))) {
      tables.between[from][to] = ray(from, step, bit(to)) ^ bit(to);
      tables.through[from][to] = line;
    }
  }
}

constexpr AttackTables make_tables() {
  AttackTables tables{};
  for (Square from = 0; from < 64; ++from) {
    add_square(tables, from);
  }
  for (Bitboard inner = 0; inner < 64; ++inner) {
    const Bitboard on_rank = inner << 1U;
    Bitboard on_file = 0;
    for (const Square square : Squares(on_rank)) {
      on_file |= bit(8 * square);
    }
    for (int place = 0; place < 8; ++place) {
      tables.across[place][across_index(on_rank)] = both_ways(place, {1, 0}, on_rank) * kFileA;
      tables.along[place][along_index(on_file)] = both_ways(8 * place, {0, 1}, on_file);
    }
  }
  return tables;
}

}  // namespace

constexpr AttackTables kAttacks = make_tables();

}  // namespace quadrille::detail
