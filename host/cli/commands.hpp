// Each function adds one subcommand to the parser.
#pragma once

#include "cli/common.hpp"

namespace quadrille::cli {

Command add_moves(CLI::App& app);
Command add_explain(CLI::App& app);
Command add_perft(CLI::App& app);
Command add_analyse(CLI::App& app);
Command add_bench(CLI::App& app);
Command add_solve(CLI::App& app);
Command add_mate(CLI::App& app);
Command add_annotate(CLI::App& app);
Command add_play(CLI::App& app);
Command add_learn(CLI::App& app);
Command add_endgame(CLI::App& app);
Command add_match(CLI::App& app);
Command add_selftest(CLI::App& app);
Command add_devices(CLI::App& app);
Command add_flash(CLI::App& app);

}  // namespace quadrille::cli
