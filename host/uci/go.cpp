#include "uci/go.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::uci {
namespace {

constexpr std::array<std::string_view, 9> kNumbered = {
    "wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"};

constexpr int kMillisecondsWithoutLimit = 1000;

class Numbers {
 public:
  void set(std::string_view name, std::int64_t value) { values_[name] = value; }
  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::int64_t get(std::string_view name, std::int64_t least,
                                 std::int64_t most) const {
    return has(name) ? std::clamp(values_.at(name), least, most) : least;
  }
  [[nodiscard]] Milliseconds time(std::string_view name) const {
    return Milliseconds(get(name, 0, std::int64_t{1} << 40U));
  }

 private:
  std::map<std::string_view, std::int64_t> values_;
};

void apply(const Numbers& numbers, Color mover, Limits& limits) {
  if (numbers.has("depth")) {
    limits.depth = static_cast<int>(numbers.get("depth", 1, kMaxDepth));
  }
  if (numbers.has("mate")) {
    limits.mate = static_cast<int>(numbers.get("mate", 1, kMaxDepth / 2));
  }
  if (numbers.has("nodes")) {
    limits.nodes = numbers.get("nodes", 1, INT64_MAX);
  }
  if (numbers.has("movetime")) {
    limits.movetime = numbers.time("movetime");
  }
  const std::string_view own = mover == White ? "wtime" : "btime";
  const std::string_view other = mover == White ? "btime" : "wtime";
  // With only the opponent's clock to go by, that is the best guess at ours.
  if (numbers.has(own) || numbers.has(other)) {
    limits.clock = {.left = numbers.time(numbers.has(own) ? own : other),
                    .increment = numbers.time(mover == White ? "winc" : "binc"),
                    .moves_to_go = static_cast<int>(numbers.get("movestogo", 0, 1000))};
  }
}

}  // namespace

Go parse_go(Words words, const Position& position, const Warn& warn) {
  Go go;
  Numbers numbers;
  bool listing_moves = false;
  bool limit_lost = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (std::ranges::count(kNumbered, word) != 0) {
      listing_moves = false;
      // Some GUIs send fractions of a millisecond.
      const std::string_view text = at + 1 < words.size() ? words[at + 1] : "";
      if (const auto value = parse_integer<std::int64_t>(text.substr(0, text.find('.')))) {
        numbers.set(word, *value);
        ++at;
      } else {
        warn(fmt::format("go {} needs a whole number", word));
        limit_lost = true;
      }
    } else if (word == "infinite" || word == "ponder" || word == "searchmoves") {
      go.infinite = go.infinite || word == "infinite";
      listing_moves = word == "searchmoves";
    } else if (listing_moves) {
      try {
        go.limits.root_moves.push_back(parse_legal_uci(position, word));
      } catch (const InputError& error) {
        warn(error.what());
      }
    } else {
      warn(fmt::format("go does not know {}", quote(word)));
    }
  }
  if (limit_lost && !numbers.has("movetime")) {
    // The GUI meant the search to end, and will not send `stop`.
    numbers.set("movetime", kMillisecondsWithoutLimit);
  }
  if (!go.infinite) {
    apply(numbers, position.mover(), go.limits);
  }
  return go;
}

}  // namespace quadrille::uci
