#include "search/searcher.hpp"

#include <algorithm>
#include <utility>

#include "search/margins.hpp"
#include "search/move_picker.hpp"
#include "timed/host_costs.hpp"

namespace quadrille {
namespace {

/// Keeps a search for a mate from trusting what a selective search left in the table.
constexpr std::uint64_t kMateSearchSalt = 0x94d049bb133111eb;
/// Keeps a search that ignores a claim apart from those that respect it.
constexpr std::uint64_t kPlayOnSalt = 0xbf58476d1ce4e5b9;

/// An entry from before a position stood twice may hold a win that passes through it.
std::uint64_t salt_for(const SearchShared& shared) {
  std::uint64_t salt = shared.control.limits().mate ? kMateSearchSalt : 0;
  for (const Position& repeated : shared.game.repeated()) {
    salt += repeated.key() * kMateSearchSalt;
  }
  return salt;
}

}  // namespace

Searcher::Searcher(const SearchShared& shared, Strand& strand, Experience& experience)
    : shared_(shared),
      strand_(strand),
      history_(experience.history),
      correction_(experience.correction),
      path_(shared.game, shared.evaluator),
      selector_(shared.features, path_, history_, shared.evaluator),
      grades_(shared.features),
      table_salt_(salt_for(shared)),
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

Score Searcher::search_root_move(Visit& root, FlaggedMove move) {
  root_depth_ = root.depth;
  return search_move(root, move, move.noisy() ? 0 : selector_.reduction(root, move));
}

Score Searcher::glance(FlaggedMove move, std::optional<Score> verdict) {
  path_.play(0, move);
  const Node& next = path_[1];
  if (!shared_.in_endgames(next.position())) {
    return -grades_.undecided(shared_.evaluator.score(next.sums));
  }
  const Score score = verdict ? *verdict : -endgame_score(1);
  return score == kDraw ? -grades_.draw(next.sums) : score;
}

bool Searcher::enters_claim(FlaggedMove move) {
  path_.play(0, move);
  const Position& next = path_[1].position();
  if (!shared_.game.can_claim_in(next) || is_dead(next)) {
    return false;
  }
  MoveSource replies = source(1);
  replies.open(Mode::All);
  return replies.next() != nullptr;
}

Score Searcher::play_on(FlaggedMove move, int depth) {
  root_depth_ = depth;
  path_.play(0, move);
  path_[1].job.position.set_halfmove_clock(0);
  table_salt_ ^= kPlayOnSalt;
  const auto settled = arrive(1);
  const Score score =
      settled ? *settled : search(1, depth - 1, {-kInfinity, kInfinity}, Role::Principal);
  table_salt_ ^= kPlayOnSalt;
  return -score;
}

void Searcher::account() {
  constexpr std::uint64_t kNodesBetweenTurns = 32;
  const std::uint64_t fresh = nodes_ - std::exchange(nodes_accounted_, nodes_);
  shared_.control.spend(fresh * timed::host_costs::kNode);
  shared_.control.account(fresh);
  const std::uint64_t allowance = shared_.control.allowance();
  next_account_ =
      nodes_ + (shared_.crew != nullptr ? std::min(allowance, kNodesBetweenTurns) : allowance);
}

inline Score Searcher::evaluate(const Node& node) const {
  if (node.in_check) {
    return -kInfinity;
  }
  const Score score = shared_.evaluator.score(node.sums);
  if (!uses(Feature::Correction)) {
    return grades_.undecided(score);
  }
  // A lead that has brought no capture or pawn move for long is worth less.
  const int idle_plies = std::min(node.position().halfmove_clock(), kFiftyMovePlies);
  return grades_.undecided(score * (256 - idle_plies) / 256 +
                           correction_.of(node.position(), node.approach));
}

inline std::optional<Score> Searcher::arrive(int ply) {
  const auto score = arrive_by_rules(ply);
  return !score && shared_.in_endgames(path_[ply].position()) ? consult_endgames(ply) : score;
}

std::optional<Score> Searcher::arrive_by_rules(int ply) {
  deepest_ply_ = std::max(deepest_ply_, ply);
  if (++nodes_ >= next_account_) [[unlikely]] {
    account();
    if (shared_.crew != nullptr) {
      give_way();
    }
  }
  if (stopped() || is_draw(ply)) {
    return grades_.draw(path_[ply].sums);
  }
  if (ply == kMaxPly) [[unlikely]] {
    return grades_.undecided(shared_.evaluator.score(path_[ply].sums));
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

/// An entry does not know how near the fifty-move rule is.
inline bool Searcher::settles(const Entry& entry, int ply, Window window) const {
  constexpr int kPliesOfDoubt = 10;
  const Score size = std::abs(entry.score);
  const int unless_mate = size >= endgame::kLeastWinScore ? kFiftyMovePlies : kPliesOfDoubt;
  const int plies_needed = is_mate(entry.score) ? kMate - size - ply : unless_mate;
  return entry.settles(window.alpha, window.beta) &&
         path_[ply].position().halfmove_clock() + plies_needed <= kFiftyMovePlies;
}

Score Searcher::search(int ply, int depth, Window window, Role role, Move excluded) {
  if (depth <= 0) {
    return quiesce(ply, 0, window);
  }
  if (mated_at(ply) >= window.beta || mates_at(ply + 1) <= window.alpha) {
    return mated_at(ply) >= window.beta ? window.beta : window.alpha;
  }
  Node& node = path_[ply];
  node.standing = evaluate(node);
  auto entry = shared_.table.probe(table_key(ply), ply);
  if (excluded) {
    entry.reset();
  }
  // A principal node is searched again, because the table keeps no line to go with its score.
  if (role != Role::Principal && entry && entry->depth >= depth && settles(*entry, ply, window)) {
    return entry->score;
  }

  path_[ply + 1].killers = {};
  Visit visit = {.ply = ply,
                 .depth = std::min(depth, kMaxDepth),
                 .window = window,
                 .role = role,
                 .excluded = excluded,
                 .improving = path_.improving(ply),
                 .hash_move = entry ? entry->move : Move{}};
  if (role != Role::Principal && !node.in_check && !is_mate(window.beta) && !excluded) {
    const bool refined =
        entry && !is_mate(entry->score) && entry->settles(node.standing, node.standing);
    if (const auto score = settle_by_standing(visit, refined ? entry->score : node.standing)) {
      return *score;
    }
  }
  if (entry && entry->move) {
    if (const auto score = test_singularity(visit, *entry)) {
      return *score;
    }
  } else if (uses(Feature::Reductions) && depth >= margins::kFirstUnguidedDepth &&
             role != Role::All && !excluded) {
    // With no move to try first, a shallower search finds one more cheaply.
    --visit.depth;
  }

  if (shared_.crew == nullptr || errand_ != nullptr) {
    search_moves(visit);
  } else {
    search_in_crew(visit);
  }
  if (stopped()) {
    return kDraw;
  }
  if (excluded) {
    return std::max(visit.best, mated_at(ply));
  }
  if (visit.best == -kInfinity) {
    return node.in_check ? mated_at(ply) : grades_.draw(node.sums);
  }
  record(visit);
  return visit.best;
}

inline std::optional<Score> Searcher::test_singularity(Visit& visit, const Entry& entry) {
  if (!uses(Feature::SingularExtension) || visit.depth < margins::kFirstSingularDepth ||
      entry.depth < visit.depth - margins::kStalestSingular || entry.bound == Bound::Upper ||
      is_mate(entry.score) || visit.ply >= 2 * root_depth_) {
    return std::nullopt;
  }
  const Score bar = grades_.plus(entry.score, -margins::singular_lead(visit.depth));
  const Score rival = search(visit.ply, (visit.depth - 1) / 2, {bar - 1, bar},
                             visit.role == Role::Cut ? Role::Cut : Role::All, visit.hash_move);
  if (stopped()) {
    return kDraw;
  }
  if (rival < bar) {
    const bool twice = visit.role != Role::Principal &&
                       grades_.lead(bar, rival) > margins::kDoublySingular &&
                       path_[visit.ply].double_extensions < margins::kMostDoubleExtensions;
    visit.hash_extension = twice ? 2 : 1;
  } else if (bar >= visit.window.beta && visit.role != Role::Principal &&
             !is_mate(visit.window.beta)) {
    return bar;
  } else if (entry.score >= visit.window.beta || visit.role == Role::Cut) {
    visit.hash_extension = -1;
  }
  return std::nullopt;
}

inline void Searcher::record(const Visit& visit) {
  const Node& node = path_[visit.ply];
  const Bound inside = visit.best_move ? Bound::Exact : Bound::Upper;
  const Entry entry = {visit.best_move, visit.best, visit.depth,
                       visit.best >= visit.window.beta ? Bound::Lower : inside};
  shared_.table.store(table_key(visit.ply), visit.ply, entry);

  if (uses(Feature::History) && !visit.best_move && node.quiet_entry && visit.role == Role::Cut) {
    // The last move had no answer, where one was expected.
    const Node& parent = path_[visit.ply - 1];
    history_.reward(parent.position(), parent.approach, node.quiet_entry,
                    margins::history_bonus(visit.depth) / 2);
  }

  // A capture or a mate is no error of the evaluation's.
  if (uses(Feature::Correction) && !node.in_check &&
      !takes_a_man(node.position(), visit.best_move) && !is_mate(visit.best) &&
      entry.settles(node.standing, node.standing)) {
    correction_.learn(node.position(), node.approach, visit.depth,
                      grades_.lead(visit.best, node.standing));
  }
}

inline std::optional<Score> Searcher::settle_by_standing(const Visit& visit, Score estimate) {
  const Score beta = visit.window.beta;
  const Score lead = grades_.lead(estimate, beta);
  if (uses(Feature::Futility) && visit.depth <= margins::kDeepestPruning &&
      lead >= margins::safe_lead(visit.depth, visit.improving)) {
    return grades_.plus(beta, lead / 2);
  }
  if (uses(Feature::Futility) && -lead > margins::lost_cause(visit.depth)) {
    if (const Score score = quiesce(visit.ply, 0, visit.window);
        stopped() || (score < beta && !is_mate(score))) {
      return score;
    }
  }
  return try_null_move(visit, lead);
}

inline std::optional<Score> Searcher::try_null_move(const Visit& visit, Score lead) {
  const Node& node = path_[visit.ply];
  const Score beta = visit.window.beta;
  if (!uses(Feature::NullMove) || lead < 0 || visit.depth < margins::kFirstNullMoveDepth ||
      node.approach[0] == kNoArrival || visit.ply == verifying_ply_ ||
      !has_pieces(node.position())) {
    return std::nullopt;
  }
  path_.pass(visit.ply);
  shared_.table.prefetch(table_key(visit.ply + 1));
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

/// What the searchers of one node's moves share.
struct Searcher::MoveLoop {  // NOLINT(*-member-init): the list is filled as it is used
  MoveLoop(Visit& searched, Node& at, MoveSource source, const History& history, bool exchanges)
      : visit(searched),
        node(at),
        picker(source, at.position(), history,
               {searched.hash_move, at.killers, at.approach, exchanges}) {}

  Visit& visit;
  Node& node;
  MovePicker picker;
  std::array<Move, 32> failed_quiets;
  std::size_t failures = 0;
};

[[gnu::always_inline]] inline bool Searcher::search_next_move(MoveLoop& loop) {
  Visit& visit = loop.visit;
  MovePicker& picker = loop.picker;
  if (selector_.has_tried_enough(visit)) {
    picker.drop_idle_moves();
  }
  const FlaggedMove* const picked = picker.next();
  if (picked == nullptr) {
    return false;
  }
  const FlaggedMove move = *picked;
  if (visit.depth > 1) {
    shared_.table.prefetch(loop.node.position().likely_key_after(move.move()) ^ table_salt_);
  }
  const bool late = !move.noisy() || picker.gave_deferred();
  const int plies_reduced = late ? selector_.reduction(visit, move) : 0;
  const auto verdict =
      late ? selector_.judge(visit, move, plies_reduced) : Selector::Verdict::Search;
  if (verdict == Selector::Verdict::SkipAllIdle) {
    picker.drop_idle_moves();
  }
  if (verdict != Selector::Verdict::Search || move.move() == visit.excluded) {
    return true;
  }

  const Score score = search_move(visit, move, plies_reduced);
  if (stopped()) {
    return false;
  }
  ++visit.moves_scored;
  visit.best = std::max(visit.best, score);
  if (score > visit.window.alpha) {
    visit.best_move = move.move();
    if (score >= visit.window.beta) {
      if (!move.noisy()) {
        learn_from_cutoff(loop.node, visit, {loop.failed_quiets.data(), loop.failures});
      }
      return false;
    }
    visit.window.alpha = score;
    loop.node.line.assign(move.move(), path_[visit.ply + 1].line);
  }
  if (!move.noisy() && loop.failures < loop.failed_quiets.size()) {
    loop.failed_quiets[loop.failures++] = move.move();
  }
  return true;
}

void Searcher::search_moves(Visit& visit) {
  MoveLoop loop(visit, path_[visit.ply], source(visit.ply), history_, uses(Feature::Exchanges));
  if (const auto hope = selector_.futile_hope(visit, visit.depth);
      hope && visit.role != Role::Principal) {
    visit.best = *hope;
    loop.picker.drop_idle_moves();
  }
  share(visit, [&loop](Searcher& searcher) { return searcher.search_next_move(loop); });
}

inline Score Searcher::search_move(Visit& live, FlaggedMove move, int plies_reduced) {
  Visit visit = live.begin_move();
  const int ply = visit.ply + 1;
  const bool extends = move.check() && uses(Feature::CheckExtension) && ply <= 2 * root_depth_ &&
                       exchange_gains(path_[visit.ply].position(), move, 0);
  const int singular = move.move() == visit.hash_move ? visit.hash_extension : 0;
  int depth = visit.depth - 1 + (singular != 0 ? singular : static_cast<int>(extends));
  path_.play(visit.ply, move);
  path_[ply].double_extensions += singular == 2 ? 1 : 0;
  if (const auto settled = arrive(ply)) {
    return -*settled;
  }

  const bool principal = visit.role == Role::Principal;
  // A move that beat an alpha which has since risen is probed again.
  for (const int full_depth = depth;; depth = full_depth) {
    const Window probe = visit.window.null().for_reply();
    if (plies_reduced > 0) {
      const Score score = -search(ply, depth - plies_reduced, probe, Role::Cut);
      if (score <= visit.window.alpha || stopped()) {
        return score;
      }
      if (principal && visit.catch_up(live)) {
        continue;
      }
      const Score rival = live.best == -kInfinity ? visit.window.alpha : live.best;
      depth += visit.ply > 0 ? margins::second_look(depth, grades_.lead(score, rival)) : 0;
    }
    if (!principal || (visit.moves_tried > 0 && uses(Feature::NullWindows))) {
      const Score score =
          -search(ply, depth, probe, visit.role == Role::Cut ? Role::All : Role::Cut);
      if (!principal || score <= visit.window.alpha || stopped()) {
        return score;
      }
    }
    if (!visit.catch_up(live)) {
      break;
    }
  }
  return -search(ply, depth, visit.window.for_reply(), Role::Principal);
}

void Searcher::learn_from_cutoff(Node& node, const Visit& visit,
                                 std::span<const Move> quiets_that_failed) {
  if (node.killers[0] != visit.best_move) {
    node.killers = {visit.best_move, node.killers[0]};
  }
  if (uses(Feature::History)) {
    const bool clear = grades_.lead(visit.best, visit.window.beta) > margins::kClearCutoff;
    const int bonus = margins::history_bonus(clear ? visit.depth + 1 : visit.depth);
    history_.reward(node.position(), node.approach, visit.best_move, bonus);
    for (const Move move : quiets_that_failed) {
      history_.reward(node.position(), node.approach, move, -bonus);
    }
  }
}

Score Searcher::quiesce(int ply, int plies, Window window) {
  Node& node = path_[ply];
  const Score standing = evaluate(node);
  Score best = std::max(standing, mated_at(ply));
  if (best >= window.beta) {
    return best;
  }
  const bool uses_table = uses(Feature::QuiescenceTable) && window.beta == window.alpha + 1;
  window.alpha = std::max(window.alpha, best);
  shared_.table.prefetch(table_key(ply));

  MoveSource moves = source(ply);
  moves.open(node.in_check ? Mode::All : Mode::Captures);
  Move best_move{};
  bool searched = false;
  while (const FlaggedMove* move = best < window.beta ? moves.next() : nullptr) {
    if (best > -endgame::kLeastWinScore &&
        !selector_.worth_quiescing(node, plies, *move, grades_.lead(window.alpha, standing))) {
      continue;
    }
    // Asked this late, the table is seldom asked, and its entry has had time to reach the cache.
    if (!std::exchange(searched, true) && uses_table) {
      const auto entry = shared_.table.probe(table_key(ply), ply);
      if (entry && settles(*entry, ply, window)) {
        return entry->score;
      }
    }
    path_.play(ply, *move);
    const auto settled = arrive(ply + 1);
    const Score score = settled ? -*settled : -quiesce(ply + 1, plies + 1, window.for_reply());
    if (stopped()) {
      return kDraw;
    }
    best = std::max(best, score);
    if (score >= window.beta) {
      best_move = move->move();
    } else if (score > window.alpha) {
      window.alpha = score;
      node.line.assign(move->move(), path_[ply + 1].line);
    }
  }
  if (uses_table && searched) {
    shared_.table.store(table_key(ply), ply,
                        {best_move, best, 0, best_move ? Bound::Lower : Bound::Upper});
  }
  return best;
}

}  // namespace quadrille
