#pragma once

#include <span>
#include <string>

#include "study/report.hpp"

namespace quadrille::study {

/// One HTML page that needs no other file: for each game, its players' figures, its evaluation
/// graph, and a board to step through it. page/ has its markup and its script.
class ReportPage {
 public:
  /// A browser must hold them all.
  static constexpr int kMostGames = 1000;

  /// Throws InputError if the build lacks Chart.js.
  ReportPage();

  /// False if the page is full. `game` may have its markup or not.
  bool add(const PgnGame& game, std::span<const Assessment> assessments);
  [[nodiscard]] std::string html() const;

 private:
  std::string games_;  ///< JSON objects
  int count_ = 0;
};

}  // namespace quadrille::study
