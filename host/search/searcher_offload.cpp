// What a searcher does only in a crew.

#include <algorithm>

#include "quadrille/error.hpp"
#include "search/margins.hpp"
#include "search/searcher.hpp"

namespace quadrille {
namespace {

unsigned pruning_for(Features features) {
  const auto with = [&](Feature feature, Pruning kind) {
    return features.has(feature) ? static_cast<unsigned>(kind) : 0U;
  };
  return with(Feature::NullMove, Pruning::NullMove) |
         with(Feature::Reductions, Pruning::Reductions) |
         with(Feature::Futility, Pruning::Futility) | with(Feature::Futility, Pruning::Delta) |
         with(Feature::Exchanges, Pruning::Exchanges);
}

/// For the reply to a null window.
bool is_possible(const SearchJob& job) {
  return job.bound == Bound::None ||
         (std::abs(job.score) <= kMate &&
          job.bound == (job.score >= job.beta ? Bound::Lower : Bound::Upper));
}

}  // namespace

void Searcher::help() {
  while (Fork* const fork = shared_.crew->next_fork()) {
    Searcher& owner = fork->source;
    path_.follow(owner.path_, fork->visit.ply);
    root_depth_ = owner.root_depth_;
    table_salt_ = owner.table_salt_;
    const std::uint64_t nodes_before = nodes();
    shared_.crew->help(*fork, *this);
    // The owner cannot run before this strand next waits.
    owner.nodes_by_others_ += nodes() - nodes_before;
    owner.deepest_ply_ = std::max(owner.deepest_ply_, deepest_ply_);
    account();
  }
}

void Searcher::search_in_crew(Visit& visit) {
  const OffloadPlan& plan = shared_.crew->plan();
  const Visit fresh = visit;
  const bool fits = visit.depth >= plan.shallowest && visit.depth <= plan.deepest &&
                    visit.role != Role::Principal && !visit.excluded && visit.hash_extension == 0 &&
                    visit.ply + wire::kMaxSearchPly <= kMaxPly;
  // A job knows no endgame table, and here one is a capture away.
  const bool near_endgames = shared_.endgames != nullptr &&
                             at_most(endgame::kMostMen + 1, path_[visit.ply].position().occupied());
  if (fits && !near_endgames && run_errand(visit)) {
    return;
  }
  visit = fresh;
  search_moves(visit);
  if (visit.best <= -kMateBound && visit.moves_tried > 0 && shared_.crew->forks_at(visit.depth) &&
      visit.depth <= margins::kDeepestPruning && !stopped()) {
    // Moves may have been left out on the presumption that there was no mate.
    visit = fresh;
    visit.eager = false;
    search_moves(visit);
  }
}

bool Searcher::run_errand(Visit& visit) {
  const OffloadPlan& plan = shared_.crew->plan();
  Errand errand = {visit, Question(visit, plan.doubt, grades_), nodes_ + plan.trial_nodes};
  errand_ = &errand;
  if (plan.host_competes) {
    search_moves(visit);
  } else {
    account();
    send_errand();
  }
  errand_ = nullptr;
  if (!errand.sent || !shared_.crew->end_job() || stopped()) {
    return true;
  }
  if (!is_possible(job_)) {
    shared_.crew->fail(CardError("the card answered a search with an impossible score"));
    return true;
  }
  nodes_by_others_ += job_.nodes;
  const auto score = errand.question.score(job_);
  if (score) {
    take_answer(visit, *score);
  }
  return score.has_value();
}

void Searcher::give_way() {
  if (errand_ != nullptr && !errand_->sent && nodes_ >= errand_->due && shared_.crew->has_room()) {
    send_errand();
  } else {
    shared_.crew->give_way();
  }
}

void Searcher::send_errand() {
  if (stopped()) {
    return;
  }
  const Visit& visit = errand_->visit;
  const Node& node = path_[visit.ply];
  const Position& position = node.position();
  job_.position = position;
  job_.depth = visit.depth;
  job_.beta = errand_->question.beta();
  job_.alpha = job_.beta - 1;
  job_.hash_move = visit.hash_move;
  job_.killers = node.killers;
  job_.node_limit = static_cast<int>(shared_.control.nodes_left(shared_.crew->plan().node_limit));
  job_.bias = uses(Feature::Correction) ? std::clamp(correction_.lasting(position),
                                                     -SearchJob::kMostBias, SearchJob::kMostBias)
                                        : 0;
  job_.pruning = pruning_for(shared_.features);
  job_.grade_draws = grades_.on();
  job_.past_plies = path_.repeatable_plies(visit.ply);
  for (int back = 1; back <= job_.past_plies; ++back) {
    job_.past_keys[back - 1] = repetition_key(position, path_[visit.ply - back].position());
  }
  errand_->sent = true;
  shared_.crew->send(job_);
}

void Searcher::take_answer(Visit& visit, Score score) {
  visit.best = score;
  visit.best_move = {};
  if (!job_.best_move) {
    return;
  }
  const FlaggedMove* const move = source(visit.ply).validate(job_.best_move);
  if (move == nullptr) {
    shared_.crew->fail(CardError("the card answered a search with an illegal move"));
    return;
  }
  visit.best_move = move->move();
  if (!move->noisy()) {
    learn_from_cutoff(path_[visit.ply], visit, {});
  }
}

}  // namespace quadrille
