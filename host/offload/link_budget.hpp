#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "quadrille/card.hpp"

namespace quadrille {

/// How often the host exchanges with a card, and how deep an entry must be to cross the link.
class LinkBudget {
 public:
  /// `senders` counts those whose entries this link takes to its card: the host and the other
  /// cards. `depth` is where the last search left it, or 0.
  LinkBudget(std::optional<LinkPace> pace, int senders, int depth)
      : pace_(pace.value_or(kNoLink)),
        interval_(std::clamp(pace_.round_trip, kShortestInterval, kLongestInterval)),
        rate_(std::min({kShare * pace_.bytes_a_second / kEntryBytes / senders,
                        kShare * wire::kMaxEntries / interval_.count() / senders, kMostRate})),
        depth_(depth != 0 ? depth : static_cast<int>(std::log2(kFullRate / rate_))) {}

  [[nodiscard]] Seconds interval() const { return interval_; }
  [[nodiscard]] int depth() const { return depth_; }
  /// In one exchange. More would queue on the link, and delay the reports behind them.
  [[nodiscard]] int most_entries() const {
    const double carried = pace_.bytes_a_second / kEntryBytes * interval_.count();
    return static_cast<int>(std::clamp<double>(carried, 1, wire::kMaxEntries));
  }

  /// Each ply of depth about halves the entries, so the depth moves until they fit the rate.
  void note(int offered, Seconds now) {
    constexpr int kSample = 128;
    offered_ += offered;
    const Seconds span = now - since_;
    if (span >= std::max(3 * pace_.round_trip, Seconds(kSample / rate_))) {
      const double load = offered_ / (rate_ * span.count());
      depth_ = std::clamp(depth_ + (load > 1.1 ? 1 : 0) - (load < 0.45 ? 1 : 0), 1, kDeepest);
      offered_ = 0;
      since_ = now;
    }
  }

 private:
  static constexpr LinkPace kNoLink = {.bytes_a_second = 1e9};
  static constexpr Seconds kShortestInterval{50e-6};
  static constexpr Seconds kLongestInterval{1e-3};
  static constexpr double kEntryBytes = sizeof(wire::Word) * wire::EntryLayout::kWords;
  /// Of the link. Frames and reports take the rest.
  static constexpr double kShare = 0.7;
  /// Entries a second that cost the host a twentieth of its time.
  static constexpr double kMostRate = 300e3;
  /// Roughly what a lane would offer from depth 0.
  static constexpr double kFullRate = 4e6;
  static constexpr int kDeepest = 16;

  LinkPace pace_;
  Seconds interval_;
  double rate_;  ///< entries a second
  int depth_;
  int offered_ = 0;
  Seconds since_{};
};

}  // namespace quadrille
