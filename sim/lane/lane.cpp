#include "lane/lane.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "protocol/network_image.hpp"

namespace quadrille::lane {
namespace {

/// The history memory has one write port, and the other sweeps run beside its own.
constexpr int kForgetClocks = kContexts * History::kCounters;

void finish(Job& job, Status status) { job = {.done = true, .status = status}; }

}  // namespace

Lane::Lane(Shape shape) : table_(shape) {
  contexts_.reserve(kContexts);
  for (int index = 0; index < kContexts; ++index) {
    contexts_.emplace_back(index, table_, correction_);
  }
}

void Lane::load(NetworkJob& job) {
  assert(idle());
  const std::size_t before = std::size_t{NetworkJob::kWords} * job.part;
  if (job.part != 0 && (job.weights_id != weights_id_ || before > image_.size())) {
    finish(job, Status::OtherWeights);
    return;
  }
  weights_id_ = job.weights_id;
  image_.resize(before);
  image_.insert(image_.end(), job.image.begin(), job.image.end());
  evaluator_.reset();
  if (job.part == wire::kNetworkParts - 1) {
    evaluator_.emplace(weights_of_image(image_));
    forget();
  }
  finish(job, Status::Ok);
}

void Lane::forget() {
  table_.clear();
  correction_ = {};
  for (Context& context : contexts_) {
    if (context.team() == nullptr) {
      context.forget_history();
    }
  }
  swept_ = std::max(swept_, now_) + kForgetClocks;
}

void Lane::expect(const DeepenJob& job) {
  if (job.purpose == Purpose::Shared && std::exchange(age_, job.age) != job.age) {
    table_.next_age();
    nodes_of_ended_ = nodes_told_ = 0;
  }
}

void Lane::start(DeepenJob& job) {
  job.done = false;
  job.report = {};
  job.nodes = 0;
  if (job.purpose < Purpose::Mate && (!evaluator_ || job.weights_id != weights_id_)) {
    finish(job, Status::OtherWeights);
    return;
  }
  if (job.forget && job.purpose == Purpose::Shared) {
    forget();
  }
  Team& team = teams_.emplace_back(Team{&job, evaluator_ ? &*evaluator_ : nullptr});
  int wanted = job.contexts;
  for (Context& context : contexts_) {
    if (wanted > 0 && context.team() == nullptr) {
      --wanted;
      context.start(team, static_cast<int>(std::max(swept_, now_) - now_) / kContexts);
    }
  }
  assert(wanted == 0);
}

int Lane::idle_contexts() const {
  return static_cast<int>(std::ranges::count(contexts_, nullptr, &Context::team));
}

void Lane::abort(Job& job) {
  const auto team =
      std::ranges::find_if(teams_, [&](const Team& each) { return each.job == &job; });
  if (team != teams_.end()) {
    disband(*team);
    finish(job, Status::Aborted);
  }
}

bool Lane::is_current(const Context& context) const {
  const Team* const team = context.team();
  return team != nullptr && team->job->purpose == Purpose::Shared && team->job->age == age_;
}

void Lane::disband(Team& team) {
  for (Context& context : contexts_) {
    if (context.team() == &team) {
      nodes_of_ended_ += is_current(context) ? context.nodes() : 0;
      context.stop();
    }
  }
  teams_.remove_if([&](const Team& each) { return &each == &team; });
}

void Lane::exchange(ExchangeJob& job) {
  job.forget_reply();
  table_.exchange(job);
  std::uint64_t nodes = nodes_of_ended_;
  const std::size_t first = next_to_report_;
  for (std::size_t turn = first; turn < first + kContexts; ++turn) {
    Context& context = contexts_[turn % kContexts];
    if (!is_current(context)) {
      continue;
    }
    nodes += context.nodes();
    const Report& report = context.report();
    if (context.has_news() && job.report_depth != 0 &&
        (report.depth >= job.report_depth || is_mate(report.score)) &&
        std::ssize(job.reports) < wire::kMaxReports) {
      job.reports.push_back(context.take_news());
      next_to_report_ = (turn + 1) % kContexts;
    }
  }
  job.nodes = static_cast<std::uint32_t>(nodes - std::exchange(nodes_told_, nodes));
  finish(job, Status::Ok);
}

inline void Lane::tick() {
  table_.tick(now_);
  correction_.tick();
}

DeepenJob* Lane::run_until(Clock end) {
  if (idle()) {
    const Clock settled = now_ + table_.clocks_to_settle();
    for (; now_ < std::min(end, settled); ++now_) {
      tick();
    }
    now_ = std::max(now_, end);
  }
  while (now_ < end) {
    tick();
    Context& context = contexts_[now_++ % kContexts];
    Team* const team = context.team();
    if (team == nullptr) {
      continue;
    }
    ++passes_;
    context.pass();
    if (team->ended) [[unlikely]] {
      DeepenJob& job = *team->job;
      job.report = context.report();
      job.nodes = context.saturated_nodes();
      disband(*team);
      finish(job, Status::Ok);
      return &job;
    }
  }
  return nullptr;
}

}  // namespace quadrille::lane
