#include "emulator/emulator_card.hpp"

#include <stdexcept>

#include "emulator/generator.hpp"
#include "emulator/perft.hpp"

namespace quadrille {
namespace {

/// A subtree this deep takes a few milliseconds at most.
constexpr int kSliceDepth = 4;

}  // namespace

EmulatorCard::EmulatorCard()
    : identity_{.protocol_version = wire::kProtocolVersion,
                .lanes = 1,
                .contexts = 1,
                .capabilities = static_cast<unsigned>(Capability::Generate) |
                                static_cast<unsigned>(Capability::Perft),
                .max_perft_depth = wire::kMaxPerftDepth,
                .max_reply_moves = wire::kMaxReplyMoves} {}

void EmulatorCard::submit(GenerateJob& job) {
  if (!job.in_range()) {
    throw std::invalid_argument("a generate job's mode, skip or count is out of range");
  }
  ++accepted_;
  emulator::generate(job);
}

void EmulatorCard::submit(PerftJob& job) {
  if (!job.in_range()) {
    throw std::invalid_argument("a perft job's depth is out of range");
  }
  ++accepted_;
  job.done = false;
  job.status = Status::Ok;
  job.leaves = 0;
  running_.push_back({&job, {{job.position, job.depth}}});
}

void EmulatorCard::submit(IdentifyJob& job) {
  job.identity = identity_;
  job.identity.accepted = accepted_;
  job.status = Status::Ok;
  job.done = true;
}

void EmulatorCard::abort(Job& job) {
  std::erase_if(running_, [&](const RunningPerft& perft) {
    if (perft.job == &job) {
      perft.job->leaves = 0;
      job = {.done = true, .status = Status::Aborted};
    }
    return perft.job == &job;
  });
}

void EmulatorCard::poll() {
  if (running_.empty()) {
    return;
  }
  auto& [job, uncounted] = running_.front();
  const Subtree subtree = uncounted.back();
  uncounted.pop_back();
  if (subtree.depth <= kSliceDepth) {
    job->leaves += emulator::perft(subtree.position, subtree.depth);
  } else {
    for (const FlaggedMove move : emulator::legal_moves(subtree.position)) {
      uncounted.push_back({subtree.position.after(move.move()), subtree.depth - 1});
    }
  }

  if (uncounted.empty()) {
    job->done = true;
    running_.pop_front();
  } else {
    running_.splice(running_.end(), running_, running_.begin());
  }
}

}  // namespace quadrille
