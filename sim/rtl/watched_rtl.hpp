// The Verilated RTL with its signals in view. It is slower than `open_rtl_card`'s, and slow to
// build, so it is a library of its own. Each function throws CardError if the build has no
// Verilator.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "protocol/array_view.hpp"
#include "protocol/trace_target.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

/// Writes every signal to a waveform, which is closed with the card. So that it can be, the card
/// fails when `interrupted` is set; it also fails if the waveform cannot be written.
std::unique_ptr<Card> open_traced_card(const TraceTarget& target,
                                       const std::atomic<bool>& interrupted);

ArrayView watch_array(const Position& position, const std::optional<TraceTarget>& trace);

}  // namespace quadrille
