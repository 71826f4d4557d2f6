#include "learn/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "notation/svg.hpp"
#include "text/escape.hpp"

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

std::string label(double x, double y, std::string_view anchor, const std::string& text,
                  std::string_view colour = "#333") {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}" fill="{}">{}</text>)"
                     "\n",
                     x, y, anchor, colour, svg_text(text));
}

/// 1, 2 or 5 times a power of ten, which cuts `range` into a few parts.
double tick_for(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 2)));
  return range / power > 14 ? 5 * power : (range / power > 7 ? 2 * power : power);
}

/// Blue below the mean, through white, to red above it.
std::string shade(double difference) {
  constexpr double kFullShade = 80;
  const double depth = std::min(std::abs(difference) / kFullShade, 1.0);
  const auto channel = [depth](double full) { return std::lround(std::lerp(255.0, full, depth)); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(difference > 0 ? 226 : 80),
                     channel(difference > 0 ? 96 : 145), channel(difference > 0 ? 72 : 215));
}

constexpr int kCell = 26;

std::string draw_table(const Weights& weights, Kind kind, const Stage& stage, int left, int top) {
  const double mean = mean_of(weights, kind, stage);
  std::string body =
      label(left, top - 7, "start",
            fmt::format("{}, {}: mean {}", kKindNames[kind], stage.name, std::lround(mean)));
  body += R"(<g font-size="10" text-anchor="middle">)";
  for (const Square square : Squares(squares_for(kind))) {
    const double difference = weights.squares[kind - Pawn][square].*stage.weight - mean;
    const int x = left + kCell * file_of(square);
    const int y = top + kCell * (7 - rank_of(square));
    body += fmt::format(
        R"(<path d="M{0} {1}h{2}v{2}h-{2}z" fill="{3}"/><text x="{4}" y="{5}">{6}</text>)", x, y,
        kCell, shade(difference), x + kCell / 2, y + kCell / 2 + 4, std::lround(difference));
  }
  return body + fmt::format(R"(</g><path d="M{0} {1}h{2}v{2}h-{2}z" fill="none" stroke="#999"/>)"
                            "\n",
                            left, top, 8 * kCell);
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
  constexpr double kLeft = 60;
  constexpr double kRight = 610;
  constexpr double kTop = 40;
  constexpr double kBottom = 350;
  constexpr std::array kColours = {"#555555", "#0072b2", "#009e73", "#d55e00", "#aa4499"};
  double least = 0;
  double most = 1;
  for (const PieceValues& values : history) {
    least = std::min(least, std::ranges::min(values));
    most = std::max(most, std::ranges::max(values));
  }
  const double games = static_cast<double>(history.size() - 1) * games_per_step;
  const auto x_of = [&](double game) { return std::lerp(kLeft, kRight, game / games); };
  const auto y_of = [&](double value) {
    return std::lerp(kBottom, kTop, (value - least) / (most - least));
  };

  std::string body =
      label(kLeft, 22, "start", "Piece values while learning") +
      label(std::midpoint(kLeft, kRight), kBottom + 40, "middle", "games of self-play");
  const double value_tick = tick_for(most - least);
  for (auto tick = std::lround(std::ceil(least / value_tick));
       static_cast<double>(tick) * value_tick <= most; ++tick) {
    const double value = static_cast<double>(tick) * value_tick;
    body += fmt::format(R"(<path d="M{} {:.0f}H{}" stroke="#ddd"/>)", kLeft, y_of(value), kRight) +
            label(kLeft - 8, y_of(value) + 4, "end", fmt::format("{:g}", value));
  }
  const double game_tick = std::max(tick_for(games), 1.0);
  for (int tick = 0; tick * game_tick <= games; ++tick) {
    body += label(x_of(tick * game_tick), kBottom + 20, "middle",
                  fmt::format("{:.0f}", tick * game_tick));
  }

  std::array<int, 5> ranked = {0, 1, 2, 3, 4};
  std::ranges::sort(ranked, std::greater(), [&](int index) { return history.back()[index]; });
  const std::size_t stride = history.size() / 500 + 1;
  double label_y = 0;
  for (const int index : ranked) {
    body += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="1.5" points=")",
                        kColours[index]);
    for (std::size_t next = 0; next < history.size() + stride - 1; next += stride) {
      const std::size_t step = std::min(next, history.size() - 1);
      body += fmt::format("{:.1f},{:.1f} ", x_of(static_cast<double>(step) * games_per_step),
                          y_of(history[step][index]));
    }
    label_y = std::max(label_y + 15, y_of(history.back()[index]) + 4);
    body += "\"/>\n" + label(kRight + 8, label_y, "start",
                             fmt::format("{} {:.{}f}", kKindNames[kKinds[index]],
                                         history.back()[index], most < 100 ? 2 : 0),
                             kColours[index]);
  }
  return svg_document(720, 410, body);
}

std::string draw_tables(const Weights& weights) {
  constexpr int kAcross = 8 * kCell + 20;
  constexpr int kDown = 8 * kCell + 36;
  std::string body =
      label(20, 22, "start",
            "Centipawns above or below each table's mean. The owner plays up the board.");
  int place = 0;
  for (const Kind kind : kKinds) {
    for (const Stage& stage : kStages) {
      body += draw_table(weights, kind, stage, 20 + place % 4 * kAcross, 56 + place / 4 * kDown);
      ++place;
    }
  }
  return svg_document(20 + 4 * kAcross, 40 + 3 * kDown, body);
}

}  // namespace quadrille::learn
