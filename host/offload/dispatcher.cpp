#include "offload/dispatcher.hpp"

#include <algorithm>

#include "quadrille/error.hpp"

namespace quadrille {

Dispatcher::~Dispatcher() {
  try {
    while (!sent_.empty()) {
      withdraw(latest());
    }
    abandon_weights();
    card_.exchange();
  } catch (const CardError&) {
    // A card that has failed touches no job again.
  }
}

void Dispatcher::send(SearchJob& job, int owner) {
  job.weights_id = weights_id_;
  card_.submit(job);
  sent_.push_back({&job, owner, loads_});
  ++jobs_;
}

void Dispatcher::withdraw(int owner) {
  const auto sent = std::ranges::find(sent_, owner, &Sent::owner);
  SearchJob& job = *sent->job;
  sent_.erase(sent);
  if (!job.done) {
    card_.abandon(job);
  }
}

void Dispatcher::collect(bool wait, std::vector<int>& owners) {
  if (wait) {
    card_.poll();
  } else {
    card_.exchange();
  }
  for (Sent& sent : sent_) {
    while (sent.job->done && sent.job->status == Status::OtherWeights) {
      send_again(sent);
    }
    if (sent.job->done) {
      Card::require_ok(*sent.job);
    }
  }
  std::erase_if(sent_, [&](const Sent& sent) {
    if (sent.job->done) {
      owners.push_back(sent.owner);
      fruitless_loads_ = 0;
    }
    return sent.job->done;
  });
}

/// A job that was sent before the last load needs no new one.
void Dispatcher::send_again(Sent& sent) {
  constexpr int kMostFruitlessLoads = 10;
  if (sent.loads_before == loads_) {
    if (++fruitless_loads_ > kMostFruitlessLoads) {
      throw CardError("the card does not keep the weights that it is sent");
    }
    abandon_weights();
    parts_ = jobs_to_load(weights_);
    ++loads_;
    for (WeightsJob& part : parts_) {
      card_.submit(part);
    }
  }
  sent.loads_before = loads_;
  card_.submit(*sent.job);
}

void Dispatcher::abandon_weights() {
  for (WeightsJob& part : parts_) {
    if (loads_ > 0 && !part.done) {
      card_.abandon(part);
    }
  }
}

}  // namespace quadrille
