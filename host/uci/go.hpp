#pragma once

#include <span>
#include <string_view>

#include "common/warn.hpp"
#include "search/limits.hpp"

namespace quadrille::uci {

using Words = std::span<const std::string_view>;

struct Go {
  Limits limits;
  bool infinite = false;  ///< the best move waits for `stop`
};

/// Reads the words after `go`. A GUI is owed a move whatever it sent, so a word that makes no
/// sense gets a warning and is skipped.
Go parse_go(Words words, const Position& position, const Warn& warn);

}  // namespace quadrille::uci
