#pragma once

#include "cli/common.hpp"
#include "endgame/tables.hpp"

namespace quadrille::cli {

/// Shows its progress.
std::unique_ptr<endgame::Table> build_table(const endgame::Material& material,
                                            const endgame::Tables& subendings,
                                            const CardSet& cards);

/// The command `endgame build`.
void run_endgame_build(const std::string& name, const std::optional<std::string>& output,
                       const Globals& globals);

}  // namespace quadrille::cli
