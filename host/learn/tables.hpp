// Learns the piece-square tables in rounds: self-play with the weights so far, then a fit.
#pragma once

#include <filesystem>
#include <vector>

#include "eval/weights_file.hpp"
#include "jobs/batch.hpp"

namespace quadrille::learn {

/// The defaults make the shipped weights.
struct TableRun {
  int rounds = 6;
  int games = 6000;  ///< in each round
  std::uint64_t nodes = 1500;
  std::uint32_t seed = 1;
  Weights start = plain_weights();
};

/// The weights at the start and after each round. They do not depend on the cards.
std::vector<Weights> learn_tables(const TableRun& run, const CardSet& cards,
                                  const std::filesystem::path& journal_path,
                                  const Progress& progress);

}  // namespace quadrille::learn
