#include "selftest/sampler.hpp"

#include <algorithm>

#include "chess/move_generator.hpp"
#include "quadrille/draws.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {
namespace {

/// Does nothing to a square that is taken or reserved.
bool place(Setup& setup, Bitboard& taken, Color color, Kind kind, Square square) {
  if (contains(taken, square) || (kind == Pawn && contains(kBackRanks, square))) {
    return false;
  }
  taken |= bit(square);
  setup.kinds[square] = kind;
  setup.black |= color == Black ? bit(square) : 0;
  return true;
}

}  // namespace

Position Sampler::position() { return below(2) == 0 ? next_in_game() : scattered(); }

Position Sampler::next_in_game() {
  const std::vector<FlaggedMove> moves = legal_moves(game_);
  if (plies_left_-- == 0 || moves.empty()) {
    plies_left_ = below(60);
    return game_ = parse_fen(kKnownCounts[below(kKnownCounts.size())].fen).position;
  }
  FlaggedMove move = moves[below(static_cast<int>(moves.size()))];
  if (!move.check() && !move.castle()) {
    move = moves[below(static_cast<int>(moves.size()))];
  }
  game_.play(move.move());
  return game_;
}

Setup Sampler::scattered_setup() {
  Setup setup;
  Bitboard taken = 0;
  setup.mover = below(2) == 0 ? White : Black;
  const Color us = setup.mover;
  if (below(3) == 0) {
    const int file = below(8);
    setup.en_passant = relative(us, square_at(file, 5));
    taken |= bit(setup.en_passant) | bit(setup.en_passant + forward(us));
    place(setup, taken, !us, Pawn, setup.en_passant - forward(us));
    for (const Square from : Squares(pawn_attacks(!us, setup.en_passant))) {
      if (below(3) != 0) {
        place(setup, taken, us, Pawn, from);
      }
    }
  }
  for (const Color color : {White, Black}) {
    const bool castles = below(3) == 0;
    const Square king = castles ? relative(color, 1 + below(6)) : below(64);
    place(setup, taken, color, King, king);
    if (castles) {
      const int file = file_of(king);
      for (const Square rook : {king - 1 - below(file), king + 1 + below(7 - file)}) {
        setup.castling_rooks |=
            below(4) != 0 && place(setup, taken, color, Rook, rook) ? bit(rook) : 0;
      }
    }
  }
  for (int left = below(20); left > 0; --left) {
    const Color color = below(2) == 0 ? White : Black;
    const Kind kind = below(3) == 0 ? Pawn : static_cast<Kind>(Pawn + below(5));
    place(setup, taken, color, kind, below(64));
  }
  return setup;
}

Position Sampler::scattered() {
  while (true) {
    try {
      return Position(scattered_setup());
    } catch (const InputError&) {
      continue;  // often the wrong king is in check
    }
  }
}

Move Sampler::hint(const Position& position) {
  const std::vector<FlaggedMove> moves = legal_moves(position);
  if (moves.empty() || below(8) == 0) {
    return Move::from_bits(below(1 << 15));
  }
  // The rare kinds of move come early in the list.
  const int size = static_cast<int>(moves.size());
  const Move move = moves[below(below(2) == 0 ? size : std::min(size, 6))].move();
  switch (below(10)) {
    case 0: return Move{};
    case 1: return {below(64), move.to(), move.promotion()};
    case 2: return {move.from(), below(64), move.promotion()};
    case 3: return {move.from(), move.to(), static_cast<Kind>(below(8))};
    case 4: {
      const Bitboard rooks = position.castling_rooks();
      return {position.king(position.mover()), rooks == 0 ? 0 : lowest(rooks)};
    }
    default: return move;
  }
}

GenerateJob Sampler::generate_job(const Position& position) {
  GenerateJob job;
  job.position = position;
  job.mode = static_cast<Mode>(std::max(0, below(4) - 1));
  if (below(4) != 0) {
    job.hash_move = hint(position);
    job.killers[0] = below(8) == 0 ? job.hash_move : hint(position);
    job.killers[1] = below(8) == 0 ? job.killers[0] : hint(position);
  }
  if (below(4) == 0) {
    job.skip = below(below(8) == 0 ? 300 : 20);
    job.count = 1 + below(below(2) == 0 ? 4 : wire::kMaxReplyMoves);
  }
  return job;
}

PerftJob Sampler::perft_job(const Position& position, int deepest) {
  PerftJob job;
  job.position = position;
  job.depth = below(deepest + 1);
  return job;
}

DeepenJob Sampler::deepen_job(const Position& position, int deepest, int most_nodes) {
  DeepenJob job;
  job.position = position;
  job.position.set_halfmove_clock(below(8) == 0 ? kFiftyMovePlies - below(6) : below(20));
  job.salt = below(4) == 0 ? random_() : 0;
  if (below(5) == 0) {
    job.purpose = below(2) == 0 ? Purpose::Mate : Purpose::CheckingMate;
  }
  job.last_depth = 1 + below(deepest);
  job.first_depth = below(4) == 0 ? 1 + below(job.last_depth) : 1;
  job.node_limit = below(8) == 0 ? 1 + below(most_nodes) : most_nodes;
  job.margin = below(3) == 0 ? 0 : 1 + below(below(4) == 0 ? DeepenJob::kMostMargin : 20);
  job.techniques &= below(2) == 0 ? ~0U : static_cast<unsigned>(random_());
  job.grade_draws = below(2) == 0;
  if (below(3) == 0) {
    const int side = below(2) == 0 ? 1 : -1;
    job.alpha = side * (below(10) == 0 ? kMate - below(10) : below(below(2) == 0 ? 60 : 600));
    job.beta = std::min(job.alpha + 1 + (below(3) == 0 ? below(300) : 0), kInfinity);
  }
  add_lists(job);
  return job;
}

/// The game's keys are of a line of play from the job's position, so that the search can meet them.
void Sampler::add_lists(DeepenJob& job) {
  Position later = job.position;
  for (int keys = below(3) == 0 ? below(wire::kMaxGameKeys + 1) : 0; keys > 0; --keys) {
    const std::vector<FlaggedMove> moves = legal_moves(later);
    if (!moves.empty()) {
      later.play(moves[below(static_cast<int>(moves.size()))].move());
    }
    job.game_keys.push_back(DeepenJob::game_key(later.key() ^ job.salt));
  }
  for (int moves = below(5) == 0 ? below(8) : 0; moves > 0; --moves) {
    if (const Move move = hint(job.position)) {
      job.root_moves.push_back(move);
    }
  }
}

WeightSet Sampler::network(int largest) {
  const auto fill = [&](Network::Row& row) {
    std::ranges::generate(row, [&] { return largest - below(2 * largest + 2); });
  };
  const auto network = std::make_shared<Network>();
  std::ranges::for_each(network->weights, fill);
  fill(network->biases);
  for (Network::Output& output : network->outputs) {
    std::ranges::for_each(output.weights, fill);
    output.bias = static_cast<std::int16_t>(32 * largest - below(64 * largest + 1));
  }
  return {weights(32 * largest), network};
}

Weights Sampler::weights(int largest) {
  const auto value = [&] { return static_cast<std::int16_t>(largest - below(2 * largest + 2)); };
  Weights weights;
  for (auto& table : weights.squares) {
    std::ranges::generate(table, [&] { return Weight{value(), value()}; });
  }
  weights.tempo = value();
  return weights;
}

}  // namespace quadrille
