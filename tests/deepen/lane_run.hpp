#pragma once

#include "eval/weights_file.hpp"
#include "lane/lane.hpp"
#include "protocol/network_image.hpp"

namespace quadrille::testing {

/// A lane that holds the shipped weights.
class LoadedLane : public lane::Lane {
 public:
  explicit LoadedLane(lane::Shape shape = {}) : Lane(shape) {
    for (NetworkJob& part : network_jobs(shipped_weights())) {
      load(part);
    }
  }

  void begin(DeepenJob& job) {
    static const std::uint32_t id = shipped_weights().id();
    job.weights_id = id;
    expect(job);
    start(job);
  }
  void finish(const DeepenJob& job) {
    while (!job.done) {
      run_until(now() + 1000);
    }
  }
  DeepenJob run(DeepenJob job) {
    begin(job);
    finish(job);
    return job;
  }
};

inline DeepenJob deepen_job(const Position& position, int depth,
                            Purpose purpose = Purpose::Isolated) {
  DeepenJob job;
  job.position = position;
  job.purpose = purpose;
  job.contexts = purpose == Purpose::Shared ? lane::kContexts : 1;
  job.first_depth = purpose >= Purpose::Mate ? 2 - depth % 2 : 1;
  job.last_depth = depth;
  return job;
}

}  // namespace quadrille::testing
