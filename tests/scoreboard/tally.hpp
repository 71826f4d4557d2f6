// What a run has compared and found equal, so that a run which reaches nothing cannot pass.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

namespace quadrille::scoreboard {

using Tally = std::map<std::string_view, std::int64_t>;

/// A short run meets all of these.
inline constexpr auto kCommonCounts = std::to_array<std::string_view>(
    {"clocks", "passes", "nodes", "nodes of shared jobs", "nodes of isolated jobs",
     "nodes of proofs", "null moves", "castlings", "captures en passant", "promotions",
     "deferred moves", "passes of singular searches", "entries stored", "entries from the host",
     "entries found in the SDRAM", "replies", "aborted jobs", "resets"});
/// These need a long one.
inline constexpr auto kRareCounts = std::to_array<std::string_view>(
    {"double extensions", "negative extensions", "nodes at the last ply",
     "lines of ten moves or more", "full lists of deferred moves",
     "entries dropped for a reserved slice", "entries from the host given up"});
/// With nodes at the last ply, these are what directed.cpp aims at.
inline constexpr auto kDirectedCounts = std::to_array<std::string_view>(
    {"listed promotions", "lists of root moves answered with none", "parts of networks refused",
     "jobs refused for their network", "replies with a full count of nodes"});

}  // namespace quadrille::scoreboard
