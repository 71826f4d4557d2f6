#pragma once

#include "selftest/selftest.hpp"

namespace quadrille {

/// Stores entries in slots that differ by one address line each, pushes them out of block RAM, and
/// has a search find each again. The card must hold the shipped network.
void test_sdram(SelftestStage& stage, Card& card, int mebibytes);

}  // namespace quadrille
