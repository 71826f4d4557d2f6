// The ways that commands print.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <string>

#include "cards/batch.hpp"
#include "notation/uci_move.hpp"

namespace quadrille::cli {

using Json = nlohmann::ordered_json;

void warn(const std::string& message);
void print_json(const Json& object);
Json to_json(const Position& position, std::span<const FlaggedMove> moves, CastlingStyle style);

/// Adds `cycles` and `lanes` for cards that count clocks, and `modelled_seconds` and `busy` for
/// timed ones.
void add_cycles(const CardSet& cards, Json& object);
void print_cycles(const CardSet& cards);

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A percentage on stderr, if that is a terminal, which is wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(std::string label) : label_(std::move(label)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  void show(double share, const std::string& detail = {});
  void wipe();
  Progress callback() {
    return [this](double share) { show(share); };
  }

 private:
  std::string label_;
  Stopwatch since_shown_;
  bool visible_ = false;
};

}  // namespace quadrille::cli
