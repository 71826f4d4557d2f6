#pragma once

#include <deque>
#include <list>
#include <memory>
#include <variant>

#include "emulator/run.hpp"
#include "lane/lane.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

/// The card in software, on the caller's thread. A generate job is done when `submit` returns;
/// perft jobs take turns, a slice in each `poll`, and so do the passes of the lane's model.
class EmulatorCard final : public Card {
 public:
  EmulatorCard();

  [[nodiscard]] const Identity& identity() const override { return identity_; }
  void submit(GenerateJob& job) override;
  void submit(PerftJob& job) override;
  void submit(IdentifyJob& job) override;
  void submit(DeepenJob& job) override;
  void submit(ExchangeJob& job) override;
  void submit(NetworkJob& job) override;
  void abort(Job& job) override;
  void poll() override;

 private:
  struct Running {
    Job* job;
    std::unique_ptr<emulator::Run> run;
  };

  using LaneJob = std::variant<DeepenJob*, NetworkJob*>;

  lane::Lane& lane();
  void enqueue(LaneJob job);
  /// Starts the queue's jobs in order, while the next can go.
  void dispatch();

  Identity identity_;
  std::uint32_t accepted_ = 0;
  std::unique_ptr<lane::Lane> lane_;  ///< made when it is first needed
  std::deque<LaneJob> queue_;
  std::list<Running> running_;
};

}  // namespace quadrille
