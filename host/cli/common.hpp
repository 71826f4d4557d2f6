// What the commands share: global options, and the ways they print.
#pragma once

#include <CLI/CLI.hpp>
#include <chrono>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cards/batch.hpp"
#include "cli/trace_files.hpp"
#include "notation/uci_move.hpp"
#include "os/process.hpp"
#include "quadrille/fen.hpp"
#include "quadrille/text.hpp"
#include "search/engine.hpp"

namespace quadrille::cli {

enum ExitStatus { Success = 0, Failure = 1, BadInput = 2 };

using Json = nlohmann::ordered_json;

struct Globals {
  std::vector<std::string> cards = {"emulator"};
  std::optional<std::string> fen;
  std::optional<std::string> weights;
  std::optional<std::string> endgames;
  std::optional<std::string> link;
  std::shared_ptr<TraceFiles> traces;
  Offload offload;
  bool chess960 = false;
  int threads = 1;
  double timeout_scale = 1;
  bool json = false;

  [[nodiscard]] CardOptions card_options() const;
  [[nodiscard]] CardSet open_cards() const;
  [[nodiscard]] Engine engine() const;
  /// The flags that would give another run of this program the same engine.
  [[nodiscard]] CommandLine engine_flags() const;
  /// Prints the FEN's warnings.
  [[nodiscard]] Position position() const;
  /// Throws InputError if `--fen` was given to a command that would ignore it.
  void refuse_fen(std::string_view command) const;
  [[nodiscard]] CastlingLetters letters() const {
    return chess960 ? CastlingLetters::Outermost : CastlingLetters::Guarded;
  }
  [[nodiscard]] CastlingStyle style() const {
    return chess960 ? CastlingStyle::Chess960 : CastlingStyle::Standard;
  }
};

struct Command {
  CLI::App* parser;
  std::function<ExitStatus(const Globals&)> run;
};

/// Accepts plain decimal numbers in a range. CLI11 alone would read 010 as eight, and wrap -1.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most = INT64_MAX);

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
