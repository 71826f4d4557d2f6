#pragma once

#include "emulator/emulator_card.hpp"
#include "emulator/host_costs.hpp"
#include "quadrille/error.hpp"

namespace quadrille::timed {

/// Modelled time with no card in it.
class HostTime final : public ModelledTime {
 public:
  [[nodiscard]] Seconds now() const override { return now_; }
  void spend(Seconds host_work) override { now_ += host_work; }
  [[nodiscard]] Seconds busy() const override { return {}; }

 private:
  Seconds now_{};
};

/// The emulator's move generator, whose work takes modelled time.
class HostGenerator final : public Card {
 public:
  /// In a time of its own.
  HostGenerator() : HostGenerator(nullptr) {}
  /// `time` must outlive this.
  explicit HostGenerator(ModelledTime* time) : time_(time != nullptr ? time : &own_time_) {
    identity_.capabilities = static_cast<unsigned>(Capability::Generate);
  }

  [[nodiscard]] const Identity& identity() const override { return identity_; }
  using Card::submit;
  void submit(GenerateJob& job) override {
    emulator_.submit(job);
    time_->spend(host_costs::kList + job.found * host_costs::kListedMove);
  }
  void submit(PerftJob& /*job*/) override {
    throw InputError("timed:host models the engine's search, and has no cost for perft");
  }
  void submit(IdentifyJob& job) override { job = {{.done = true}, identity_}; }
  void abort(Job& /*job*/) override {}
  void poll() override {}
  [[nodiscard]] ModelledTime* modelled_time() const override { return time_; }

 private:
  EmulatorCard emulator_;
  Identity identity_ = emulator_.identity();
  HostTime own_time_;
  ModelledTime* time_;
};

}  // namespace quadrille::timed
