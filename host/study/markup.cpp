#include "study/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "common/text.hpp"
#include "study/analyst.hpp"

namespace quadrille::study {
namespace {

constexpr std::size_t kBetterLinePlies = 8;
constexpr int kLastQualityNag = 6;
/// A slower way to a longer mate than this is no error.
constexpr int kLongestMateToHurry = 3;

/// Removes each [%NAME VALUE] from a comment, and returns the last one's value.
std::optional<std::string> take_command(std::string& comment, std::string_view name) {
  const std::string opening = fmt::format("[%{} ", name);
  std::optional<std::string> value;
  for (std::size_t start = comment.find(opening), end = 0;
       (end = comment.find(']', start)) != std::string::npos;
       start = comment.find(opening, start)) {
    value = comment.substr(start + opening.size(), end - start - opening.size());
    comment.erase(start, end + 1 - start);
  }
  return value;
}

void put_command(std::string& comment, std::string_view name, const std::string& value) {
  comment.insert(0, fmt::format("[%{} {}] ", name, value));
}

std::optional<Score> eval_in(std::string comment, Color mover) {
  const auto text = take_command(comment, "eval");
  if (!text) {
    return std::nullopt;
  }
  const double pawns = text->starts_with('#') ? (text->starts_with("#-") ? -300 : 300)
                                              : std::strtod(text->c_str(), nullptr);
  return std::isfinite(pawns)
             ? std::lround(std::clamp(pawns, -300.0, 300.0) * (mover == White ? 100 : -100))
             : 0;
}

/// Whether the line holds nothing but moves, and commands on the first.
bool is_bare(const PgnLine& line) {
  std::string first = line.front().comment;
  take_command(first, "eval");
  take_command(first, "qline");
  return split_words(first).empty() && std::ranges::all_of(line, [&](const PgnMove& move) {
           return move.nags.empty() && move.variations.empty() && move.comment_before.empty() &&
                  (&move == &line.front() || move.comment.empty());
         });
}

bool is_own(const PgnLine& line) {
  std::string first = line.front().comment;
  return take_command(first, "qline") == std::to_string(line.size()) && is_bare(line);
}

void remove_nag(PgnMove& played, int nag) {
  if (const auto found = std::ranges::find(played.nags, nag); found != played.nags.end()) {
    played.nags.erase(found);
  }
}

/// Release 0.1.0 signed only the game. Its line is the last, and bare; its mark is the one that the
/// scores in the file give.
void remove_unsigned_markup(PgnMove& played, Color mover) {
  if (played.variations.empty()) {
    return;
  }
  const PgnLine& line = played.variations.back();
  const auto score = eval_in(played.comment, mover);
  const auto best = eval_in(line.front().comment, mover);
  if (!score || !best || !is_bare(line) || line.size() > kBetterLinePlies ||
      line.front().comment.find("[%qline ") != std::string::npos) {
    return;
  }
  if (const Mark mark = mark_for_points_lost(*best, *score); mark != Mark::None) {
    remove_nag(played, static_cast<int>(mark));
    played.variations.pop_back();
  }
}

}  // namespace

double expected_points(Score score) {
  constexpr double kCentipawnScale = 270;
  return 1 / (1 + std::exp(-score / kCentipawnScale));
}

Mark mark_for_points_lost(Score best, Score played) {
  const double lost = expected_points(best) - expected_points(played);
  if (lost >= 0.10) {
    return lost >= 0.15 ? Mark::Blunder : Mark::Mistake;
  }
  return lost >= 0.05 ? Mark::Inaccuracy : Mark::None;
}

Mark mark_for(Score best, Score played) {
  const bool missed_mate =
      best >= kMateBound &&
      (played < kMateBound || (played < best && *mate_in_moves(best) <= kLongestMateToHurry));
  const Mark mark = mark_for_points_lost(best, played);
  return mark == Mark::None && missed_mate ? Mark::Inaccuracy : mark;
}

void remove_own_markup(PgnGame& game) {
  const bool unsigned_markup = game.tag("Annotator") == "Quadrille 0.1.0";
  Color mover = game.start.mover();
  for (PgnMove& played : game.moves) {
    if (const auto nag = take_command(played.comment, "qmark")) {
      remove_nag(played, parse_integer<int>(*nag).value_or(-1));
    }
    if (std::erase_if(played.variations, is_own) == 0 && unsigned_markup) {
      remove_unsigned_markup(played, mover);
    }
    mover = !mover;
  }
}

void set_eval(PgnMove& played, Score score, Color mover) {
  take_command(played.comment, "eval");
  if (score != mated_at(0)) {
    put_command(played.comment, "eval", score_text(score, mover));
  }
}

void add_mark(PgnMove& played, Mark mark, const Variation& best, Color mover) {
  if (std::ranges::none_of(played.nags,
                           [](int nag) { return nag > 0 && nag <= kLastQualityNag; })) {
    played.nags.insert(played.nags.begin(), static_cast<int>(mark));
    put_command(played.comment, "qmark", std::to_string(static_cast<int>(mark)));
  }
  if (std::ranges::any_of(played.variations, [&](const PgnLine& variation) {
        return variation.front().move == best.best_move();
      })) {
    return;
  }
  // A mate is given whole.
  const std::size_t plies =
      best.score >= kMateBound ? best.line.size() : std::min(best.line.size(), kBetterLinePlies);
  PgnLine& line = played.variations.emplace_back();
  for (const Move move : std::span(best.line).first(plies)) {
    line.push_back({.move = move});
  }
  put_command(line.front().comment, "qline", std::to_string(plies));
  set_eval(line.front(), nearer_mate(-best.score, 1), !mover);
}

}  // namespace quadrille::study
