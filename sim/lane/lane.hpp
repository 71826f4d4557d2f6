// A pass-exact model of a lane that runs deepen jobs, whose requests and replies take no time.
// docs/lane.md is its manual.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "lane/context.hpp"

namespace quadrille::lane {

/// The barrel pipeline: each clock, the next context makes a pass. A job belongs to the lane from
/// `start` until it is done.
class Lane {
 public:
  using Clock = lane::Clock;

  explicit Lane(Shape shape = {});
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() = default;

  /// A first part drops what was held. Any other must be the next, or one that is held already.
  /// No job may be running.
  void load(NetworkJob& job);
  /// Call it as a shared job's request arrives, ahead of the queue. What a search of another age
  /// left for the host is dropped.
  void expect(const DeepenJob& job);
  /// There must be enough idle contexts. A job that names other weights is done on return.
  void start(DeepenJob& job);
  /// Does nothing to a job that is not running here.
  void abort(Job& job);
  void exchange(ExchangeJob& job);

  /// Runs until `end`, or until a job is done, which it then returns.
  DeepenJob* run_until(Clock end);

  [[nodiscard]] Clock now() const { return now_; }
  [[nodiscard]] bool idle() const { return teams_.empty(); }
  [[nodiscard]] int idle_contexts() const;
  /// Passes so far, by contexts that had a job.
  [[nodiscard]] std::uint64_t passes() const { return passes_; }

 private:
  void tick();
  void forget();
  void disband(Team& team);
  [[nodiscard]] bool is_current(const Context& context) const;

  Table table_;
  Correction correction_;
  std::vector<Context> contexts_;
  std::list<Team> teams_;
  Clock now_ = 0;
  std::uint64_t passes_ = 0;
  Clock swept_ = 0;  ///< when the last sweep of the table and histories ends

  std::uint32_t weights_id_ = 0;
  std::vector<wire::Word> image_;  ///< the parts so far
  std::optional<Evaluator> evaluator_;

  int age_ = 0;
  std::uint64_t nodes_of_ended_ = 0;  ///< shared jobs of this age
  std::uint64_t nodes_told_ = 0;
  std::size_t next_to_report_ = 0;
};

}  // namespace quadrille::lane
