#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "chess/uci_move.hpp"
#include "engine/engine.hpp"
#include "uci/go.hpp"
#include "uci/options.hpp"

namespace quadrille::uci {

/// What the command line asks for.
struct Defaults {
  int threads = 1;
  bool chess960 = false;
  bool tune = false;  ///< the search's parameters are options too
  int table_megabytes = TranspositionTable::kDefaultMegabytes;
};

/// Carries out UCI commands, one at a time, on emulators. They throw InputError for bad input.
class Player {
 public:
  using Say = std::function<void(const std::string&)>;

  Player(Say say, const Defaults& defaults, const WeightSet& weights = shipped_weights());
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  virtual ~Player() = default;

  void introduce() const;
  /// GUIs allow little time for `uci`, so the card is opened here.
  void get_ready();
  void set_option(Words words);
  void new_game();
  /// After an error there is no position, so that `go` cannot answer for the wrong one.
  void set_position(Words words);
  void forget_position() { game_.reset(); }
  /// Searches, and returns the `bestmove` line once it may be sent. It does not throw.
  std::string go(Words words, const std::shared_ptr<const SearchSignals>& signals);

  /// The commands beyond UCI. They run to their end.
  void show_board() const;
  void show_evaluation() const;
  void count_leaves(Words words);
  void bench(Words words) const;

  void report(const std::exception& error) const;

 protected:
  Options& options() { return options_; }
  Engine& engine() { return engine_; }
  /// As an `info string`.
  void inform(std::string message) const;
  void warn(const std::string& message) const;
  [[nodiscard]] Warn warner() const;
  void close_cards();

 private:
  /// For a player with other cards, and files.
  virtual CardSet open_chosen_cards(int threads);
  [[nodiscard]] virtual bool has_hardware() const { return false; }
  [[nodiscard]] virtual Offload offload() const { return {}; }
  virtual void prepare(const Game& /*game*/, Go& /*go*/) {}
  [[nodiscard]] virtual std::string escaped(std::string_view text) const;

  [[nodiscard]] CastlingStyle style() const;
  void declare_options();
  void declare_search_options();
  /// Throws InputError if there is none.
  [[nodiscard]] const Position& position() const;
  void apply_features();
  void resize_table(int megabytes);
  const CardSet& open_cards();
  /// Reports the failure. If it was hardware, the emulator openly takes over for this game.
  void stand_in(const std::exception& failure);
  SearchResult search(const CardSet& cards, const Limits& limits,
                      const std::shared_ptr<const SearchSignals>& signals);
  /// Finds a move after a search that ran short of memory or threads.
  SearchResult make_do(const std::exception& shortage, const Limits& limits,
                       const std::shared_ptr<const SearchSignals>& signals);

  Say say_;
  Defaults settings_;
  Milliseconds move_overhead_ = Limits().move_overhead;
  int variations_ = 1;
  bool shows_wdl_ = false;
  bool limits_strength_ = false;
  int elo_ = 1350;
  Parameters parameters_;
  Features left_out_ = {};
  bool grades_draws_ = true;
  Options options_;
  std::optional<Game> game_ = Game();
  Engine engine_;
  std::unique_ptr<CardSet> cards_;
  bool standing_in_ = false;
};

}  // namespace quadrille::uci
