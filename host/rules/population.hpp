#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "rules/judge.hpp"

namespace quadrille::rules {

/// All that a run's programs depend on.
struct Settings {
  int population = 5000;
  int most_genes = 300;
  std::optional<int> only{};  ///< as for Cases
  std::uint32_t seed = 1;
};

struct Individual {
  Program program;
  double accuracy = 0;  ///< the mean over the classes
};

/// The published fitness, from the mean accuracy over the classes: 1 / (1 + standard fitness),
/// where that is 1 less the mean of (right - wrong) / the class's size.
constexpr double adjusted_fitness(double accuracy) { return 1 / (3 - 2 * accuracy); }

/// Generational GP, with tournament selection. It is the same on any number of threads.
class Population {
 public:
  struct Generation {
    double best_accuracy, mean_accuracy;
    int best_size;
  };

  /// `cases` must outlive this. Carries on from `saved`, if that exists. Throws InputError if it is
  /// damaged, or of other settings.
  Population(const Settings& settings, const Cases& cases, int threads,
             const std::filesystem::path& saved);

  void breed();

  /// The first is the random one.
  [[nodiscard]] const std::vector<Generation>& history() const { return history_; }
  /// The fittest, with its size counted against it.
  [[nodiscard]] const Individual& best() const;
  /// The file to carry on from.
  [[nodiscard]] std::string to_text() const;

 private:
  [[nodiscard]] std::string heading() const;
  void load(const std::filesystem::path& path);
  /// Judges what `make(index)` gives, on every thread, as the new individuals.
  void replace_all(const std::function<Program(std::size_t)>& make);
  void record();
  [[nodiscard]] Program child(std::size_t index) const;

  Settings settings_;
  std::vector<Judge> judges_;
  std::vector<Individual> individuals_;
  std::vector<double> merits_;  ///< accuracy, less the parsimony pressure
  std::vector<Generation> history_;
};

}  // namespace quadrille::rules
