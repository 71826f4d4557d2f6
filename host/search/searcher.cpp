#include "search/searcher.hpp"

#include <algorithm>
#include <utility>

#include "search/margins.hpp"
#include "search/move_picker.hpp"

namespace quadrille {
namespace {

/// Keeps a search for a mate from trusting what a selective search left in the table.
constexpr std::uint64_t kMateSearchSalt = 0x94d049bb133111eb;

/// A table entry does not know how near the fifty-move rule is.
bool outlives_fifty_moves(const Position& position, int ply, Score score) {
  constexpr int kPliesOfDoubt = 10;
  const int plies_needed = is_mate(score) ? kMate - std::abs(score) - ply : kPliesOfDoubt;
  return position.halfmove_clock() + plies_needed <= kFiftyMovePlies;
}

/// With pawns alone, passing is too often better than any move.
bool has_pieces(const Position& position) {
  return several(position.pieces(position.mover()) & ~position.pieces(Pawn));
}

}  // namespace

Searcher::Searcher(const SearchShared& shared, Strand& strand, History& history)
    : shared_(shared),
      strand_(strand),
      history_(history),
      path_(shared.game, shared.evaluator),
      table_salt_(shared.control.limits().mate ? kMateSearchSalt : 0),
      next_account_(shared.control.allowance()) {}

std::pair<std::vector<FlaggedMove>, bool> Searcher::root_moves() {
  GenerateJob job;
  job.position = shared_.game.position();
  if (const auto entry = shared_.table.probe(table_key(0), 0)) {
    job.hash_move = entry->move;
  }
  std::vector<FlaggedMove> moves;
  do {
    job.skip = static_cast<int>(moves.size());
    ++jobs_;
    strand_.run(job, Strand::Need::Essential);
    moves.insert(moves.end(), job.moves().begin(), job.moves().end());
  } while (job.found == job.count);
  path_[0].in_check = job.in_check;
  path_[0].standing = evaluate(path_[0]);
  return {moves, job.in_check};
}

Score Searcher::search_root_move(FlaggedMove move, int moves_tried, int depth, Score alpha,
                                 Score beta) {
  root_depth_ = depth;
  const Visit root = {.ply = 0,
                      .depth = depth,
                      .window = {alpha, beta},
                      .role = Role::Principal,
                      .moves_tried = moves_tried};
  return search_move(root, move, move.noisy() ? 0 : reduction(root, move));
}

Score Searcher::glance(FlaggedMove move) const {
  return -shared_.evaluator.score(
      shared_.evaluator.after(path_[0].sums, path_[0].position(), move));
}

void Searcher::account() {
  shared_.control.account(nodes_ - std::exchange(nodes_accounted_, nodes_));
  next_account_ = nodes_ + shared_.control.allowance();
}

inline Score Searcher::evaluate(const Node& node) const {
  return node.in_check ? -kInfinity : shared_.evaluator.score(node.sums);
}

inline std::optional<Score> Searcher::arrive(int ply) {
  deepest_ply_ = std::max(deepest_ply_, ply);
  if (++nodes_ >= next_account_) [[unlikely]] {
    account();
  }
  if (stopped() || is_draw(ply)) {
    return kDraw;
  }
  if (ply == kMaxPly) [[unlikely]] {
    return shared_.evaluator.score(path_[ply].sums);
  }
  return std::nullopt;
}

inline bool Searcher::is_draw(int ply) {
  const Node& node = path_[ply];
  if (node.position().halfmove_clock() < kFiftyMovePlies) [[likely]] {
    return path_.repeats(ply) || is_dead(node.position());
  }
  if (!node.in_check) {
    return true;
  }
  // Mate on the hundredth ply still wins.
  MoveSource evasions = source(ply);
  evasions.open(Mode::All);
  return evasions.next() != nullptr;
}

Score Searcher::search(int ply, int depth, Window window, Role role) {
  if (depth <= 0) {
    return quiesce(ply, 0, window);
  }
  if (mated_at(ply) >= window.beta || mates_at(ply + 1) <= window.alpha) {
    return mated_at(ply) >= window.beta ? window.beta : window.alpha;
  }
  Node& node = path_[ply];
  const auto entry = shared_.table.probe(table_key(ply), ply);
  // A principal node is searched again, because the table keeps no line to go with its score.
  if (role != Role::Principal && entry && entry->depth >= depth &&
      entry->settles(window.alpha, window.beta) &&
      outlives_fifty_moves(node.position(), ply, entry->score)) {
    return entry->score;
  }

  node.standing = evaluate(node);
  path_[ply + 1].killers = {};
  Visit visit = {.ply = ply,
                 .depth = depth,
                 .window = window,
                 .role = role,
                 .improving = ply >= 2 && node.standing > path_[ply - 2].standing};
  if (role != Role::Principal && !node.in_check && !is_mate(window.beta)) {
    const bool refined =
        entry && !is_mate(entry->score) && entry->settles(node.standing, node.standing);
    if (const auto score = refute_without_moving(visit, refined ? entry->score : node.standing)) {
      return *score;
    }
  }

  const Move hash_move = entry ? entry->move : Move{};
  // With no move to try first, a shallower search finds one more cheaply.
  if (uses(Feature::Reductions) && !hash_move && depth >= 4 && role != Role::All) {
    --visit.depth;
  }
  search_moves(visit, hash_move);
  if (stopped()) {
    return kDraw;
  }
  if (visit.best == -kInfinity) {
    return node.in_check ? mated_at(ply) : kDraw;
  }
  const Bound inside = visit.best_move ? Bound::Exact : Bound::Upper;
  shared_.table.store(table_key(ply), ply,
                      {visit.best_move, visit.best, visit.depth,
                       visit.best >= window.beta ? Bound::Lower : inside});
  return visit.best;
}

inline std::optional<Score> Searcher::refute_without_moving(const Visit& visit, Score estimate) {
  const Score beta = visit.window.beta;
  const Score lead = estimate - beta;
  if (uses(Feature::Futility) && visit.depth <= margins::kDeepestPruning &&
      lead >= margins::safe_lead(visit.depth, visit.improving)) {
    return beta + lead / 2;
  }
  const Node& node = path_[visit.ply];
  if (!uses(Feature::NullMove) || lead < 0 || visit.depth < 3 || node.approach[0] == kNoArrival ||
      visit.ply == verifying_ply_ || !has_pieces(node.position())) {
    return std::nullopt;
  }
  path_.pass(visit.ply);
  const int depth = visit.depth - 1 - margins::null_move_reduction(visit.depth, lead);
  const auto settled = arrive(visit.ply + 1);
  const Score score =
      settled ? -*settled : -search(visit.ply + 1, depth, visit.window.for_reply(), Role::All);
  if (stopped()) {
    return kDraw;
  }
  if (score < beta) {
    return std::nullopt;
  }
  if (visit.depth >= margins::kFirstVerifiedDepth) {
    // In zugzwang, no real move does as well as the pass.
    const int outer = std::exchange(verifying_ply_, visit.ply);
    const Score by_moving = search(visit.ply, depth, visit.window, Role::Cut);
    verifying_ply_ = outer;
    if (by_moving < beta && !stopped()) {
      return std::nullopt;
    }
  }
  // A mate that begins with a pass proves nothing.
  return is_mate(score) ? beta : score;
}

inline bool Searcher::may_prune(const Visit& visit) const {
  return visit.depth <= margins::kDeepestPruning && visit.best > -kMateBound &&
         !path_[visit.ply].in_check && visit.role != Role::Principal;
}

inline void Searcher::search_moves(Visit& visit, Move hash_move) {
  Node& node = path_[visit.ply];
  MovePicker picker(source(visit.ply), node.position(), history_,
                    {hash_move, node.killers, node.approach, uses(Feature::Exchanges)});
  if (const Score hope = node.standing + margins::quiet_gain(visit.depth);
      uses(Feature::Futility) && hope <= visit.window.alpha && visit.role != Role::Principal &&
      !node.in_check && visit.depth <= margins::kDeepestPruning && !is_mate(visit.window.alpha)) {
    visit.best = hope;
    picker.drop_idle_moves();
  }

  std::array<Move, 32> failed_quiets;  // NOLINT(*-member-init): filled as it is used
  std::size_t failures = 0;
  while (const FlaggedMove* const picked = picker.next()) {
    const FlaggedMove move = *picked;
    const bool late = !move.noisy() || picker.gave_deferred();
    if (uses(Feature::Exchanges) && late && !move.check() && may_prune(visit) &&
        !exchange_gains(node.position(), move,
                        -margins::exchange_loss(visit.depth, move.noisy()))) {
      continue;
    }
    const Score score = search_move(visit, move, late ? reduction(visit, move) : 0);
    if (stopped()) {
      return;
    }
    ++visit.moves_tried;
    visit.best = std::max(visit.best, score);
    if (score > visit.window.alpha) {
      visit.best_move = move.move();
      if (score >= visit.window.beta) {
        if (!move.noisy()) {
          learn_from_cutoff(visit, {failed_quiets.data(), failures});
        }
        return;
      }
      visit.window.alpha = score;
      node.line.assign(move.move(), path_[visit.ply + 1].line);
    }
    if (!move.noisy() && failures < failed_quiets.size()) {
      failed_quiets[failures++] = move.move();
    }
    if (uses(Feature::LateMoves) && may_prune(visit) &&
        visit.moves_tried >= margins::moves_worth_trying(visit.depth, visit.improving)) {
      picker.drop_idle_moves();
    }
  }
}

inline int Searcher::reduction(const Visit& visit, FlaggedMove move) const {
  using margins::kPly;
  const bool principal = visit.role == Role::Principal;
  if (!uses(Feature::Reductions) || visit.depth < 3 || visit.moves_tried < (principal ? 2 : 1)) {
    return 0;
  }
  const Node& node = path_[visit.ply];
  int parts = margins::late_move_reduction(visit.depth, visit.moves_tried + 1);
  parts += (visit.role == Role::Cut ? kPly : 0) + (visit.improving ? 0 : kPly / 2);
  parts -= (principal ? kPly : 0) + (move.check() ? kPly : 0);
  if (move.noisy() || move.move() == node.killers[0] || move.move() == node.killers[1]) {
    parts -= kPly;
  }
  if (!move.noisy()) {
    parts -= history_.merit(node.position(), node.approach, move.move()) / 10;
  }
  return std::clamp(parts / kPly, 0, visit.depth - 2);
}

inline Score Searcher::search_move(const Visit& visit, FlaggedMove move, int plies_reduced) {
  const int ply = visit.ply + 1;
  const bool extends = move.check() && uses(Feature::CheckExtension) && ply <= 2 * root_depth_ &&
                       exchange_gains(path_[visit.ply].position(), move, 0);
  const int depth = extends ? visit.depth : visit.depth - 1;
  path_.play(visit.ply, move);
  if (depth > 0) {
    shared_.table.prefetch(table_key(ply));
  }
  if (const auto settled = arrive(ply)) {
    return -*settled;
  }

  const bool principal = visit.role == Role::Principal;
  const Window probe = visit.window.null().for_reply();
  if (plies_reduced > 0) {
    const Score score = -search(ply, depth - plies_reduced, probe, Role::Cut);
    if (score <= visit.window.alpha || stopped()) {
      return score;
    }
  }
  if (!principal || (visit.moves_tried > 0 && uses(Feature::NullWindows))) {
    const Score score = -search(ply, depth, probe, visit.role == Role::Cut ? Role::All : Role::Cut);
    if (!principal || score <= visit.window.alpha || stopped()) {
      return score;
    }
  }
  return -search(ply, depth, visit.window.for_reply(), Role::Principal);
}

void Searcher::learn_from_cutoff(const Visit& visit, std::span<const Move> quiets_that_failed) {
  Node& node = path_[visit.ply];
  if (node.killers[0] != visit.best_move) {
    node.killers = {visit.best_move, node.killers[0]};
  }
  if (uses(Feature::History)) {
    const int bonus = margins::history_bonus(visit.depth);
    history_.reward(node.position(), node.approach, visit.best_move, bonus);
    for (const Move move : quiets_that_failed) {
      history_.reward(node.position(), node.approach, move, -bonus);
    }
  }
}

/// `deficit` is how far the mover stands below alpha.
inline bool Searcher::worth_quiescing(const Node& node, int plies, FlaggedMove move,
                                      Score deficit) const {
  const Kind promotion = move.move().promotion();
  if (!move.noisy() || (promotion != NoKind && promotion != Queen) ||
      (plies >= margins::kWideQuiescencePlies && move.move().to() != node.approach[0] % 64)) {
    return false;
  }
  if (uses(Feature::Futility) && promotion == NoKind && !move.check() && !node.in_check &&
      kExchangeValue[victim_of(node.position(), move)] + margins::kCaptureSurplus <= deficit) {
    return false;
  }
  return !uses(Feature::QuiescenceExchanges) || exchange_gains(node.position(), move, 0);
}

Score Searcher::quiesce(int ply, int plies, Window window) {
  Node& node = path_[ply];
  const Score standing = evaluate(node);
  Score best = std::max(standing, mated_at(ply));
  if (best >= window.beta) {
    return best;
  }
  window.alpha = std::max(window.alpha, best);

  MoveSource moves = source(ply);
  moves.open(node.in_check ? Mode::All : Mode::Captures);
  while (const FlaggedMove* move = moves.next()) {
    if (best > -kMateBound && !worth_quiescing(node, plies, *move, window.alpha - standing)) {
      continue;
    }
    path_.play(ply, *move);
    const auto settled = arrive(ply + 1);
    const Score score = settled ? -*settled : -quiesce(ply + 1, plies + 1, window.for_reply());
    if (score >= window.beta || stopped()) {
      return score;
    }
    best = std::max(best, score);
    if (score > window.alpha) {
      window.alpha = score;
      node.line.assign(move->move(), path_[ply + 1].line);
    }
  }
  return best;
}

}  // namespace quadrille
