// The Verilated RTL with its signals in view. It is slower than `open_rtl_card`'s, and takes a
// third of the program's time to build, so it is a module that the program loads: watched.so.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "protocol/array_view.hpp"
#include "protocol/trace_target.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

struct WatchedRtl {
  /// Writes every signal to a waveform, which is closed with the card. So that it can be, the card
  /// fails when `interrupted` is set; it also fails if the waveform cannot be written.
  std::unique_ptr<Card> (*open_traced_card)(const TraceTarget& target,
                                            const std::atomic<bool>& interrupted);
  ArrayView (*watch_array)(const Position& position, const std::optional<TraceTarget>& trace);
};

/// The module's entry point.
extern "C" const WatchedRtl quadrille_watched_rtl;

}  // namespace quadrille
