// What `analyse` does alike for one position and for a file.
#pragma once

#include "cli/record_run.hpp"

namespace quadrille::cli {

Json analysis_json(const Position& position, const SearchResult& result, double seconds,
                   CastlingStyle style);

ExitStatus analyse_file(const RecordRun::Options& options, const Limits& limits, Globals globals);

}  // namespace quadrille::cli
