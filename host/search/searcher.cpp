// A searcher's bookkeeping, and what it does for the root.

#include "search/searcher.hpp"

#include <algorithm>
#include <utility>

namespace quadrille {
namespace {

/// Keeps a mate search from trusting what a selective search left in the transposition table.
constexpr std::uint64_t kMateSearchSalt = 0x94d049bb133111eb;
/// Keeps a search that ignores a claim apart from those that respect it.
constexpr std::uint64_t kPastClaimSalt = 0xbf58476d1ce4e5b9;

}  // namespace

/// An entry from before a position stood twice may hold a win that passes through it.
std::uint64_t SearchContext::tt_salt() const {
  std::uint64_t salt = control.limits().mate ? kMateSearchSalt : 0;
  for (const Position& repeated : game.repeated()) {
    salt += repeated.key() * kMateSearchSalt;
  }
  return salt;
}

Searcher::Searcher(const SearchContext& context, Card& card, Histories& histories, Peers* peers)
    : context_(context),
      card_(card, context.control),
      peers_(peers),
      history_(histories.quiet),
      correction_(histories.correction),
      stack_(context.game, context.evaluator),
      grades_(context.features),
      tt_salt_(context.tt_salt()),
      next_report_(peers != nullptr ? 1 : context.control.allowance()) {}

std::vector<FlaggedMove> Searcher::root_moves() {
  GenerateJob job;
  job.position = context_.game.position();
  if (const auto tt_entry = context_.tt.probe(tt_key(0), 0)) {
    job.hash_move = tt_entry->move;
  }
  std::vector<FlaggedMove> moves;
  do {
    job.skip = static_cast<int>(moves.size());
    ++jobs_;
    card_.run(job, CardChannel::Need::Essential);
    moves.insert(moves.end(), job.moves().begin(), job.moves().end());
  } while (job.found == job.count);
  stack_[0].static_eval = static_eval(stack_[0]);
  return moves;
}

Score Searcher::evaluate_root_move(FlaggedMove move, std::optional<Score> probed) {
  stack_.make_move(0, move);
  const StackEntry& next = stack_[1];
  if (!context_.in_tablebases(next.board)) {
    return -grades_.undecided(next.accumulator.score);
  }
  const Score score = probed ? *probed : -tablebase_score(1);
  return score == kDraw ? -grades_.draw(next.accumulator) : score;
}

bool Searcher::enters_claim(FlaggedMove move) {
  stack_.make_move(0, move);
  const Position& next = stack_[1].board;
  if (!context_.game.can_claim_in(next) || is_dead(next)) {
    return false;
  }
  return has_legal_move(1);
}

Score Searcher::search_past_claim(FlaggedMove move, int depth) {
  root_depth_ = depth;
  stack_.make_move(0, move);
  stack_[1].board.set_halfmove_clock(0);
  tt_salt_ ^= kPastClaimSalt;
  const auto known = enter(1);
  const Score score = known ? *known : search(1, depth - 1, {-kInfinity, kInfinity}, NodeType::Pv);
  tt_salt_ ^= kPastClaimSalt;
  return -score;
}

void Searcher::report_nodes() {
  constexpr std::uint64_t kNodesBetweenPolls = 32;
  SearchControl& control = context_.control;
  const std::uint64_t fresh = nodes_ - std::exchange(nodes_reported_, nodes_);
  control.charge(ModelledHost::Work::Node, fresh);
  control.account(fresh);
  const std::uint64_t allowance = control.allowance();
  next_report_ = nodes_ + (peers_ != nullptr ? std::min(allowance, kNodesBetweenPolls) : allowance);
}

void Searcher::report(SearchResult& result) const {
  result.selective_depth = selective_depth_;
  result.jobs = jobs_;
}

inline bool Searcher::is_draw(int ply) {
  const StackEntry& entry = stack_[ply];
  if (entry.board.halfmove_clock() < kFiftyMovePlies) [[likely]] {
    return stack_.is_repetition(ply) || is_dead(entry.board);
  }
  // Mate on the hundredth ply still wins.
  return !entry.in_check || has_legal_move(ply);
}

std::optional<Score> Searcher::enter_without_probing(int ply) {
  selective_depth_ = std::max(selective_depth_, ply);
  if (++nodes_ >= next_report_) [[unlikely]] {
    report_nodes();
    if (peers_ != nullptr) {
      peers_->poll();
    }
  }
  if (stopped() || is_draw(ply)) {
    return grades_.draw(stack_[ply].accumulator);
  }
  if (ply == kMaxPly) [[unlikely]] {
    return grades_.undecided(stack_[ply].accumulator.score);
  }
  return std::nullopt;
}

}  // namespace quadrille
