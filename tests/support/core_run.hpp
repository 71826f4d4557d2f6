// Search jobs through a core with no link: the RTL, or the model of its clocks.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "quadrille/card.hpp"
#include "timed/core.hpp"

namespace quadrille::testing {

struct CoreRun {
  std::vector<SearchJob> jobs;             ///< with their replies
  std::vector<timed::Core::Clock> clocks;  ///< of each job, from request to reply
  timed::Core::Clock total = 0;
  /// Up to the reply after which a context had no job. Unfinished jobs' nodes do not count.
  double clocks_a_node = 0;
};

inline const BoardRevision& reference_board() {
  return *std::ranges::find(board_revisions(), "ulx3s-85f", &BoardRevision::board);
}

/// Loads the weights, then keeps `in_flight` of the jobs on the core.
inline CoreRun run_on(timed::Core& core, const Weights& weights, std::vector<SearchJob> jobs,
                      int in_flight) {
  timed::Core::Clock now = 0;
  const auto next_replies = [&] {
    std::vector<wire::Packet> replies;
    while (replies.empty()) {
      now = core.due().value();
      core.step(replies);
    }
    return replies;
  };
  for (const WeightsJob& part : jobs_to_load(weights)) {
    core.accept(wire::encode_request(part, 0), now);
    next_replies();
  }

  const timed::Core::Clock start = now;
  CoreRun run = {.jobs = std::move(jobs), .clocks = {}};
  run.clocks.resize(run.jobs.size());
  std::vector<std::size_t> by_tag(in_flight);
  std::size_t sent = 0;
  const auto send = [&](int tag) {
    if (sent < run.jobs.size()) {
      run.jobs[sent].weights_id = weights.id();
      run.clocks[sent] = now;
      core.accept(wire::encode_request(run.jobs[sent], tag), now);
      by_tag[tag] = sent++;
    }
  };
  for (int tag = 0; tag < in_flight; ++tag) {
    send(tag);
  }
  double nodes = 0;
  for (int left = static_cast<int>(run.jobs.size()); left > 0;) {
    for (const wire::Packet& reply : next_replies()) {
      const int tag = static_cast<int>(wire::ReplyHeader::unpack(reply[0]).tag);
      SearchJob& job = run.jobs[by_tag[tag]];
      wire::decode_reply(reply, job);
      run.clocks[by_tag[tag]] = now - run.clocks[by_tag[tag]];
      nodes += job.nodes;
      if (left-- == reference_board().contexts) {
        run.clocks_a_node = static_cast<double>(now - start) / nodes;
      }
      send(tag);
    }
  }
  run.total = now - start;
  return run;
}

}  // namespace quadrille::testing
