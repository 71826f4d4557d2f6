#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "quadrille/deepen.hpp"
#include "quadrille/job.hpp"
#include "quadrille/timing.hpp"

namespace quadrille {

/// A chess coprocessor, real or simulated. One thread at a time may use it. Any call may throw
/// CardError, after which the card never touches a job again.
class Card {
 public:
  Card() = default;
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  virtual ~Card() = default;

  /// As it was when the card was opened.
  [[nodiscard]] virtual const Identity& identity() const = 0;

  /// Starts a job without waiting, though it may be done on return. Any number may be in flight,
  /// and they finish in any order. Throws std::invalid_argument unless the job is `in_range`.
  virtual void submit(GenerateJob& job) = 0;
  virtual void submit(PerftJob& job) = 0;
  virtual void submit(IdentifyJob& job) = 0;
  /// A card that cannot search answers these three with BadOpcode. A network applies to the jobs
  /// submitted after it, and waits for every earlier one to end. An exchange waits for none.
  virtual void submit(DeepenJob& job);
  virtual void submit(ExchangeJob& job);
  virtual void submit(NetworkJob& job);

  /// Asks for an early end. The job ends aborted, or with its true answer, as soon as it has a
  /// context; one that is queued on the card must first wait for another job to end.
  virtual void abort(Job& job) = 0;
  /// Aborts without waiting for the card: the job is done on return.
  virtual void abandon(Job& job) { abort(job); }

  /// Lets jobs advance, for a few milliseconds at most.
  virtual void poll() = 0;
  /// The same, for a host that has work of its own: it does not wait for the link.
  virtual void exchange() { poll(); }

  /// How long a short job takes at worst, if the card is hardware and so can die.
  [[nodiscard]] virtual std::optional<Seconds> answer_time() const { return std::nullopt; }

  /// Clocks spent with a job in flight, if the card is simulated clock by clock.
  [[nodiscard]] virtual std::optional<std::uint64_t> cycles() const { return std::nullopt; }

  /// How fast jobs can travel, if the card is behind a link.
  [[nodiscard]] virtual std::optional<LinkPace> pace() const { return std::nullopt; }

  /// The time that the card lives in, if that is not the wall's.
  [[nodiscard]] virtual ModelledTime* modelled_time() const { return nullptr; }

  /// Polls until `job` is done.
  void wait(const Job& job) {
    while (!job.done) {
      poll();
    }
  }

  /// Submits and waits. Throws CardError unless the job's status is Ok.
  template <typename SomeJob>
  void run(SomeJob& job) {
    submit(job);
    wait(job);
    require_ok(job);
  }

  /// Sends every part and waits. Throws CardError.
  void load(std::span<const NetworkJob> network);

  static void require_ok(const Job& job);
};

}  // namespace quadrille
