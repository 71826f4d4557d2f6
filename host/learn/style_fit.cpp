#include "learn/style_fit.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "match/random.hpp"
#include "quadrille/error.hpp"
#include "text/escape.hpp"

namespace quadrille::learn {
namespace {

using style::kTraits;

constexpr int kFolds = 5;
constexpr double kSigmas = 1.96;
/// The traits, and last the score in pawns.
constexpr int kTerms = kTraits.size() + 1;

/// Those within the margin. A style never passes over a mate, so then there is only the best.
std::span<const Proposal> sound_moves(const Decision& decision, Score margin) {
  const Score best = decision.front().score;
  const auto end = std::ranges::find_if(
      decision.begin() + 1, decision.end(),
      [&](const Proposal& each) { return is_mate(best) || each.score < best - margin; });
  return {decision.begin(), end};
}

/// Whose moves are meant: the player's or the control's.
using Chooser = bool Proposal::*;

bool has_choice(std::span<const Proposal> moves, Chooser chooser) {
  return std::ranges::any_of(moves, chooser);
}

/// A choice among sound moves, of which the chooser made one.
struct Lesson {
  Eigen::MatrixXd terms;  ///< a column for each move
  Eigen::Index played;
  std::size_t game;
};

std::vector<Lesson> lessons_of(std::span<const GameDecisions> games, Score margin,
                               Chooser chooser) {
  std::vector<Lesson> lessons;
  for (std::size_t game = 0; game < games.size(); ++game) {
    for (const Decision& decision : games[game]) {
      const std::span<const Proposal> moves = sound_moves(decision, margin);
      if (moves.size() < 2 || !has_choice(moves, chooser)) {
        continue;
      }
      Lesson& lesson = lessons.emplace_back(Lesson{Eigen::MatrixXd(kTerms, moves.size()), 0, game});
      for (Eigen::Index move = 0; move < std::ssize(moves); ++move) {
        std::ranges::copy(moves[move].traits, lesson.terms.col(move).data());
        lesson.terms(kTerms - 1, move) = (moves[move].score - moves.front().score) / 100.0;
        lesson.played = moves[move].*chooser ? move : lesson.played;
      }
    }
  }
  return lessons;
}

struct Weighted {
  style::Traits weights, errors;
};

/// A conditional logit, by Newton's method. Each step moves the weights towards the move played,
/// and away from the others as far as they would be chosen.
Weighted fit(std::span<const Lesson> lessons, const std::function<bool(std::size_t)>& uses_game) {
  constexpr int kSteps = 12;
  // A prior keeps a rare trait near 0.
  constexpr double kPriorStrength = 4;
  // A player who seems to ignore the score would otherwise get weights without bound.
  constexpr double kLeastWeightOfPawn = 1;
  Eigen::VectorXd prior = Eigen::VectorXd::Constant(kTerms, kPriorStrength);
  prior(kTerms - 1) = 0.01;
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(kTerms);
  Eigen::MatrixXd covariance;
  for (int step = 0; step < kSteps; ++step) {
    Eigen::VectorXd gradient = -prior.cwiseProduct(weights);
    Eigen::MatrixXd curvature = prior.asDiagonal();
    for (const Lesson& lesson : lessons) {
      if (uses_game(lesson.game)) {
        Eigen::VectorXd chances = lesson.terms.transpose() * weights;
        chances = (chances.array() - chances.maxCoeff()).exp();
        chances /= chances.sum();
        const Eigen::VectorXd expected = lesson.terms * chances;
        const Eigen::MatrixXd spread = lesson.terms.colwise() - expected;
        gradient += spread.col(lesson.played);
        curvature += (spread * chances.asDiagonal()).lazyProduct(spread.transpose());
      }
    }
    covariance = curvature.llt().solve(Eigen::MatrixXd::Identity(kTerms, kTerms));
    weights += covariance * gradient;
  }
  const double centipawns = 100 / std::max(weights(kTerms - 1), kLeastWeightOfPawn);
  Weighted fitted{};
  for (int trait = 0; trait < kTerms - 1; ++trait) {
    fitted.weights[trait] = centipawns * weights(trait);
    fitted.errors[trait] = kSigmas * centipawns * std::sqrt(covariance(trait, trait));
  }
  return fitted;
}

/// The tactician's scores are rough, and mislead in a regular way: it underrates captures, for one.
/// The control's fit measures that, so a style is the player's fit less the control's.
struct Contrast {
  style::Traits control;
  style::Style style;
  style::Traits errors;

  Contrast(const Weighted& of_player, const Weighted& of_control, style::Style blank)
      : control(of_control.weights), style(std::move(blank)), errors() {
    for (std::size_t trait = 0; trait < kTraits.size(); ++trait) {
      const double difference = of_player.weights[trait] - control[trait];
      errors[trait] = std::hypot(of_player.errors[trait], of_control.errors[trait]);
      // Most differences are noise, so each shrinks by its variance, as in James and Stein.
      const double noise = std::pow(errors[trait] / kSigmas, 2);
      const double kept = 1 - noise / std::max(difference * difference, noise);
      style.weights[trait] = std::round(10 * kept * difference) / 10;  // as the file has it
    }
  }

  [[nodiscard]] bool agrees(const Decision& decision, bool with_style) const {
    const auto worth = [&](const Proposal& each) {
      return std::inner_product(control.begin(), control.end(), each.traits.begin(), 0.0) +
             each.score + (with_style ? style.bonus(each.traits) : 0);
    };
    return std::ranges::max_element(sound_moves(decision, style.margin), {}, worth)->played;
  }
};

/// Of all the moves. A game's moves are not independent, so the error goes by games.
Estimate share_of(std::span<const double> counts, std::span<const GameDecisions> games, int moves) {
  const double share = std::reduce(counts.begin(), counts.end()) / moves;
  double squares = 0;
  for (std::size_t game = 0; game < games.size(); ++game) {
    squares += std::pow(counts[game] - share * static_cast<double>(games[game].size()), 2);
  }
  const auto count = static_cast<double>(games.size());
  return {share, kSigmas * std::sqrt(squares * count / (count - 1)) / moves};
}

}  // namespace

FittedStyle fit_style(std::span<const GameDecisions> games, const style::Style& blank,
                      std::uint32_t seed) {
  const std::vector<Lesson> lessons = lessons_of(games, blank.margin, &Proposal::played);
  if (std::ssize(lessons) < FittedStyle::kFewestLessons ||
      games.size() < FittedStyle::kFewestGames) {
    throw InputError(
        fmt::format("{} chose among sound moves only {} times, in {} games, and a style needs {} "
                    "in {}; give more "
                    "games, or a wider --margin",
                    blank.player, lessons.size(), games.size(), FittedStyle::kFewestLessons,
                    FittedStyle::kFewestGames));
  }
  std::vector<int> folds(games.size());
  for (std::size_t game = 0; game < games.size(); ++game) {
    folds[game] = static_cast<int>(game % kFolds);
  }
  Random random = random_stream(seed, 0);
  shuffle(folds, random);
  const std::vector<Lesson> controls = lessons_of(games, blank.margin, &Proposal::control);
  const auto fit_without = [&](int fold) {
    const auto uses_game = [&](std::size_t game) { return folds[game] != fold; };
    return Contrast(fit(lessons, uses_game), fit(controls, uses_game), blank);
  };
  std::vector<Contrast> without_fold;
  without_fold.reserve(kFolds);
  for (int fold = 0; fold < kFolds; ++fold) {
    without_fold.push_back(fit_without(fold));
  }

  FittedStyle fitted{};
  std::vector<double> with(games.size());
  std::vector<double> without(games.size());
  std::vector<double> gained(games.size());
  for (std::size_t game = 0; game < games.size(); ++game) {
    for (const Decision& decision : games[game]) {
      ++fitted.moves;
      fitted.proposed += has_choice(sound_moves(decision, blank.margin), &Proposal::played) ? 1 : 0;
      with[game] += without_fold[folds[game]].agrees(decision, true) ? 1 : 0;
      without[game] += without_fold[folds[game]].agrees(decision, false) ? 1 : 0;
    }
    gained[game] = with[game] - without[game];
  }
  fitted.proposed /= fitted.moves;
  fitted.agreement = share_of(with, games, fitted.moves);
  fitted.agreement_without = share_of(without, games, fitted.moves);
  fitted.gain = share_of(gained, games, fitted.moves);

  const Contrast whole = fit_without(kFolds);  // which is no game's
  fitted.style = whole.style;
  fitted.errors = whole.errors;
  return fitted;
}

std::string describe(const FittedStyle& fitted, std::size_t games) {
  const style::Traits& weights = fitted.style.weights;
  const auto sureness = [&](std::size_t trait) {
    return std::abs(weights[trait]) / fitted.errors[trait];
  };
  std::array<std::size_t, kTraits.size()> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), sureness);

  std::string text = fmt::format(
      "The style of {}, from {} moves in {} games.\n\nAmong moves within {} centipawns of the "
      "best, "
      "and compared with the engine, this player:\n",
      terminal_text(fitted.style.player), fitted.moves, games, fitted.style.margin);
  std::string unsure;
  for (const std::size_t trait : order) {
    if (sureness(trait) >= 1) {
      text += fmt::format("  {} moves that {} ({:+.0f} ± {:.0f} centipawns)\n",
                          weights[trait] > 0 ? "prefers" : "avoids", kTraits[trait].meaning,
                          weights[trait], fitted.errors[trait]);
    } else {
      unsure += fmt::format("{}{}", unsure.empty() ? "" : ", ", kTraits[trait].name);
    }
  }
  text += unsure.empty() ? "" : fmt::format("  shows no clear leaning in: {}\n", unsure);
  const auto percent = [](const Estimate& share) {
    return fmt::format("{:.1f}% ± {:.1f}", 100 * share.value, 100 * share.error);
  };
  text += fmt::format("A move's bonuses together count for {} centipawns at most, either way.\n\n",
                      fitted.style.margin / 2);
  return text +
         fmt::format(
             "On games left out of the fit, the pick among the MultiPV lines is the "
             "player's move\n"
             "{} of the time with the style, and {} without: {:+.1f} ± {:.1f} points.\n"
             "{:.1f}% of the player's moves are among the sound lines. Error bars are 95%.\n",
             percent(fitted.agreement), percent(fitted.agreement_without), 100 * fitted.gain.value,
             100 * fitted.gain.error, 100 * fitted.proposed);
}

}  // namespace quadrille::learn
