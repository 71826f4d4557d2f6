#pragma once

#include <functional>

#include "regress/case.hpp"

namespace quadrille::regress {

/// Takes away requests, stalls, plies, hints and pieces for as long as the case `fails`. No one
/// more such step would leave it failing.
Case shrink(Case failing, const std::function<bool(const Case&)>& fails);

}  // namespace quadrille::regress
