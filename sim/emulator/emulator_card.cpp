#include "emulator/emulator_card.hpp"

#include "chess/move_generator.hpp"
#include "quadrille/emulator.hpp"

namespace quadrille {
namespace {

Job& base_of(std::variant<DeepenJob*, NetworkJob*> job) {
  return *std::visit([](Job* base) { return base; }, job);
}

}  // namespace

std::unique_ptr<Card> open_emulator() { return std::make_unique<EmulatorCard>(); }

EmulatorCard::EmulatorCard()
    : identity_{.protocol_version = wire::kProtocolVersion,
                .lanes = 1,
                .contexts = 1,
                .capabilities = static_cast<unsigned>(Capability::Generate) |
                                static_cast<unsigned>(Capability::Perft) |
                                static_cast<unsigned>(Capability::Search),
                .max_perft_depth = wire::kMaxPerftDepth,
                .max_reply_moves = wire::kMaxReplyMoves} {}

void EmulatorCard::submit(GenerateJob& job) {
  if (!job.in_range()) [[unlikely]] {
    require_in_range(job);
  }
  ++accepted_;
  generate_moves(job);
}

void EmulatorCard::submit(PerftJob& job) {
  require_in_range(job);
  ++accepted_;
  running_.push_back({&job, emulator::start(job)});
}

void EmulatorCard::submit(DeepenJob& job) {
  require_in_range(job);
  job.report = {};
  job.nodes = 0;
  lane().expect(job);
  enqueue(&job);
}

void EmulatorCard::submit(ExchangeJob& job) {
  require_in_range(job);
  lane().exchange(job);
}

void EmulatorCard::submit(NetworkJob& job) {
  require_in_range(job);
  enqueue(&job);
}

lane::Lane& EmulatorCard::lane() {
  if (!lane_) {
    lane_ = std::make_unique<lane::Lane>();
  }
  return *lane_;
}

void EmulatorCard::enqueue(LaneJob job) {
  ++accepted_;
  base_of(job).done = false;
  queue_.push_back(job);
  dispatch();
}

void EmulatorCard::dispatch() {
  for (; !queue_.empty(); queue_.pop_front()) {
    DeepenJob* const* const deepen = std::get_if<DeepenJob*>(&queue_.front());
    const bool alone =
        deepen == nullptr || ((*deepen)->forget && (*deepen)->purpose == Purpose::Shared);
    if (lane().idle_contexts() < (alone ? lane::kContexts : (*deepen)->contexts)) {
      return;
    }
    deepen != nullptr ? lane().start(**deepen)
                      : lane().load(*std::get<NetworkJob*>(queue_.front()));
  }
}

void EmulatorCard::submit(IdentifyJob& job) {
  job.identity = identity_;
  job.identity.accepted = accepted_;
  job.status = Status::Ok;
  job.done = true;
}

void EmulatorCard::abort(Job& job) {
  if (std::erase_if(running_, [&](const Running& each) { return each.job == &job; }) != 0 ||
      std::erase_if(queue_, [&](LaneJob each) { return &base_of(each) == &job; }) != 0) {
    job = {.done = true, .status = Status::Aborted};
  } else if (lane_) {
    lane_->abort(job);
  }
  dispatch();
}

void EmulatorCard::poll() {
  constexpr int kClocksPerPoll = 1024;
  if (lane_) {
    lane_->run_until(lane_->now() + kClocksPerPoll);
    dispatch();
  }
  if (running_.empty()) {
    return;
  }
  if (running_.front().run->advance()) {
    running_.pop_front();
  } else {
    running_.splice(running_.end(), running_, running_.begin());
  }
}

}  // namespace quadrille
