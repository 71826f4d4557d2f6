#include "emulator/job_search.hpp"

#include <algorithm>
#include <utility>

#include "chess/legality.hpp"
#include "chess/move_generator.hpp"
#include "quadrille/draws.hpp"

namespace quadrille::emulator {
namespace {

constexpr std::array<Score, King> kDeltaMargin = {
    0, wire::kPawnPrize, wire::kMinorPrize, wire::kMinorPrize, wire::kRookPrize, wire::kQueenPrize};

/// Whether the mover can legally take the piece on `square`, other than en passant.
bool can_take(const Position& position, Square square) {
  const Bitboard attackers = position.attackers(position.mover(), square, position.occupied());
  if (attackers == 0) {
    return false;
  }
  const Legality rules(position);
  const PawnTargets pawns = rules.pawn_targets(attackers & position.pieces(Pawn));
  Bitboard targets = pawns.toward_a | pawns.toward_h;
  for (const Square from : Squares(attackers & ~position.pieces(Pawn))) {
    const Kind kind = position.kind_at(from);
    targets |= kind == King ? rules.king_targets(bit(square)) : rules.piece_targets(kind, from);
  }
  return contains(targets, square);
}

bool has_legal_move(const Position& position, bool in_check) {
  const Color us = position.mover();
  const Square king = position.king(us);
  const Bitboard unpinned = position.pieces(us, Pawn) & ~diagonals(king) & ~straights(king);
  return (!in_check && (std::rotl(unpinned, forward(us)) & ~position.occupied()) != 0) ||
         Legality(position).king_targets() != 0 || !legal_moves(position).empty();
}

}  // namespace

struct JobSearch::Node {
  GenerateJob list;  ///< holds the position and its hints
  TableEvaluator::Accumulator accumulator;
  int ply = 0;
  int depth = 0;
  int full_depth = 0;  ///< more than `depth` while the node is reduced
  int reach = 0;       ///< how many plies back a repetition could lie
  Score alpha = 0;
  Score beta = 0;
  bool in_check = false;
  bool after_null_move = false;

  Score static_eval = 0;
  Score best = 0;
  Move best_move{};
  Move killer{};  ///< the quiet move that cut the node off
  int moves_scored = 0;
  std::array<Move, 2> reply_killers{};
  bool entered = false;   ///< a lane would have gone down into it
  bool returned = false;  ///< a lane would have just come back up to it

  [[nodiscard]] const Position& position() const { return list.position; }
  [[nodiscard]] Score raised_alpha() const { return std::max(alpha, best); }
  /// Nothing is left out until the node is known not to be mated.
  [[nodiscard]] bool safe() const { return best > -kMateBound; }
  void learn_killer(const Node& child) {
    if (child.killer && child.killer != reply_killers[0]) {
      reply_killers = {child.killer, reply_killers[0]};
    }
  }
};

/// A node's moves in the card's order. Most nodes never get to their quiet moves, which are the
/// dearest to list.
class JobSearch::MoveList {
 public:
  MoveList(GenerateJob& list, bool in_check, bool quiets) : list_(list), quiets_(quiets) {
    list_.mode = quiets && (in_check || list_.hash_move) ? Mode::All : Mode::Captures;
    list_.skip = 0;
    generate_moves(list_);
  }

  const FlaggedMove* next() {
    while (taken_ == list_.found) {
      if (list_.found < list_.count) {
        if (!quiets_ || list_.mode == Mode::All) {
          return nullptr;
        }
        list_.mode = Mode::All;
      }
      list_.skip += std::exchange(taken_, 0);
      generate_moves(list_);
    }
    return &list_.storage[taken_++];
  }

 private:
  GenerateJob& list_;
  bool quiets_;
  int taken_ = 0;
};

void JobSearch::run() {
  Node root;
  root.list.position = job_.position;
  if (job_.depth > 0) {
    root.list.hash_move = job_.hash_move;
    root.list.killers = job_.killers;
  }
  root.accumulator = evaluator_.accumulate(job_.position);
  root.depth = root.full_depth = job_.depth;
  root.reach = job_.past_plies;
  root.alpha = job_.alpha;
  root.beta = job_.beta;
  root.in_check = job_.position.checkers() != 0;
  root.after_null_move = true;
  std::ranges::reverse_copy(job_.past_keys, keys_.begin());

  const Score score = score_of(root);
  job_.forget_reply();
  job_.nodes = nodes_;
  if (!spent_) {
    const Bound failed = score >= job_.beta ? Bound::Lower : Bound::Upper;
    job_.bound = score > job_.alpha && score < job_.beta ? Bound::Exact : failed;
    job_.score = score;
    job_.best_move = root.best_move;
  }
  job_.status = Status::Ok;
  job_.done = true;
}

inline void JobSearch::count_passes(int passes) {
  passes_ += passes;
  if (passes_ >= next_pause_) [[unlikely]] {
    next_pause_ += kPassesBetweenPauses;
    pause_();
  }
}

inline Score JobSearch::enter(Node& node) {
  if (nodes_ == job_.node_limit) {
    spent_ = true;
    return kDraw;
  }
  ++nodes_;
  deepest_ply_ = std::max(deepest_ply_, node.ply);
  return score_of(node);
}

inline Score JobSearch::score_of(Node& node) {
  const Score evaluation =
      evaluator_.score(node.accumulator, node.ply % 2 == 0 ? job_.bias : -job_.bias);
  node.static_eval = job_.grade_draws ? beyond_draws(evaluation) : evaluation;
  node.killer = {};
  node.entered = false;
  if (const auto score = leaf_score(node)) {
    return *score;
  }
  node.reply_killers = {};
  search(node);
  if (node.depth < node.full_depth && node.best < node.beta && !spent_) {
    node.depth = node.full_depth;
    search(node);
  }
  return node.best;
}

inline std::optional<Score> JobSearch::leaf_score(const Node& node) const {
  const Position& position = node.position();
  const bool stuck = !has_legal_move(position, node.in_check);
  if (stuck && node.in_check) {
    return mated_at(node.ply);
  }
  if (stuck || position.halfmove_clock() >= wire::kFiftyMovePlies || is_dead(position) ||
      repeats(node)) {
    return job_.grade_draws ? TableEvaluator::draw_score(node.accumulator) : kDraw;
  }
  if (node.ply == wire::kMaxSearchPly) {
    return node.static_eval;
  }
  const Score rfp_score = node.static_eval - wire::kLeadAPly * node.depth;
  const bool trusted = node.depth == 0 || (job_.uses(Pruning::Futility) && node.beta > -kMateBound);
  return trusted && !node.in_check && rfp_score >= node.beta ? std::optional(rfp_score)
                                                             : std::nullopt;
}

inline bool JobSearch::repeats(const Node& node) const {
  const int now = wire::kMaxPastKeys + node.ply;
  for (int back = 2; back <= std::min(node.reach, wire::kRememberedPlies); back += 2) {
    if (keys_[now - back] == keys_[now]) {
      return true;
    }
  }
  return false;
}

inline std::optional<Score> JobSearch::stand_pat_of(const Node& node) const {
  if (node.in_check) {
    return std::nullopt;
  }
  if (node.depth == 0) {
    return node.static_eval;
  }
  const Score futility_bound =
      node.static_eval + wire::kQuietGain + wire::kGainAPly * node.full_depth;
  return job_.uses(Pruning::Futility) && futility_bound <= node.alpha && node.alpha < kMateBound
             ? std::optional(futility_bound)
             : std::nullopt;
}

void JobSearch::search(Node& node) {
  const auto stand_pat = stand_pat_of(node);
  node.best = stand_pat.value_or(-kInfinity);
  node.moves_scored = 0;
  node.returned = false;

  Node child;
  child.ply = node.ply + 1;
  try_null_move(node, child);
  if (node.best < node.beta && !spent_) {
    const auto& killers = node.list.killers;
    // Once the other quiet moves are reached, each hint has failed or will be found again.
    int hints = 0;
    for (const Move hint : {node.list.hash_move, killers[0], killers[1]}) {
      hints += hint ? 1 : 0;
    }
    MoveList moves(node.list, node.in_check, !stand_pat);
    while (const FlaggedMove* const move =
               node.best < node.beta && !spent_ ? moves.next() : nullptr) {
      const bool hinted = move->move() == node.list.hash_move || move->move() == killers[0] ||
                          move->move() == killers[1];
      count_passes(1 + (move->noisy() || hinted ? 0 : std::exchange(hints, 0)));
      node.entered = true;
      node.returned = false;
      if (delta_prunes(node, *move)) {
        break;
      }
      try_move(node, *move, child);
    }
  }
  count_passes(node.returned ? 1 : 0);
}

inline void JobSearch::try_null_move(Node& node, Node& child) {
  if (!job_.uses(Pruning::NullMove) || node.depth < 2 || node.after_null_move || node.in_check ||
      node.static_eval < node.beta || node.beta <= -kMateBound || !has_pieces(node.position())) {
    return;
  }
  count_passes(1);
  child.list.position = node.position();
  child.list.position.pass();
  child.accumulator = TableEvaluator::after_null_move(node.accumulator);
  child.depth = child.full_depth = std::max(0, node.depth - 3 - node.depth / 4);
  child.list.killers = child.depth > 0 ? node.reply_killers : std::array<Move, 2>{};
  child.alpha = -node.beta;
  child.beta = 1 - node.beta;
  child.after_null_move = true;
  const Score score = -enter(child);
  node.entered = true;
  node.returned = child.entered;
  node.learn_killer(child);
  if (score >= node.beta) {
    // A mate that begins with a null move proves nothing.
    node.best = score >= kMateBound ? node.beta : score;
  }
}

inline bool JobSearch::delta_prunes(const Node& node, FlaggedMove move) const {
  if (node.depth > 0 || !job_.uses(Pruning::Delta) || !node.safe()) {
    return false;
  }
  if (node.in_check) {
    return !move.noisy();
  }
  const Position& position = node.position();
  const Color us = position.mover();
  return node.static_eval + kDeltaMargin[victim_of(position, move)] <= node.raised_alpha() &&
         (position.pieces(us, Pawn) & rank_squares(us, 6)) == 0;
}

inline void JobSearch::try_move(Node& node, FlaggedMove move, Node& child) {
  const Position& position = node.position();
  const Kind promotion = move.move().promotion();
  if (node.depth == 0 && !node.in_check && promotion != NoKind && promotion != Queen) {
    return;
  }
  child.list.position = position;
  child.list.position.play(move.move());

  const Kind mover = position.kind_at(move.move().from());
  const auto exposed = [&] {
    return job_.uses(Pruning::Exchanges) && mover != Pawn && mover != King &&
           can_take(child.position(), move.move().to());
  };
  const bool losing = move.capture() && mover != King &&
                      kDeltaMargin[mover] > kDeltaMargin[victim_of(position, move)] && exposed();
  const bool quiet_without_check = !move.noisy() && !move.check();
  if (node.safe() &&
      (node.depth == 0 ? losing
                       : quiet_without_check && node.depth <= wire::kWaryDepth && exposed())) {
    return;
  }

  child.depth = child.full_depth = std::max(0, node.depth - 1);
  if (job_.uses(Pruning::Reductions) && node.depth >= 3 && node.moves_scored >= wire::kLateMoves &&
      (quiet_without_check || (losing && !move.check()))) {
    const int plies = node.depth / 4 + static_cast<int>(quiet_without_check) +
                      static_cast<int>(node.moves_scored >= wire::kLaterMoves) +
                      static_cast<int>(node.static_eval >= node.beta);
    child.depth = std::max(1, child.full_depth - plies);
  }
  const bool reversible = child.position().halfmove_clock() > 0 &&
                          position.en_passant() == kNoSquare &&
                          position.castling_rooks() == child.position().castling_rooks();
  const int now = wire::kMaxPastKeys + node.ply;
  keys_[now + 1] = keys_[now] ^ (reversible ? key_change(node, move.move()) : 0);
  child.reach = reversible ? node.reach + 1 : 0;
  child.accumulator = evaluator_.after(node.accumulator, position, move);
  child.list.killers = child.depth > 0 ? node.reply_killers : std::array<Move, 2>{};
  child.alpha = -node.beta;
  child.beta = -node.raised_alpha();
  child.in_check = move.check();
  child.after_null_move = false;

  const Score score = -enter(child);
  node.returned = child.entered;
  node.learn_killer(child);
  ++node.moves_scored;
  if (score > node.raised_alpha()) {
    node.best_move = move.move();
    node.killer = score >= node.beta && !move.noisy() && node.depth > 0 ? move.move() : Move{};
  }
  node.best = std::max(node.best, score);
}

inline std::uint32_t JobSearch::key_change(const Node& node, Move move) const {
  const Color us = node.position().mover();
  const Kind kind = node.position().kind_at(move.from());
  const bool second = us != job_.position.mover();
  return piece_key(second, kind, relative(us, move.from())) ^
         piece_key(second, kind, relative(us, move.to()));
}

void search(SearchJob& job, const TableEvaluator& evaluator) {
  JobSearch(job, evaluator, [] {}).run();
}

bool agrees_with(const SearchJob& job, const TableEvaluator& evaluator) {
  SearchJob expected = job;
  search(expected, evaluator);
  return job.done && job.status == Status::Ok && job.bound == expected.bound &&
         job.score == expected.score && job.best_move == expected.best_move &&
         job.nodes == expected.nodes;
}

}  // namespace quadrille::emulator
