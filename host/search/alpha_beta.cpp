// Fail-soft principal variation search (PVS). docs/search.md lists the same steps, and
// parameters.hpp has their margins. Margins go through `grades_`, so that graded draws do not
// change what is pruned.

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "chess/stalemate.hpp"
#include "search/king_ring.hpp"
#include "search/move_picker.hpp"
#include "search/searcher.hpp"

namespace quadrille {
namespace {

/// Sixteen times log2, linear between the powers of two. Integers keep the node count the same with
/// every maths library.
constexpr auto kLogarithms = [] {
  std::array<int, 64> table{};
  for (unsigned value = 1; value < table.size(); ++value) {
    const unsigned whole = std::bit_width(value) - 1;
    table[value] = static_cast<int>(16 * whole + (16 * value >> whole) - 16);
  }
  return table;
}();

int history_bonus(const Parameters& tuned, int depth) {
  return std::min(tuned.history_per_ply * depth - tuned.history_offset, tuned.history_max_bonus);
}

bool is_hash_move_or_killer(const Node& node, const StackEntry& entry, Move move) {
  return move == node.hash_move || move == entry.killers[0] || move == entry.killers[1];
}

}  // namespace

Score Searcher::search(int ply, int depth, Window window, NodeType type, Move excluded) {
  assert(-kInfinity <= window.alpha && window.alpha < window.beta && window.beta <= kInfinity);
  assert(type == NodeType::Pv || window.beta == window.alpha + 1);
  assert(0 < ply && ply < kMaxPly);
  const bool pv_node = type == NodeType::Pv;

  // Step 1. Quiescence search at the horizon. After a null move, it must see a threat of mate.
  if (depth <= 0) {
    return stack_[ply].continuation[0] == kNoPieceTo ? quiescence_with_checks(ply, window)
                                                     : quiescence(ply, 0, window);
  }

  // Step 2. Mate distance pruning.
  if (mated_at(ply) >= window.beta || mates_at(ply + 1) <= window.alpha) {
    return mated_at(ply) >= window.beta ? window.beta : window.alpha;
  }

  // Step 3. Static evaluation, with correction history.
  StackEntry& entry = stack_[ply];
  entry.static_eval = static_eval(entry);

  // Step 4. Transposition table cutoff. Not at a PV node, as an entry keeps no line.
  auto tt_entry = context_.tt.probe(tt_key(ply), ply);
  if (excluded) {
    tt_entry.reset();
  }
  if (!pv_node && tt_entry && tt_entry->depth >= depth &&
      allows_tt_cutoff(*tt_entry, ply, window)) {
    return tt_entry->score;
  }

  // Pruning presumes that there is a move, so a stalemate must be found first.
  if (!pv_node && !entry.in_check && may_be_stalemate(entry.board) && !has_legal_move(ply)) {
    return grades_.draw(entry.accumulator);
  }

  stack_[ply + 1].killers = {};
  stack_[ply + 2].cutoffs = 0;
  Node node = {.ply = ply,
               .depth = std::min(depth, kMaxDepth),
               .window = window,
               .type = type,
               .excluded = excluded,
               .improving = stack_.improving(ply),
               .hash_move = tt_entry ? tt_entry->move : Move{}};

  // Steps 5 to 7 prune the whole node, by how far its evaluation exceeds beta. The table's score
  // is the better evaluation if its bound points away from the static one.
  if (!pv_node && !entry.in_check && !is_mate(window.beta) && !excluded) {
    const bool refined = tt_entry && !is_mate(tt_entry->score) &&
                         tt_entry->cuts_off(entry.static_eval, entry.static_eval);
    const Score excess = grades_.lead(refined ? tt_entry->score : entry.static_eval, window.beta);
    if (const auto score = reverse_futility_pruning(node, excess)) {
      return *score;
    }
    if (const auto score = razoring(node, excess)) {
      return *score;
    }
    if (const auto score = null_move_pruning(node, excess)) {
      return *score;
    }
  }

  // Step 8. Singular extension of the hash move; or with none, internal iterative reduction (IIR).
  if (node.hash_move) {
    if (const auto score = singular_extension(node, *tt_entry)) {
      return *score;
    }
  } else if (uses(Feature::Lmr) && depth >= tuned().iir_min_depth && type != NodeType::All &&
             !excluded) {
    --node.depth;
  }

  // Steps 9 to 16. The move loop.
  entry.threats = Threats(entry.board);
  search_moves(node);
  if (stopped()) {
    return kDraw;
  }
  if (excluded) {
    return std::max(node.best, mated_at(ply));
  }

  // Step 17. Checkmate and stalemate.
  if (node.best == -kInfinity) {
    return entry.in_check ? mated_at(ply) : grades_.draw(entry.accumulator);
  }

  // Step 18.
  store(node);
  return node.best;
}

/// Step 5. Reverse futility pruning (RFP). An evaluation that needed much correction is in doubt.
inline std::optional<Score> Searcher::reverse_futility_pruning(const Node& node,
                                                               Score excess) const {
  const Score margin =
      tuned().rfp_per_ply * node.depth - (node.improving ? tuned().rfp_improving : 0);
  const StackEntry& entry = stack_[node.ply];
  const Position& board = entry.board;
  excess -= std::abs(grades_.plain(entry.static_eval) - entry.accumulator.score) *
            tuned().rfp_correction_percent / 100;
  if (uses(Feature::Futility) && node.depth <= tuned().pruning_max_depth &&
      excess >= std::max(margin, 0) &&
      (node.depth <= tuned().king_attack_max_depth || !attacks_king_ring(board, !board.mover()))) {
    return grades_.plus(node.window.beta, excess / 2);
  }
  return std::nullopt;
}

/// Step 6. Razoring: far below alpha, quiescence decides.
inline std::optional<Score> Searcher::razoring(const Node& node, Score excess) {
  if (uses(Feature::Futility) && node.depth <= tuned().razoring_max_depth &&
      -excess > tuned().razoring_per_ply * node.depth) {
    const Score score = quiescence_with_checks(node.ply, node.window);
    if (stopped() || (score < node.window.beta && !is_mate(score))) {
      return score;
    }
  }
  return std::nullopt;
}

/// Step 7. Null move pruning (NMP), with a verification search against zugzwang when deep.
inline std::optional<Score> Searcher::null_move_pruning(const Node& node, Score excess) {
  const StackEntry& entry = stack_[node.ply];
  const Score beta = node.window.beta;
  if (!uses(Feature::NullMove) || excess < 0 || node.depth < tuned().nmp_min_depth ||
      entry.continuation[0] == kNoPieceTo || node.ply < nmp_min_ply_ || !has_pieces(entry.board)) {
    return std::nullopt;
  }
  stack_.make_null_move(node.ply);
  context_.tt.prefetch(tt_key(node.ply + 1));
  const int reduction = tuned().nmp_reduction + node.depth / tuned().nmp_depth_divisor +
                        std::min(excess / tuned().nmp_eval_divisor, tuned().nmp_max_eval_reduction);
  const int depth = node.depth - 1 - reduction;
  const auto known = enter(node.ply + 1);
  const Score score =
      known ? -*known : -search(node.ply + 1, depth, node.window.negated(), NodeType::All);
  if (stopped()) {
    return kDraw;
  }
  if (score < beta) {
    return std::nullopt;
  }
  if (node.depth >= tuned().nmp_verification_depth) {
    // A spare move may only put the zugzwang off, so most of this search has no null move.
    const int outer = std::exchange(nmp_min_ply_, node.ply + 1 + 3 * depth / 4);
    const Score verified = search(node.ply, depth, node.window, NodeType::Cut);
    nmp_min_ply_ = outer;
    if (verified < beta && !stopped()) {
      return std::nullopt;
    }
  }
  // A win that begins with a null move proves nothing.
  return std::abs(score) >= endgame::kLeastWinScore ? beta : score;
}

/// Step 8. Searches the other moves against a bound just below the hash move's score. If they fail,
/// it is extended once or twice. If one beats beta too, that is a multi-cut; failing that, the hash
/// move may get a negative extension.
inline std::optional<Score> Searcher::singular_extension(Node& node, const TtEntry& tt_entry) {
  if (!uses(Feature::SingularExtension) || node.depth < tuned().singular_min_depth ||
      tt_entry.depth < node.depth - tuned().singular_tt_depth_slack ||
      tt_entry.bound == Bound::Upper || is_mate(tt_entry.score) || node.ply >= 2 * root_depth_) {
    return std::nullopt;
  }
  const bool pv_node = node.type == NodeType::Pv;
  const Score singular_beta =
      grades_.plus(tt_entry.score, -(tuned().singular_per_16_plies * node.depth / 16));
  const Score others = search(node.ply, (node.depth - 1) / 2, {singular_beta - 1, singular_beta},
                              pv_node ? NodeType::All : node.type, node.hash_move);
  if (stopped()) {
    return kDraw;
  }
  if (others < singular_beta) {
    const bool twice = !pv_node &&
                       grades_.lead(singular_beta, others) > tuned().double_extension_margin &&
                       stack_[node.ply].double_extensions < tuned().max_double_extensions;
    node.hash_extension = twice ? 2 : 1;
  } else if (singular_beta >= node.window.beta && !pv_node && !is_mate(node.window.beta)) {
    return singular_beta;
  } else if (tt_entry.score >= node.window.beta || node.type == NodeType::Cut) {
    node.hash_extension = -1;
  }
  return std::nullopt;
}

/// What lasts from one of a node's moves to the next.
struct Searcher::MoveLoop {  // NOLINT(*-member-init): the list is filled as it is used
  MoveLoop(Node& searched, StackEntry& at, MoveSource source, const QuietHistory& history, bool see)
      : node(searched),
        entry(at),
        picker(source, at.board, at.threats, history,
               {searched.hash_move, at.killers, at.continuation, see}) {}

  Node& node;
  StackEntry& entry;
  MovePicker picker;
  std::array<Move, 32> quiets_tried;
  std::size_t quiet_count = 0;
};

/// The most that a quiet move is expected to score with `depth` left, if that cannot raise alpha.
inline std::optional<Score> Searcher::futility_bound(const Node& node, int depth) const {
  const StackEntry& entry = stack_[node.ply];
  const Score bound =
      grades_.plus(entry.static_eval, tuned().futility_base + tuned().futility_per_ply * depth);
  return uses(Feature::Futility) && node.depth <= tuned().pruning_max_depth && !entry.in_check &&
                 bound <= node.window.alpha && !is_mate(node.window.alpha) &&
                 (node.depth <= tuned().king_attack_max_depth ||
                  !attacks_king_ring(entry.board, entry.board.mover()))
             ? std::optional(bound)
             : std::nullopt;
}

/// No move is pruned while the best score is a loss, so that a mate score is always proven.
inline bool Searcher::may_prune_moves(const Node& node) const {
  return node.depth <= tuned().pruning_max_depth && !stack_[node.ply].in_check &&
         node.avoids_loss();
}

void Searcher::search_moves(Node& node) {
  MoveLoop loop(node, stack_[node.ply], move_source(node.ply), history_, uses(Feature::See));

  // Step 9. Futility pruning of all quiet moves, before the card is asked for them.
  if (const auto bound = futility_bound(node, node.depth); bound && node.type != NodeType::Pv) {
    node.best = *bound;
    loop.picker.skip_quiets_but_checks();
  }
  while (search_next_move(loop)) {
  }
}

/// False once the node is done.
[[gnu::always_inline]] inline bool Searcher::search_next_move(MoveLoop& loop) {
  Node& node = loop.node;
  MovePicker& picker = loop.picker;

  // Step 10. Late move pruning (LMP).
  if (uses(Feature::LateMovePruning) && may_prune_moves(node) &&
      node.moves_tried > (tuned().lmp_base + node.depth * node.depth) / (node.improving ? 1 : 2)) {
    picker.skip_quiets_but_checks();
  }

  const FlaggedMove* const picked = picker.next();
  if (picked == nullptr) {
    return false;
  }
  const FlaggedMove move = *picked;
  if (node.depth > 1) {
    context_.tt.prefetch(loop.entry.board.likely_key_after(move.move()) ^ tt_salt_);
  }

  // Steps 11 and 12 apply to quiet moves and bad captures.
  const bool reducible = !move.noisy() || picker.gave_bad_noisy();
  const int reduction = reducible ? late_move_reduction(node, move) : 0;
  const Prune prune = reducible ? prune_move(node, move, reduction) : Prune::No;
  if (prune == Prune::AllQuiets) {
    picker.skip_quiets_but_checks();
  }
  if (prune != Prune::No || move.move() == node.excluded) {
    return true;
  }

  // Steps 13 to 15.
  const Score score = search_move(node, move, reduction);
  if (stopped()) {
    return false;
  }
  assert(-kInfinity < score && score < kInfinity);

  // Step 16. Raise alpha, or cut off.
  node.best = std::max(node.best, score);
  if (score > node.window.alpha) {
    node.best_move = move.move();
    if (score >= node.window.beta) {
      ++loop.entry.cutoffs;
      if (!move.noisy()) {
        update_quiet_histories(node, loop.entry, {loop.quiets_tried.data(), loop.quiet_count});
      }
      return false;
    }
    assert(node.type == NodeType::Pv);
    node.window.alpha = score;
    loop.entry.pv.assign(move.move(), stack_[node.ply + 1].pv);
  }
  if (!move.noisy() && loop.quiet_count < loop.quiets_tried.size()) {
    loop.quiets_tried[loop.quiet_count++] = move.move();
  }
  return true;
}

/// Step 11. Late move reductions (LMR), in plies.
inline int Searcher::late_move_reduction(const Node& node, FlaggedMove move) const {
  constexpr int kPly = 1024;
  const bool pv_node = node.type == NodeType::Pv;
  if (!uses(Feature::Lmr) || node.depth < tuned().lmr_min_depth ||
      node.moves_tried < (pv_node ? 2 : 1)) {
    return 0;
  }
  const StackEntry& entry = stack_[node.ply];
  int reduction = tuned().lmr_base + kLogarithms[std::min(node.depth, 63)] *
                                         kLogarithms[std::min(node.moves_tried + 1, 63)] *
                                         tuned().lmr_log_sixteenths / 16;
  reduction += node.type == NodeType::Cut ? tuned().lmr_cut_node : 0;
  reduction += node.improving ? 0 : tuned().lmr_not_improving;
  reduction += stack_[node.ply + 1].cutoffs > 2 ? tuned().lmr_many_cutoffs : 0;
  reduction -= pv_node ? tuned().lmr_pv_node : 0;
  reduction -= move.check() ? tuned().lmr_check : 0;
  if (move.noisy() || is_hash_move_or_killer(node, entry, move.move())) {
    reduction -= tuned().lmr_noisy_or_killer;
  }
  if (!move.noisy()) {
    reduction -= history_.score(entry.board, entry.history_keys(), move.move()) /
                 tuned().lmr_history_divisor;
  }
  return std::clamp(reduction / kPly, 0, node.depth - 2);
}

/// Step 12. Futility, history and SEE pruning of one move. Quiet moves come roughly by history, so
/// one that fails either of the first two takes the rest with it.
inline Searcher::Prune Searcher::prune_move(Node& node, FlaggedMove move, int reduction) const {
  if (move.check() || !may_prune_moves(node)) {
    return Prune::No;
  }
  const StackEntry& entry = stack_[node.ply];
  const int depth = move.noisy() ? node.depth : node.depth - reduction;
  const auto has_bad_history = [&] {
    return uses(Feature::LateMovePruning) &&
           history_.score(entry.board, entry.history_keys(), move.move()) <
               -tuned().history_pruning_per_ply * node.depth;
  };
  const auto bound = move.noisy() ? std::nullopt : futility_bound(node, depth);
  if (bound || (!move.noisy() && has_bad_history())) {
    node.best = std::max(node.best, bound.value_or(-kInfinity));
    return is_hash_move_or_killer(node, entry, move.move()) ? Prune::ThisMove : Prune::AllQuiets;
  }
  const Score see_margin =
      (move.noisy() ? tuned().see_noisy_per_ply : tuned().see_quiet_per_ply) * depth;
  return uses(Feature::See) && !see_ge(entry.board, move, -see_margin) ? Prune::ThisMove
                                                                       : Prune::No;
}

/// Makes `move`, and returns its score for the side that made it.
inline Score Searcher::search_move(Node& node, FlaggedMove move, int reduction) {
  const bool first = node.moves_tried++ == 0;
  const int ply = node.ply + 1;

  // Step 13. Extensions: singular, or else of a check that SEE finds safe.
  const bool check_extension = move.check() && uses(Feature::CheckExtension) &&
                               ply <= 2 * root_depth_ && see_ge(stack_[node.ply].board, move, 0);
  const int singular = move.move() == node.hash_move ? node.hash_extension : 0;
  int depth = node.depth - 1 + (singular != 0 ? singular : static_cast<int>(check_extension));
  assert(reduction == 0 || (0 < reduction && reduction < node.depth - 1));

  // Step 14. Make the move. Draws by rule and tablebase hits need no search.
  stack_.make_move(node.ply, move);
  stack_[ply].double_extensions += singular == 2 ? 1 : 0;
  if (const auto known = enter(ply)) {
    return -*known;
  }

  // Step 15. PVS: a reduced null-window search, then a full-depth one, then a full-window one, each
  // only if the last beat alpha, and never the same one twice. The history learns whether the
  // second bore out the first.
  const bool pv_node = node.type == NodeType::Pv;
  const int full_depth = depth;
  const Window null_window = node.window.null().negated();
  std::optional<Score> settled;
  if (reduction > 0) {
    const Score score = -search(ply, depth - reduction, null_window, NodeType::Cut);
    if (score <= node.window.alpha || stopped()) {
      return score;
    }
    // A ply deeper if it beat the best move by much, and a ply shallower if barely.
    const Score gain = grades_.lead(score, node.best == -kInfinity ? node.window.alpha : node.best);
    if (node.ply > 0) {
      depth += (gain > tuned().lmr_deeper_margin + 2 * depth ? 1 : 0) - (gain < depth ? 1 : 0);
    }
    if (depth == full_depth - reduction) {
      settled = score;
    }
  }
  if (!pv_node || (!first && uses(Feature::Pvs))) {
    assert(settled || reduction == 0 || depth > full_depth - reduction);
    const NodeType child = node.type == NodeType::Cut ? NodeType::All : NodeType::Cut;
    const Score score = settled ? *settled : -search(ply, depth, null_window, child);
    if (reduction > 0 && !settled && !move.noisy() && uses(Feature::History) && !stopped()) {
      const int bonus = history_bonus(tuned(), node.depth) / 2;
      history_.update(stack_[node.ply].board, stack_[node.ply].history_keys(), move.move(),
                      score > node.window.alpha ? bonus : -bonus);
    }
    if (!pv_node || score <= node.window.alpha || stopped()) {
      return score;
    }
  }
  return -search(ply, depth, node.window.negated(), NodeType::Pv);
}

Score Searcher::search_root_move(Node& root, FlaggedMove move) {
  root_depth_ = root.depth;
  return search_move(root, move, move.noisy() ? 0 : late_move_reduction(root, move));
}

/// Step 16. A quiet move that cuts off becomes a killer and gets a history bonus; the quiet moves
/// before it get a malus.
void Searcher::update_quiet_histories(const Node& node, StackEntry& entry,
                                      std::span<const Move> quiets_tried) {
  if (entry.killers[0] != node.best_move) {
    entry.killers = {node.best_move, entry.killers[0]};
  }
  if (uses(Feature::History)) {
    const bool clear = grades_.lead(node.best, node.window.beta) > tuned().history_cutoff_margin;
    const int bonus = history_bonus(tuned(), clear ? node.depth + 1 : node.depth);
    history_.update(entry.board, entry.history_keys(), node.best_move, bonus);
    for (const Move move : quiets_tried) {
      history_.update(entry.board, entry.history_keys(), move, -bonus);
    }
  }
}

/// Step 18. Store in the transposition table, and update the histories that learn from the result.
inline void Searcher::store(const Node& node) {
  const StackEntry& entry = stack_[node.ply];
  const Bound inside = node.best_move ? Bound::Exact : Bound::Upper;
  const TtEntry tt_entry = {node.best_move, node.best, node.depth,
                            node.best >= node.window.beta ? Bound::Lower : inside};
  context_.tt.store(tt_key(node.ply), node.ply, tt_entry);
  if (peers_ != nullptr && peers_->want(node.depth)) [[unlikely]] {
    peers_->share(tt_key(node.ply), tt_entry);
  }

  // A cut node that fails low earns the previous move a bonus.
  if (uses(Feature::History) && !node.best_move && entry.last_quiet && node.type == NodeType::Cut) {
    const StackEntry& parent = stack_[node.ply - 1];
    history_.update(parent.board, parent.history_keys(), entry.last_quiet,
                    history_bonus(tuned(), node.depth) / 2);
  }

  // A capture or a mate is no error of the evaluation's.
  if (uses(Feature::CorrectionHistory) && !entry.in_check &&
      !is_capture(entry.board, node.best_move) && !is_mate(node.best) &&
      tt_entry.cuts_off(entry.static_eval, entry.static_eval)) {
    correction_.update(entry.board, entry.continuation, node.depth,
                       grades_.lead(node.best, entry.static_eval));
  }
}

}  // namespace quadrille
