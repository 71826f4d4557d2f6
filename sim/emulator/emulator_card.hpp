#pragma once

#include <list>
#include <memory>

#include "emulator/run.hpp"
#include "emulator/weight_store.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

/// The card in software, on the caller's thread. A generate job is done when `submit` returns;
/// perft and search jobs take turns, a slice in each `poll`.
class EmulatorCard final : public Card {
 public:
  EmulatorCard();

  [[nodiscard]] const Identity& identity() const override { return identity_; }
  void submit(GenerateJob& job) override;
  void submit(PerftJob& job) override;
  void submit(IdentifyJob& job) override;
  void submit(SearchJob& job) override;
  void submit(WeightsJob& job) override;
  void abort(Job& job) override;
  void poll() override;

 private:
  struct Running {
    Job* job;
    std::unique_ptr<emulator::Run> run;
  };

  Identity identity_;
  std::uint32_t accepted_ = 0;
  emulator::WeightStore weights_;
  std::list<Running> running_;
};

}  // namespace quadrille
