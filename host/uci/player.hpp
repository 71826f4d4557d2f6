#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cards/open_card.hpp"
#include "engine/engine.hpp"
#include "engine/strength.hpp"
#include "formats/polyglot.hpp"
#include "formats/uci_move.hpp"
#include "formats/weights.hpp"
#include "style/style.hpp"
#include "syzygy/folders.hpp"
#include "uci/go.hpp"
#include "uci/options.hpp"

namespace quadrille::uci {

/// What the command line asks for.
struct Defaults {
  std::vector<std::string> cards;
  int threads = 1;
  bool chess960 = false;
  double timeout_scale = 1;
  std::string weights = "shipped";
  std::optional<std::string> link{};
  Offload offload{};
  decltype(CardOptions::open_rtl) open_rtl{};
  std::string endgames{};
  bool tune = false;  ///< the search's parameters are options too
  int table_megabytes = TranspositionTable::kDefaultMegabytes;
};

/// Carries out UCI commands, one at a time. They throw InputError for bad input.
class Player {
 public:
  using Say = std::function<void(const std::string&)>;

  Player(Say say, Defaults defaults);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() = default;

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

 private:
  void warn(const std::string& message) const;
  [[nodiscard]] CastlingStyle style() const;
  void declare_options();
  void declare_offload_options();
  void declare_search_options();
  void load_endgames(const std::string& path);
  void load_syzygy(const std::string& path);
  /// Throws InputError if there is none.
  [[nodiscard]] const Position& position() const;
  void apply_features();
  void choose_cards(const std::string& text);
  void resize_table(int megabytes);
  void close_cards();
  const CardSet& open_cards();
  /// Reports the failure. If it was hardware, the emulator openly takes over for this game.
  void stand_in(const std::exception& failure);
  /// If the book has a move, narrows the search to that move, for a quick score.
  void consult_book(Go& go);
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
  std::optional<syzygy::Folders> syzygy_folders_;
  std::optional<Book> book_;
  std::optional<style::Style> playing_style_;
  bool own_book_ = true;
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace quadrille::uci
