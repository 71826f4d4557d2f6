// What `analyse` does alike for one position and for a file.
#pragma once

#include "cli/record_run.hpp"
#include "style/style.hpp"

namespace quadrille::cli {

Json analysis_json(const Position& position, const SearchResult& result, double seconds,
                   CastlingStyle style);

/// `limits` has the style already.
ExitStatus analyse_file(const RecordRun::Options& options, const Limits& limits,
                        const std::optional<style::Style>& style, Globals globals);

}  // namespace quadrille::cli
