// The self-test's stages for a card that searches. Each compares it with the emulator.
#pragma once

#include <span>

#include "selftest/selftest.hpp"

namespace quadrille {

/// Returns once the card's table has the entries, and none of its own waits for the host. From then
/// on it exports those of `entry_depth` or more, or none for 0.
void plant(Card& card, const std::vector<TableEntry>& entries, int entry_depth = 0);

/// Runs each job again on an emulator with that network, and tells which got the same reply.
std::vector<bool> agree_with_emulator(std::span<const DeepenJob> jobs,
                                      std::span<const NetworkJob> network);

/// Shallow jobs with a network of noise, which uses every bit of its memories.
void test_network(SelftestStage& stage, const CardSet& cards);
/// Isolated jobs and proofs. It leaves the shipped network loaded.
void test_search(SelftestStage& stage, const CardSet& cards);
/// A shared job that meets the host's entries, and sends back its own. The card must hold the
/// shipped network.
void test_table(SelftestStage& stage, Card& card);

}  // namespace quadrille
