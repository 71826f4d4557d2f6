// The RTL with its signals in view. Each function throws CardError if the build has no Verilator.
#pragma once

#include <memory>
#include <optional>

#include "protocol/array_view.hpp"
#include "protocol/trace_target.hpp"
#include "quadrille/card.hpp"

namespace quadrille {

/// Ctrl-C makes the card fail, so that its waveform is closed whole.
std::unique_ptr<Card> open_rtl_with_trace(const TraceTarget& target);

/// Runs one generate job, and reads the array's signals.
ArrayView view_array(const Position& position, const std::optional<TraceTarget>& trace);

}  // namespace quadrille
