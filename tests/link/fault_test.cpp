// The real driver against the Verilated link, through a cable that does its worst.
#include <fmt/format.h>

#include <numeric>

#include "Vserial.h"
#include "chess/move_generator.hpp"
#include "chess/perft.hpp"
#include "link/board_models.hpp"
#include "link/faulty_cable.hpp"
#include "link/link_transport.hpp"
#include "protocol/wire_card.hpp"
#include "quadrille/error.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

using namespace std::chrono_literals;

class Campaign {
 public:
  Campaign(SerialDevice& device, LinkTiming timing, int most_jobs, int seed)
      : cable_(std::make_shared<FaultyCable>(device, 2.5 * timing.retry, seed)),
        timing_(timing),
        most_jobs_(most_jobs),
        sampler_(seed) {}

  void run(int faults) {
    while (struck() < faults) {
      round();
    }
    for (int kind = 0; kind < kFaultKinds; ++kind) {
      CHECK(cable_->struck().contains(static_cast<Fault>(kind)));
    }
    fmt::print("{} faults struck; {} answers were right; {} broken cables were reported\n",
               struck(), right_answers_, failures_);
  }

 private:
  [[nodiscard]] int struck() const {
    return std::accumulate(cable_->struck().begin(), cable_->struck().end(), 0,
                           [](int sum, const auto& entry) { return sum + entry.second; });
  }

  void round() {
    // Now and then, enough jobs to run out of credit both ways.
    const int size = 1 + sampler_.below(sampler_.below(30) == 0 ? most_jobs_ : 4);
    std::vector<GenerateJob> lists(size);
    std::ranges::generate(lists, [&] { return sampler_.generate_job(sampler_.position()); });
    PerftJob count = sampler_.perft_job(sampler_.position(), 2);
    PerftJob endless;
    endless.depth = wire::kMaxPerftDepth;

    for (int left = 1 + sampler_.below(3); left > 0; --left) {
      cable_->plan(static_cast<Fault>(sampler_.below(kFaultKinds)),
                   static_cast<FaultyCable::Direction>(sampler_.below(2)),
                   sampler_.below(100 + 60 * size));
    }
    cable_->allow(100 * timing_.retry);
    try {
      exchange(lists, count, endless);
    } catch (const CardError& error) {
      // Only a cable that stays broken may end in an error.
      CAPTURE(error.what());
      REQUIRE(cable_->broken());
      ++failures_;
    }
    if (cable_->broken()) {
      card_.reset();
    }
    cable_->mend();
    check_replies(lists, count, endless);
  }

  void exchange(std::vector<GenerateJob>& lists, PerftJob& count, PerftJob& endless) {
    if (!card_) {
      card_.emplace(std::make_unique<LinkTransport>(cable_, timing_, sampler_.below(INT32_MAX)));
    }
    card_->submit(endless);
    card_->submit(count);
    for (GenerateJob& job : lists) {
      card_->submit(job);
    }
    card_->wait(lists.front());
    card_->abort(endless);
    card_->wait(endless);
    card_->wait(count);
    for (const GenerateJob& job : lists) {
      card_->wait(job);
    }
  }

  /// Whatever was answered, even just before a failure, must be right.
  void check_replies(const std::vector<GenerateJob>& lists, const PerftJob& count,
                     const PerftJob& endless) {
    const auto require = [this](const Job& job, bool right) {
      REQUIRE((!job.done || right));
      right_answers_ += job.done ? 1 : 0;
    };
    require(endless, endless.status == Status::Aborted);
    require(count,
            count.status == Status::Ok && count.leaves == perft(count.position, count.depth));
    for (const GenerateJob& job : lists) {
      require(job, agrees_with_software(job));
    }
  }

  std::shared_ptr<FaultyCable> cable_;
  LinkTiming timing_;
  int most_jobs_;
  Sampler sampler_;
  std::optional<WireCard> card_;
  int right_answers_ = 0;
  int failures_ = 0;
};

}  // namespace

TEST_CASE("10,000 faults at byte level give no wrong answer and no hang", "[byte_faults]") {
  const int seed = GENERATE(1, 2);
  ByteLevel<Vserial> device(seed);
  Campaign(device, {.retry = 5ms, .tries = 10}, 150, seed).run(5000);
}

TEST_CASE("100 faults through the pins give no wrong answer and no hang", "[pin_faults]") {
  const BoardModel board = board_model("ecpix5");
  board.pins->baud = board.fast_baud;
  Campaign(*board.pins, {.retry = 600us, .tries = 10}, 20, 1).run(100);
}

}  // namespace quadrille::testing
