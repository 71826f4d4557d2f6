#include <algorithm>
#include <deque>
#include <map>

#include "chess/move_generator.hpp"
#include "emulator/emulator_card.hpp"
#include "protocol/card_codec.hpp"
#include "timed/core.hpp"

namespace quadrille::timed {
namespace {

using wire::Request;

constexpr int kQueueWords = 1024;
/// Through the registers and queues of qd_core, on the way in and on the way out.
constexpr int kEntryClocks = 8;
constexpr int kExitClocks = 6;

class CostedCore final : public Core {
 public:
  explicit CostedCore(const BoardRevision& board)
      : identity_(identity_of(board)), bulk_counter_(board.bulk_counter), lanes_(board.lanes) {}

  void accept(wire::Packet request, Clock now) override {
    auto task = std::make_unique<Task>(
        Task{wire::decode_request(request, identity_.capabilities), request.size()});
    decoder_free_ = std::max(decoder_free_, now) + task->words + 2;
    task->ready = decoder_free_ + kEntryClocks;
    auto& job = task->request.job;
    if (std::holds_alternative<wire::Abort>(job)) {
      abort(task->request.header.tag);
    } else if (auto* const identify = std::get_if<IdentifyJob>(&job)) {
      identify->identity = identity_;
      schedule(std::move(task));
    } else if (std::holds_alternative<wire::Refusal>(job)) {
      ++identity_.refused;
      schedule(std::move(task));
    } else {
      ++identity_.accepted;
      queue_.push_back(std::move(task));
      dispatch(now);
    }
  }

  [[nodiscard]] std::optional<Clock> due() const override {
    return agenda_.empty() ? std::nullopt : std::optional(agenda_.begin()->first);
  }

  void step(std::vector<wire::Packet>& replies) override {
    const Clock now = agenda_.begin()->first;
    std::unique_ptr<Task> task = std::move(agenda_.begin()->second);
    agenda_.erase(agenda_.begin());
    if (task->run) {
      advance(*task);
      schedule(std::move(task));
    } else if (task->reply.empty()) {
      if (task->aborted && task->lane != nullptr) {
        task->request.job = wire::Refusal{Status::Aborted};
      }
      task->reply = wire::encode_reply(task->request);
      task->ready = exit_free_ = std::max(exit_free_, now + kExitClocks) + task->reply.size();
      schedule(std::move(task));
    } else {
      replies.push_back(std::move(task->reply));
      if (task->lane != nullptr) {
        --task->lane->jobs;
        dispatch(now);
      }
    }
  }

 private:
  struct Lane {
    int jobs = 0;
    Clock loader_free = 0;
  };

  struct Task {
    Request request;
    std::size_t words;
    Clock ready = 0;  ///< for its next step
    Clock started = 0;
    Lane* lane = nullptr;
    bool aborted = false;
    std::unique_ptr<emulator::Run> run{};
    wire::Packet reply{};
  };

  void schedule(std::unique_ptr<Task> task) {
    const Clock ready = task->ready;
    agenda_.emplace(ready, std::move(task));
  }

  /// A run is a slice ahead of the clock, so its end is brought forward.
  void abort(wire::Word tag) {
    const auto has_tag = [&](const auto& task) { return task->request.header.tag == tag; };
    if (const auto queued = std::ranges::find_if(queue_, has_tag); queued != queue_.end()) {
      (*queued)->aborted = true;
    }
    const Clock seen = decoder_free_ + kEntryClocks + identity_.contexts;
    const auto running = std::ranges::find_if(agenda_, [&](const auto& entry) {
      return has_tag(entry.second) && entry.second->lane != nullptr && entry.second->reply.empty();
    });
    if (running != agenda_.end() && (running->first > seen || running->second->run)) {
      std::unique_ptr<Task> task = std::move(agenda_.extract(running).mapped());
      task->aborted = true;
      task->run.reset();
      task->ready = std::max(seen, task->started);
      schedule(std::move(task));
    }
  }

  /// Starts the queue's jobs in order, while the next can go.
  void dispatch(Clock now) {
    for (; !queue_.empty(); queue_.pop_front()) {
      Task& task = *queue_.front();
      task.ready = std::max({task.ready, queue_free_, now});
      Lane* const lane = next_lane();
      if (lane == nullptr) {
        return;
      }
      load(task, *lane);
      schedule(std::move(queue_.front()));
    }
  }

  Lane* next_lane() {
    for (std::size_t tries = 0; tries < lanes_.size(); ++tries) {
      Lane& lane = lanes_[turn_++ % lanes_.size()];
      if (lane.jobs < identity_.contexts) {
        return &lane;
      }
    }
    return nullptr;
  }

  void load(Task& task, Lane& lane) {
    auto& job = task.request.job;
    queue_free_ = std::max(task.ready, lane.loader_free) + task.words + 1;
    // The job waits for a free context to come round.
    const int wait = identity_.contexts / (identity_.contexts - lane.jobs + 1);
    ++lane.jobs;
    lane.loader_free = queue_free_ + wait;
    task.lane = &lane;
    task.started = lane.loader_free;
    task.ready = after_passes(task, 1);
    if (task.aborted) {
      return;
    }
    if (auto* const generate = std::get_if<GenerateJob>(&job)) {
      generate_moves(*generate);
      task.ready = after_passes(task, emulator::passes_of(*generate));
    } else {
      task.run = emulator::start(std::get<PerftJob>(job), bulk_counter_ ? emulator::Leaves::Counted
                                                                        : emulator::Leaves::Made);
    }
  }

  void advance(Task& task) const {
    const bool done = task.run->advance();
    task.ready = after_passes(task, task.run->passes());
    if (done) {
      task.run.reset();
    }
  }

  /// A context makes one pass each time round its lane, whatever the others do.
  [[nodiscard]] Clock after_passes(const Task& task, std::uint64_t passes) const {
    return task.started + passes * identity_.contexts;
  }

  Identity identity_;
  bool bulk_counter_;
  std::vector<Lane> lanes_;
  std::size_t turn_ = 0;
  std::deque<std::unique_ptr<Task>> queue_;
  std::multimap<Clock, std::unique_ptr<Task>> agenda_;
  Clock decoder_free_ = 0;
  Clock queue_free_ = 0;
  Clock exit_free_ = 0;
};

}  // namespace

Identity identity_of(const BoardRevision& board) {
  Identity identity = EmulatorCard().identity();
  identity.board = board.number;
  identity.clock_khz = board.clock_khz;
  identity.lanes = board.lanes;
  identity.contexts = board.contexts;
  identity.queue_words = kQueueWords;
  identity.capabilities &= ~(board.search ? 0U : static_cast<unsigned>(Capability::Search));
  return identity;
}

std::unique_ptr<Core> costed_core(const BoardRevision& board) {
  return std::make_unique<CostedCore>(board);
}

}  // namespace quadrille::timed
