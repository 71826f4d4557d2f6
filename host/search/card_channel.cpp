#include "search/card_channel.hpp"

namespace quadrille {

bool CardChannel::await(Job& job, Need need) {
  const auto start = std::chrono::steady_clock::now();
  while (!job.done) {
    card_.poll();
    control_.account(0);
    if (job.done || !control_.stopped()) {
      continue;
    }
    const auto patience = card_.answer_time();
    if (need == Need::Optional ||
        (patience && std::chrono::steady_clock::now() - start > *patience)) {
      card_.abandon(job);
    }
  }
  if (job.status == Status::Aborted) {
    if (need == Need::Essential) {
      throw LateAnswer();
    }
    return false;
  }
  Card::require_ok(job);
  return true;
}

}  // namespace quadrille
