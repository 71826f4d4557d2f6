#pragma once

#include <mutex>

#include "search/tablebase.hpp"
#include "syzygy/folders.hpp"

namespace quadrille::syzygy {

/// Through Fathom. That keeps its tables in globals, so each set replaces the last.
class Tables final : public Prober {
 public:
  explicit Tables(const Folders& folders);

  [[nodiscard]] std::optional<Wdl> probe(const Position& position) const override;
  [[nodiscard]] std::vector<RankedMove> rank(const Game& game,
                                             std::span<const Move> moves) const override;

  /// Whether a probe has met a file that was cut short, since when none has been answered.
  [[nodiscard]] bool was_cut() const { return was_cut_; }

 private:
  template <typename Probe, typename... More>
  unsigned call(Probe fathom, const Position& position, int clock, More... more) const;

  mutable bool was_cut_ = false;
  /// Fathom maps a file at its first probe, and Debian builds it with no lock of its own.
  mutable std::mutex mutex_;
};

}  // namespace quadrille::syzygy
