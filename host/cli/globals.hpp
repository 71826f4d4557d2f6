#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cards/open_card.hpp"
#include "chess/uci_move.hpp"
#include "cli/trace_files.hpp"
#include "files/line_reader.hpp"
#include "formats/weights.hpp"
#include "os/process.hpp"
#include "quadrille/fen.hpp"
#include "queued/search_queue.hpp"

namespace quadrille::cli {

/// The options that every command takes.
struct Globals {
  std::vector<std::string> cards = {"emulator"};
  std::optional<std::string> fen;
  std::optional<std::string> weights;
  std::optional<std::string> endgames;
  std::optional<std::string> link;
  std::optional<std::string> encoding;
  std::shared_ptr<TraceFiles> traces;
  Offload offload;
  bool chess960 = false;
  int threads = 1;
  double timeout_scale = 1;
  bool json = false;
  bool tune = false;

  [[nodiscard]] CardOptions card_options() const;
  [[nodiscard]] CardSet open_cards() const;
  /// With `warn_of_weak_search`.
  [[nodiscard]] CardSet open_cards_to_search() const;
  /// Of a card that will slow the search, or leave out the network.
  void warn_of_weak_search(const CardSet& opened) const;
  /// Read only once, since they may come from a pipe.
  [[nodiscard]] const WeightSet& load_weights() const;
  [[nodiscard]] Engine engine() const;
  [[nodiscard]] SearchQueue::Settings search_settings(const Limits& limits) const;
  [[nodiscard]] TextFile text_file(const std::string& path) const { return {path, encoding}; }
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

 private:
  mutable std::optional<WeightSet> loaded_weights_;
};

}  // namespace quadrille::cli
