#include "emulator/emulator_card.hpp"

#include "chess/move_generator.hpp"
#include "quadrille/emulator.hpp"

namespace quadrille {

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

void EmulatorCard::submit(SearchJob& job) {
  require_in_range(job);
  ++accepted_;
  if (auto evaluator = weights_.find(job.weights_id)) {
    running_.push_back({&job, emulator::start(job, std::move(evaluator))});
  } else {
    job.forget_reply();
    static_cast<Job&>(job) = {.done = true, .status = Status::OtherWeights};
  }
}

void EmulatorCard::submit(WeightsJob& job) {
  require_in_range(job);
  ++accepted_;
  weights_.load(job);
}

void EmulatorCard::submit(IdentifyJob& job) {
  job.identity = identity_;
  job.identity.accepted = accepted_;
  job.status = Status::Ok;
  job.done = true;
}

void EmulatorCard::abort(Job& job) {
  if (std::erase_if(running_, [&](const Running& each) { return each.job == &job; }) != 0) {
    job = {.done = true, .status = Status::Aborted};
  }
}

void EmulatorCard::poll() {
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
