// The Verilated RTL with its signals in view. It is slower than `open_rtl_card`'s, and slow to
// build, so it is a library of its own. Each function throws CardError if the build has no
// Verilator.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "quadrille/card.hpp"
#include "rtl/array_view.hpp"

namespace quadrille {

/// Writes every signal to the FST file at `path`, which is whole once the card is closed. So that
/// it can be, the card fails when `interrupted` is set.
std::unique_ptr<Card> open_traced_card(const std::string& path,
                                       const std::atomic<bool>& interrupted);

ArrayView watch_array(const Position& position, const std::optional<std::string>& trace_path);

}  // namespace quadrille
