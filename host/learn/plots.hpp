// Pictures of a run, as SVG, by gnuplot. Drawing throws ProcessError if that is missing or fails.
#pragma once

#include <span>
#include <string>

#include "learn/checkpoint.hpp"
#include "learn/piece_values.hpp"
#include "rules/population.hpp"
#include "style/traits.hpp"

namespace quadrille::learn {

/// Each kind's mean over the squares where it can stand, at both ends of the game.
PieceValues mean_values(const Weights& weights);

/// The values against the games played. There are `games_per_step` games between two entries, and
/// at least two entries.
std::string draw_curves(std::span<const PieceValues> history, int games_per_step);

/// Each table, as its squares differ from its mean.
std::string draw_tables(const Weights& weights);

/// The losses by epoch, beside the held-out loss of the tables alone.
std::string draw_losses(std::span<const EpochLoss> losses, double tables_loss);

/// Each weight, with its error bar.
std::string draw_style(const style::Traits& weights, const style::Traits& errors);

/// The best and the mean adjusted fitness, and the best program's size, by generation.
std::string draw_fitness(std::span<const rules::Population::Generation> history);

/// The accuracy of each class. `only` is as for rules::Cases.
std::string draw_classes(std::span<const double> accuracies, std::optional<int> only);

}  // namespace quadrille::learn
