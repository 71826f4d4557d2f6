#pragma once

#include <memory>

#include "endgame/tables.hpp"
#include "jobs/batch.hpp"

namespace quadrille::endgame {

/// Solves an ending, with every forward move from `cards`. `subendings` must hold the material's.
/// Throws CardError.
std::unique_ptr<Table> build(const Material& material, const Tables& subendings,
                             const CardSet& cards, const Progress& progress = {});

}  // namespace quadrille::endgame
