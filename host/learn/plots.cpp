#include "learn/plots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "os/process.hpp"

namespace quadrille::learn {
namespace {

Bitboard squares_for(Kind kind) { return kind == Pawn ? ~kBackRanks : ~Bitboard{0}; }

double mean_of(const Weights& weights, Kind kind, const Stage& stage) {
  double sum = 0;
  for (const Square square : Squares(squares_for(kind))) {
    sum += weights.squares[kind - Pawn][square].*stage.weight;
  }
  return sum / std::popcount(squares_for(kind));
}

/// No user's text may be in the script, since gnuplot can run commands.
std::string plotted(int width, int height, const std::string& script) {
  const ProgramRun run = run_filter(
      {"gnuplot", "--default-settings"},
      fmt::format(
          "set terminal svg size {},{} font 'sans-serif,13' noenhanced background 'white'\n{}",
          width, height, script));
  if (!run.succeeded) {
    throw ProcessError("gnuplot failed");
  }
  return run.output;
}

}  // namespace

PieceValues mean_values(const Weights& weights) {
  PieceValues values{};
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = std::midpoint(mean_of(weights, kKinds[index], kStages[0]),
                                  mean_of(weights, kKinds[index], kStages[1]));
  }
  return values;
}

std::string draw_curves(std::span<const PieceValues> history, int games_per_step) {
  constexpr std::size_t kMostPoints = 500;
  std::string script = "$values << END\n";
  const std::size_t stride = history.size() / kMostPoints + 1;
  for (std::size_t next = 0; next < history.size() + stride - 1; next += stride) {
    const std::size_t step = std::min(next, history.size() - 1);
    script += fmt::format("{} {}\n", step * games_per_step, fmt::join(history[step], " "));
  }
  script += R"(END
set title 'Piece values while learning'
set xlabel 'games of self-play'
set grid
set key outside right top invert
set colorsequence podo
plot )";
  for (std::size_t index = 0; index < history.back().size(); ++index) {
    const double last = history.back()[index];
    script += fmt::format("{}$values using 1:{} with lines linewidth 2 title '{} {:.{}f}'",
                          index == 0 ? "" : ", ", index + 2, kKindNames[kKinds[index]], last,
                          std::abs(history.back().back()) < 100 ? 2 : 0);
  }
  return plotted(720, 410, script + '\n');
}

std::string draw_tables(const Weights& weights) {
  std::string data;
  std::string plots;
  for (const Kind kind : kKinds) {
    for (const Stage& stage : kStages) {
      const double mean = mean_of(weights, kind, stage);
      const std::string name = fmt::format("${}_{}", kKindNames[kind], stage.name);
      data += name + " << END\n";
      for (const Square square : Squares(squares_for(kind))) {
        data += fmt::format("{} {} {}\n", file_of(square), rank_of(square),
                            std::lround(weights.squares[kind - Pawn][square].*stage.weight - mean));
      }
      data += "END\n";
      plots += fmt::format(
          "set title '{1}, {2}: mean {3}' offset 0,-0.7\n"
          "plot {0} using 1:2:(0.5):(0.5):3 with boxxyerror fillstyle solid noborder fillcolor "
          "palette, {0} using 1:2:3 with labels font ',10'\n",
          name, kKindNames[kind], stage.name, std::lround(mean));
    }
  }
  return plotted(940, 800, data + R"(
set palette defined (0 '#5091d7', 1 'white', 2 '#e26048')
set cbrange [-80:80]
set xrange [-0.5:7.5]
set yrange [-0.5:7.5]
set size square
set margins 1, 1, 0.5, 2
unset colorbox
unset key
unset tics
set multiplot layout 3,4 title "Centipawns above or below each table's mean. The owner plays up the board."
)" + plots + "unset multiplot\n");
}

std::string draw_losses(std::span<const EpochLoss> losses, double tables_loss) {
  std::string data = "$losses << END\n";
  for (std::size_t epoch = 0; epoch < losses.size(); ++epoch) {
    data += fmt::format("{} {} {}\n", epoch + 1, losses[epoch].training, losses[epoch].held_out);
  }
  return plotted(720, 410,
                 data + fmt::format(R"(END
set title 'Loss while training'
set xlabel 'epoch'
set ylabel 'mean squared error of the expected score'
set xrange [0:{}]
set yrange [0:*]
set grid
set key bottom left
set colorsequence podo
set style data linespoints
plot {} linewidth 2 dashtype 2 title 'held out, tables alone', \
  $losses using 1:3 linewidth 2 pointtype 7 pointsize 0.4 title 'held out', \
  $losses using 1:2 linewidth 2 pointtype 7 pointsize 0.4 title 'training'
)",
                                    losses.size(), tables_loss));
}

std::string draw_style(const style::Traits& weights, const style::Traits& errors) {
  std::string data = "$traits << END\n";
  for (std::size_t trait = 0; trait < weights.size(); ++trait) {
    data += fmt::format("{} {} {} {}\n", trait, style::kTraits[trait].name, weights[trait],
                        errors[trait]);
  }
  return plotted(720, 620,
                 data + fmt::format(R"(END
set title 'What a move is worth to the player, beyond its score'
set xlabel 'centipawns, with 95% error bars'
set yrange [{}:-1]
set grid
set yzeroaxis linetype -1
unset key
plot $traits using 3:1:4:yticlabels(2) with xerrorbars linewidth 2 pointtype 7 linecolor '#0072b2'
)",
                                    weights.size()));
}

std::string draw_fitness(std::span<const rules::Population::Generation> history) {
  std::string data = "$history << END\n";
  for (std::size_t generation = 0; generation < history.size(); ++generation) {
    const auto& [best, mean, size] = history[generation];
    data += fmt::format("{} {} {} {}\n", generation, rules::adjusted_fitness(best),
                        rules::adjusted_fitness(mean), size);
  }
  return plotted(720, 410, data + R"(END
set title 'Fitness while evolving'
set xlabel 'generation'
set ylabel 'adjusted fitness'
set y2label 'nodes'
set y2range [0:*]
set y2tics
set ytics nomirror
set grid
set key bottom right
set colorsequence podo
set style data lines
plot $history using 1:2 linewidth 2 title 'best', $history using 1:3 linewidth 2 title 'of the mean accuracy', \
  $history using 1:4 axes x1y2 dashtype 2 linewidth 2 title 'size of the best'
)");
}

std::string draw_classes(std::span<const double> accuracies, std::optional<int> only) {
  std::string data = "$classes << END\n";
  for (std::size_t label = 0; label < accuracies.size(); ++label) {
    const std::string name = !only        ? std::to_string(label)
                             : label == 1 ? std::to_string(*only)
                                          : "other";
    data += fmt::format("{} {} {}\n", label, name, 100 * accuracies[label]);
  }
  return plotted(720, 410,
                 data + fmt::format(R"(END
set title 'Accuracy by class'
set xlabel 'moves to mate'
set ylabel 'per cent right'
set xrange [-0.7:{}]
set yrange [0:100]
set boxwidth 0.8
set grid ytics
unset key
plot $classes using 1:3:xticlabels(2) with boxes fillstyle solid noborder linecolor '#0072b2'
)",
                                    static_cast<double>(accuracies.size()) - 0.3));
}

}  // namespace quadrille::learn
