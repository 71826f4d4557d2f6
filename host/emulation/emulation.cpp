#include "emulation/emulation.hpp"

#include <fmt/format.h>

#include "emulator/host_generator.hpp"
#include "quadrille/emulator.hpp"
#include "threads/threads.hpp"

namespace quadrille {
namespace {

class CostedHost final : public ModelledHost {
 public:
  explicit CostedHost(ModelledTime& time) : time_(time) {}

  [[nodiscard]] Seconds now() const override { return time_.now(); }
  void charge(Work work, std::uint64_t count) override { time_.spend(count * cost_of(work)); }

 private:
  static Seconds cost_of(Work work) {
    switch (work) {
      case Work::Node: return timed::host_costs::kNode;
      case Work::Job: return timed::host_costs::kJob;
      case Work::Entry: return timed::host_costs::kEntry;
      case Work::ProofNode: return timed::host_costs::kProofNode;
      case Work::ProofBranch: break;
    }
    return timed::host_costs::kProofBranch;
  }

  ModelledTime& time_;
};

}  // namespace

std::unique_ptr<ModelledHost> modelled_host(ModelledTime& time) {
  return std::make_unique<CostedHost>(time);
}

std::unique_ptr<Card> open_host_generator(ModelledTime* time) {
  return time != nullptr ? std::make_unique<timed::HostGenerator>(time) : open_emulator();
}

void add_emulators(CardSet& cards, int threads,
                   const std::function<void(const std::string&)>& warn) {
  if (cards.size() >= threads) {
    return;
  }
  const int room = std::max(cards.size(), threads_that_fit(threads));
  if (room < threads && warn) {
    warn(
        fmt::format("the system's limits on memory and threads leave room for {} of the {} threads",
                    room, threads));
  }
  while (cards.size() < room) {
    cards.add(open_emulator());
  }
}

CardSet open_emulators(int threads, const std::function<void(const std::string&)>& warn) {
  CardSet cards(open_emulator());
  add_emulators(cards, threads, warn);
  return cards;
}

}  // namespace quadrille
