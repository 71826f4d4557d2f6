#pragma once

#include <memory>

#include "cards/batch.hpp"
#include "endgame/tables.hpp"

namespace quadrille::endgame {

/// Solves an ending, with every forward move from `cards`. `sequels` must hold the material's.
/// Throws CardError.
std::unique_ptr<Table> build(const Material& material, const Tables& sequels, const CardSet& cards,
                             const Progress& progress = {});

}  // namespace quadrille::endgame
