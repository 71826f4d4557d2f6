#pragma once

#include <list>
#include <vector>

#include "quadrille/card.hpp"

namespace quadrille {

/// The card in software, on the caller's thread. A generate job is done when `submit` returns;
/// perft jobs take turns, a slice in each `poll`.
class EmulatorCard final : public Card {
 public:
  EmulatorCard();

  [[nodiscard]] const Identity& identity() const override { return identity_; }
  void submit(GenerateJob& job) override;
  void submit(PerftJob& job) override;
  void submit(IdentifyJob& job) override;
  void abort(Job& job) override;
  void poll() override;

 private:
  struct Subtree {
    Position position;
    int depth;
  };
  struct RunningPerft {
    PerftJob* job;
    std::vector<Subtree> uncounted;
  };

  Identity identity_;
  std::uint32_t accepted_ = 0;
  std::list<RunningPerft> running_;
};

}  // namespace quadrille
