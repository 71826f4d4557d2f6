#include <algorithm>
#include <deque>
#include <map>

#include "chess/move_generator.hpp"
#include "emulator/card_codec.hpp"
#include "emulator/emulator_card.hpp"
#include "timed/clocked_lane.hpp"
#include "timed/core.hpp"

namespace quadrille::timed {
namespace {

using emulator::Request;

constexpr int kQueueWords = 1024;
/// Through the registers and queues of qd_core, on the way in and on the way out.
constexpr int kEntryClocks = 8;
constexpr int kExitClocks = 6;
/// A lane's loader evaluates a search's root a square at a time.
constexpr int kRefreshClocks = 68;

/// A pass for each move, and one for each hint, which either fails or is found again.
int passes_of(const GenerateJob& job) {
  const auto hints = std::ranges::count_if(
      std::array{job.hash_move, job.killers[0], job.killers[1]}, &Move::operator bool);
  return emulator::kOpeningPasses + std::max(1, job.skip + job.found + static_cast<int>(hints));
}

class CostedCore final : public Core {
 public:
  CostedCore(const BoardRevision& board, std::unique_ptr<ClockedLane> model)
      : identity_(EmulatorCard().identity()),
        bulk_counter_(board.bulk_counter),
        lanes_(board.lanes),
        model_(std::move(model)) {
    identity_.board = board.number;
    identity_.clock_khz = board.clock_khz;
    identity_.lanes = board.lanes;
    identity_.contexts = board.contexts;
    identity_.queue_words = kQueueWords;
    identity_.capabilities &=
        ~(board.search && !model_ ? 0U : static_cast<unsigned>(Capability::Search));
    identity_.capabilities |= model_ ? static_cast<unsigned>(Capability::Deepen) : 0U;
  }

  void accept(wire::Packet request, Clock now) override {
    while (run_model(now)) {
    }
    auto task = std::make_unique<Task>(
        Task{emulator::decode_request(request, identity_.capabilities), request.size()});
    decoder_free_ = std::max(decoder_free_, now) + task->words + 1;
    task->ready = decoder_free_ + kEntryClocks;
    auto& job = task->request.job;
    if (std::holds_alternative<emulator::Abort>(job)) {
      abort(task->request.header.tag);
    } else if (auto* const identify = std::get_if<IdentifyJob>(&job)) {
      identify->identity = identity_;
      schedule(std::move(task));
    } else if (std::holds_alternative<emulator::Refusal>(job)) {
      ++identity_.refused;
      schedule(std::move(task));
    } else if (std::holds_alternative<ExchangeJob>(job)) {
      schedule(std::move(task));
    } else {
      if (const auto* const deepen = std::get_if<DeepenJob>(&job)) {
        model_->lane().expect(*deepen);
        task->contexts = deepen->contexts;
      }
      ++identity_.accepted;
      queue_.push_back(std::move(task));
      dispatch(now);
    }
  }

  [[nodiscard]] std::optional<Clock> due() const override {
    const std::optional<Clock> model_due = model_ ? model_->due() : std::nullopt;
    return agenda_.empty() ? model_due
                           : std::min(agenda_.begin()->first, model_due.value_or(UINT64_MAX));
  }

  [[nodiscard]] Seconds deepening() const override { return model_ ? model_->busy() : Seconds(); }

  void step(std::vector<wire::Packet>& replies) override {
    const Clock now = due().value_or(0);
    if (run_model(now) || agenda_.empty() || agenda_.begin()->first > now) {
      return;
    }
    std::unique_ptr<Task> task = std::move(agenda_.begin()->second);
    agenda_.erase(agenda_.begin());
    auto* const deepen = std::get_if<DeepenJob>(&task->request.job);
    if (deepen != nullptr && !deepen->done && !task->aborted) {
      model_->lane().start(*deepen);
      deepen->done ? schedule(std::move(task)) : deepening_.push_back(std::move(task));
    } else if (task->run) {
      advance(*task);
      schedule(std::move(task));
    } else if (task->reply.empty()) {
      if (task->aborted && task->lane != nullptr) {
        task->request.job = emulator::Refusal{Status::Aborted};
      } else if (auto* const exchange = std::get_if<ExchangeJob>(&task->request.job)) {
        model_->lane().exchange(*exchange);
      }
      task->reply = emulator::encode_reply(task->request);
      task->ready = exit_free_ = std::max(exit_free_, now + kExitClocks) + task->reply.size();
      schedule(std::move(task));
    } else {
      replies.push_back(std::move(task->reply));
      if (task->lane != nullptr) {
        task->lane->jobs -= task->contexts;
        dispatch(now);
      }
    }
  }

 private:
  struct Lane {
    int jobs = 0;  ///< the contexts that they hold
    Clock loader_free = 0;
  };

  struct Task {
    Request request;
    std::size_t words;
    Clock ready = 0;  ///< for its next step
    Clock started = 0;
    Lane* lane = nullptr;
    int contexts = 1;
    bool aborted = false;
    std::unique_ptr<emulator::Run> run{};
    wire::Packet reply{};
  };

  void schedule(std::unique_ptr<Task> task) {
    const Clock ready = task->ready;
    agenda_.emplace(ready, std::move(task));
  }

  /// True if it stopped short of `end`, because a job is done.
  bool run_model(Clock end) {
    const DeepenJob* const done = model_ ? model_->run_until(end) : nullptr;
    if (done != nullptr) {
      end_deepening(
          [&](const auto& task) { return &std::get<DeepenJob>(task->request.job) == done; });
    }
    return done != nullptr;
  }

  /// Schedules the reply of the first deepen job that `matches`, which is aborted unless done.
  template <typename Matches>
  void end_deepening(Matches matches) {
    if (const auto task = std::ranges::find_if(deepening_, matches); task != deepening_.end()) {
      model_->lane().abort(std::get<DeepenJob>((*task)->request.job));
      (*task)->ready = model_->now() + identity_.contexts;
      schedule(std::move(*task));
      deepening_.erase(task);
    }
  }

  /// A run is a slice ahead of the clock, so its end is brought forward.
  void abort(wire::Word tag) {
    const auto has_tag = [&](const auto& task) { return task->request.header.tag == tag; };
    if (const auto queued = std::ranges::find_if(queue_, has_tag); queued != queue_.end()) {
      (*queued)->aborted = true;
    }
    end_deepening(has_tag);
    const Clock seen = decoder_free_ + kEntryClocks + identity_.contexts;
    const auto running = std::ranges::find_if(agenda_, [&](const auto& entry) {
      return has_tag(entry.second) && entry.second->lane != nullptr && entry.second->reply.empty();
    });
    if (running != agenda_.end() &&
        (running->first > seen || running->second->run ||
         std::holds_alternative<DeepenJob>(running->second->request.job))) {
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
      auto* const weights = std::get_if<WeightsJob>(&task.request.job);
      auto* const network = std::get_if<NetworkJob>(&task.request.job);
      if (weights != nullptr || network != nullptr) {
        if (std::ranges::any_of(lanes_, &Lane::jobs)) {
          return;
        }
        weights != nullptr ? weights_.load(*weights) : model_->lane().load(*network);
        task.ready = queue_free_ = task.ready + task.words;
      } else if (Lane* const lane = next_lane(task.contexts)) {
        load(task, *lane);
      } else {
        return;
      }
      schedule(std::move(queue_.front()));
    }
  }

  Lane* next_lane(int contexts) {
    for (std::size_t tries = 0; tries < lanes_.size(); ++tries) {
      Lane& lane = lanes_[turn_++ % lanes_.size()];
      if (lane.jobs + contexts <= identity_.contexts) {
        return &lane;
      }
    }
    return nullptr;
  }

  void load(Task& task, Lane& lane) {
    auto& job = task.request.job;
    auto* const search = std::get_if<SearchJob>(&job);
    queue_free_ = std::max(task.ready, lane.loader_free) + task.words + 1;
    // The job waits for a free context to come round.
    const int wait = identity_.contexts / (identity_.contexts - lane.jobs + 1);
    lane.jobs += task.contexts;
    lane.loader_free = queue_free_ + (search != nullptr ? kRefreshClocks : 0) + wait;
    task.lane = &lane;
    task.started = lane.loader_free;
    task.ready = after_passes(task, 1);
    if (task.aborted || std::holds_alternative<DeepenJob>(job)) {
      return;
    }
    if (auto* const generate = std::get_if<GenerateJob>(&job)) {
      generate_moves(*generate);
      task.ready = after_passes(task, passes_of(*generate));
    } else if (search == nullptr) {
      task.run = emulator::start(std::get<PerftJob>(job), bulk_counter_ ? emulator::Leaves::Counted
                                                                        : emulator::Leaves::Made);
    } else if (auto evaluator = weights_.find(search->weights_id)) {
      task.run = emulator::start(*search, std::move(evaluator));
    } else {
      search->status = Status::OtherWeights;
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
  std::unique_ptr<ClockedLane> model_;  ///< of the one lane, if it runs deepen jobs
  std::vector<std::unique_ptr<Task>> deepening_;
  std::size_t turn_ = 0;
  emulator::WeightStore weights_;
  std::deque<std::unique_ptr<Task>> queue_;
  std::multimap<Clock, std::unique_ptr<Task>> agenda_;
  Clock decoder_free_ = 0;
  Clock queue_free_ = 0;
  Clock exit_free_ = 0;
};

}  // namespace

std::unique_ptr<Core> costed_core(const BoardRevision& board) {
  return std::make_unique<CostedCore>(board, nullptr);
}

std::unique_ptr<Core> deepening_core(const BoardRevision& board, lane::Shape shape) {
  return std::make_unique<CostedCore>(board, std::make_unique<ClockedLane>(board, shape));
}

}  // namespace quadrille::timed
