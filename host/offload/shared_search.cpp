#include "offload/shared_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "offload/deepen_job.hpp"
#include "offload/vote.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

/// Beyond these, the host's own search has to do for a MultiPV line.
constexpr int kMostLines = 4;
/// Each card adds a step to the margin, so that no two search alike.
constexpr Score kMarginStep = 4;
/// The host sends shallower entries than a card does: it has a tenth of a card's nodes, and the way
/// to the card carries little else.
constexpr int kHostPliesLess = 2;

/// A card knows nothing of the tables, and a collision in its table could hide a mate.
bool can_trust_scores(const SearchContext& context) {
  return !context.control.limits().mate && fits_a_job(context.game) &&
         !context.is_near_tables(context.game.position(), kCapturesNearTables);
}

}  // namespace

SharedSearch::SharedSearch(const std::vector<Card*>& cards, CardLedger& ledger,
                           const SearchContext& context, std::optional<int> most_contexts,
                           Warn warn)
    : context_(context),
      warn_(warn ? std::move(warn) : [](const std::string& /*text*/) {}),
      trusts_scores_(can_trust_scores(context)),
      votes_(trusts_scores_ && context.control.limits().variations == 1 &&
             !context.control.limits().root_bonus && context.features.has(CardFeature::Vote)),
      trades_entries_(context.features.has(CardFeature::Entries)) {
  int contexts_left = most_contexts.value_or(INT_MAX);
  if (context.in_tablebases(context.game.position())) {
    contexts_left = 0;
  }
  const int senders = static_cast<int>(cards.size());
  for (Card* const card : cards) {
    const int contexts = std::min(contexts_left, card->identity().contexts);
    contexts_left -= contexts;
    if (contexts > 0) {
      Member& member = members_.emplace_back();
      member.contexts = contexts;
      member.session.emplace(
          *card, ledger, senders,
          CardSession::Listener{[&](const ExchangeJob& exchange) { take(member, exchange); },
                                [&](const Report& report) {
                                  take(member, report);
                                  go_ahead(member, report);
                                },
                                warn_});
    }
  }
}

template <typename Action>
void SharedSearch::with_each_card(Action action) {
  for (Member& member : members_) {
    try {
      if (member.session) {
        action(member, *member.session);
      }
    } catch (const CardError& error) {
      drop(member);
      warn_(fmt::format("{}, so this search goes on without that card", error.what()));
    }
  }
}

void SharedSearch::drop(Member& member) {
  jobs_ += member.session ? member.session->jobs_sent() : 0;
  member.session.reset();
}

/// `moves` is empty for all.
DeepenJob SharedSearch::job_for(std::span<const Move> moves, int depth) const {
  DeepenJob job = deepen_job(context_.game, context_.features, context_.control.limits().depth,
                             context_.tt_salt());
  job.purpose = Purpose::Shared;
  job.root_moves.assign(moves.begin(), moves.begin() + std::min<std::ptrdiff_t>(
                                                           std::ssize(moves), wire::kMaxRootMoves));
  job.first_depth = std::clamp(depth, 1, job.last_depth);
  return job;
}

/// Each MultiPV line has its share of the contexts, which pass over the moves of the lines before.
void SharedSearch::direct(std::span<const Move> ranked, int depth) {
  host_depth_ = depth;
  root_moves_.assign(ranked.begin(), ranked.end());
  const Limits& limits = context_.control.limits();
  const int lines = std::min({limits.variations, static_cast<int>(ranked.size()), kMostLines});
  for (int line = 0; line < lines; ++line) {
    std::vector<Move> passed(ranked.begin(), ranked.begin() + line);
    std::ranges::sort(passed, {}, [](Move move) { return move.bits(); });
    if (line == std::ssize(passed_over_)) {
      passed_over_.push_back(passed);
    } else if (std::exchange(passed_over_[line], passed) == passed) {
      continue;
    }
    const bool all = line == 0 && limits.root_moves.empty();
    DeepenJob job = job_for(all ? std::span<const Move>() : ranked.subspan(line), depth);
    with_each_card([&](const Member& member, CardSession& session) {
      job.contexts = (member.contexts + lines - 1 - line) / lines;
      job.margin =
          std::min(job.margin + (job.margin != 0 ? kMarginStep : 0), DeepenJob::kMostMargin);
      if (job.contexts > 0) {
        context_.control.charge(ModelledHost::Work::Job);
        session.run(line, job);
      }
    });
  }
  if (depth == 0) {
    poll();
  }
}

/// A card that has ended its deepest iteration searches on from further down its line. Its entries
/// then reach beyond its own horizon, and it is ready for the next move.
///
/// The moves on the way count towards no repetition and no fifty moves. They are not played, and
/// their draws would spoil entries that the real root needs.
void SharedSearch::go_ahead(Member& member, const Report& last) {
  constexpr int kPlies = 2;
  const Limits& limits = context_.control.limits();
  if (limits.depth <= wire::kMaxDeepenDepth || limits.variations > 1 ||
      last.depth < wire::kMaxDeepenDepth) {
    return;
  }
  const Game game = member.ahead ? Game(*member.ahead) : context_.game;
  const Variation checked = checked_variation(last, game, DrawGrades(context_.features));
  // A line that goes on has not met the end of the game.
  if (std::ssize(checked.line) <= kPlies) {
    return;
  }
  Position root = game.position();
  for (const Move move : std::span(checked.line).first(kPlies)) {
    root.play(move);
  }
  root.set_halfmove_clock(std::min(root.halfmove_clock(), game.position().halfmove_clock()));
  member.ahead = root;
  member.next = job_for({}, wire::kMaxDeepenDepth - kPlies);
  member.next->position = root;
  member.next->contexts = member.contexts;
}

void SharedSearch::poll() {
  const Seconds now = context_.control.elapsed();
  const int report_depth = votes_ ? std::clamp(std::max(host_depth_, card_depth_) - kVotingDepths,
                                               1, wire::kMaxDeepenDepth)
                                  : 0;
  with_each_card([&](Member& member, CardSession& session) {
    if (const auto job = std::exchange(member.next, std::nullopt)) {
      context_.control.charge(ModelledHost::Work::Job);
      session.run(0, *job);
    }
    session.poll(now, trades_entries_, member.ahead ? 0 : report_depth);
    if (trades_entries_) {
      want_from(std::max(session.entry_depth() - kHostPliesLess, 1));
    }
  });
}

void SharedSearch::share(std::uint64_t key, const TranspositionTable::Entry& entry) {
  const TableEntry sent = TableEntry{key, entry.move, entry.score,
                                     std::min(entry.depth, wire::kMaxDeepenDepth), entry.bound}
                              .without_mate();
  with_each_card([&](const Member& /*member*/, CardSession& session) {
    context_.control.charge(ModelledHost::Work::Entry);
    session.send(sent);
  });
}

void SharedSearch::take(Member& member, const ExchangeJob& exchange) {
  SearchControl& control = context_.control;
  control.charge(ModelledHost::Work::Job);
  control.charge(ModelledHost::Work::Entry, exchange.from_card.size() * members_.size());
  card_nodes_ += exchange.nodes;
  control.account(exchange.nodes);
  for (const TableEntry& received : exchange.from_card) {
    const TableEntry entry = received.within(kDecisive);
    context_.tt.import(entry.key, {entry.move, entry.score, entry.depth,
                                   trusts_scores_ ? entry.bound : Bound::None});
    for (Member& other : members_) {
      if (&other != &member && other.session) {
        other.session->send(received.without_mate());
      }
    }
  }
  for (const Report& report : exchange.reports) {
    take(member, report);
  }
}

void SharedSearch::take(Member& member, const Report& report) {
  if (votes_ && !member.ahead && !report.line.empty() &&
      std::ranges::count(root_moves_, report.line.front()) != 0) {
    member.reports[report.context] = report;
    card_depth_ = std::max(card_depth_, report.whole ? report.depth : 0);
  }
}

void SharedSearch::conclude(SearchResult& result) {
  std::vector<Report> reports;
  for (Member& member : members_) {
    drop(member);
    for (auto& [context, report] : member.reports) {
      reports.push_back(std::move(report));
    }
  }
  if (!result.line.empty()) {
    static_cast<Variation&>(result) =
        vote(result, reports, context_.game, DrawGrades(context_.features));
  }
  result.offloaded = true;
  result.card_nodes = card_nodes_;
  result.jobs = jobs_;
}

}  // namespace quadrille
