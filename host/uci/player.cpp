#include "uci/player.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <utility>

#include "chess/move_generator.hpp"
#include "common/text.hpp"
#include "emulation/emulation.hpp"
#include "engine/bench.hpp"
#include "engine/card_warnings.hpp"
#include "engine/strength.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "search/card_channel.hpp"
#include "threads/threads.hpp"
#include "uci/info.hpp"
#include "uci/inspection.hpp"

namespace quadrille::uci {
namespace {

std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory"
                                                                : error.what();
}

int depth_in(Words words, std::string_view command, int most) {
  const int depth = words.size() == 1 ? parse_integer<int>(words.front()).value_or(0) : 0;
  if (depth < 1 || depth > most) {
    throw InputError(fmt::format("{} takes a depth from 1 to {}", command, most));
  }
  return depth;
}

}  // namespace

Player::Player(Say say, const Defaults& defaults, const WeightSet& weights)
    : say_(std::move(say)),
      settings_(defaults),
      engine_(weights, settings_.table_megabytes, {}, nullptr, warner()) {
  declare_options();
}

/// A message may hold several lines, and a GUI would take the later ones for commands.
void Player::inform(std::string message) const {
  std::ranges::replace(message, '\n', ' ');
  say_("info string " + escaped(message));
}

std::string Player::escaped(std::string_view text) const { return in_ascii(text); }

Warn Player::warner() const {
  return [this](const std::string& text) { warn(text); };
}

CardSet Player::open_chosen_cards(int threads) { return open_emulators(threads, warner()); }

void Player::warn(const std::string& message) const { inform("warning: " + message); }

void Player::report(const std::exception& error) const { inform("error: " + cause_of(error)); }

CastlingStyle Player::style() const {
  return settings_.chess960 ? CastlingStyle::Chess960 : CastlingStyle::Standard;
}

void Player::declare_options() {
  options_.add_spin("Hash", settings_.table_megabytes, 1, TranspositionTable::kMostMegabytes,
                    [this](int size) { resize_table(size); });
  options_.add_button("Clear Hash", [this] { engine_.new_game(); });
  options_.add_spin("Threads", settings_.threads, 1, kMostThreads, [this](int threads) {
    if (std::exchange(settings_.threads, threads) != threads) {
      close_cards();
    }
  });
  // Declaring it tells a GUI that it may send `go ponder`.
  options_.add_check("Ponder", false, [](bool /*on*/) {});
  options_.add_spin("Move Overhead", static_cast<int>(move_overhead_.count()), 0, 10'000,
                    [this](int time) { move_overhead_ = Milliseconds(time); });
  options_.add_check("UCI_Chess960", settings_.chess960,
                     [this](bool on) { settings_.chess960 = on; });
  options_.add_spin("MultiPV", variations_, 1, kMostVariations,
                    [this](int count) { variations_ = count; });
  options_.add_check("UCI_ShowWDL", shows_wdl_, [this](bool on) { shows_wdl_ = on; });
  // A weaker level must not find a stronger one's entries in the table.
  options_.add_check("UCI_LimitStrength", limits_strength_, [this](bool on) {
    if (!std::exchange(limits_strength_, on) && on) {
      engine_.new_game();
    }
  });
  options_.add_spin("UCI_Elo", elo_, kLeastElo, kMostElo, [this](int elo) {
    if (std::exchange(elo_, elo) > elo && limits_strength_) {
      engine_.new_game();
    }
  });
  declare_search_options();
}

void Player::declare_search_options() {
  options_.add_check("Draw Differentiation", grades_draws_, [this](bool on) {
    grades_draws_ = on;
    apply_features();
  });
  options_.add_string("Without", "", [this](const std::string& names) {
    left_out_ = Features::parse(names);
    apply_features();
  });
  for (const Tunable& tunable : settings_.tune ? kTunables : std::span<const Tunable>()) {
    options_.add_spin(std::string(tunable.name), parameters_.*tunable.value, tunable.least,
                      tunable.most, [this, member = tunable.value](int value) {
                        parameters_.*member = value;
                        engine_.set_parameters(parameters_);
                      });
  }
}

void Player::apply_features() {
  const Features features = Features::all().without(left_out_);
  engine_.set_features(grades_draws_ ? features : features.without({Feature::DrawDifferentiation}));
}

void Player::resize_table(int megabytes) {
  try {
    engine_.resize_table(megabytes);
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("there is not enough memory for a Hash of {} MB", megabytes));
  }
  if (cards_ && std::ranges::count_if(cards_->all(),
                                      [](const auto& card) { return is_emulator(*card); }) > 1) {
    close_cards();  // so many threads may no longer fit
  }
}

void Player::close_cards() {
  cards_.reset();
  engine_.forget_cards();
  standing_in_ = false;
}

const CardSet& Player::open_cards() {
  if (!cards_) {
    cards_ = std::make_unique<CardSet>(open_chosen_cards(settings_.threads));
  }
  return *cards_;
}

void Player::stand_in(const std::exception& failure) {
  report(failure);
  close_cards();
  if (has_hardware()) {
    warn("the emulator plays the rest of this game; the card will be tried again in the next");
    cards_ = std::make_unique<CardSet>(open_emulators(settings_.threads, warner()));
    standing_in_ = true;
  }
}

void Player::introduce() const {
  say_("id name Quadrille " QUADRILLE_VERSION);
  say_("id author The Quadrille project");
  std::ranges::for_each(options_.declarations(), say_);
  say_("uciok");
}

void Player::get_ready() {
  try {
    open_cards();
    engine_.set_offload(standing_in_ ? Offload() : offload());
    engine_.get_ready(*cards_);
  } catch (const CardError& error) {
    stand_in(error);
  } catch (const std::exception& error) {
    report(error);
  }
  say_("readyok");
}

void Player::set_option(Words words) {
  options_.set(words.empty() ? "" : std::string_view(words.front().begin(), words.back().end()));
}

void Player::new_game() {
  engine_.new_game();
  if (standing_in_) {
    close_cards();
  }
}

void Player::set_position(Words words) {
  game_.reset();
  const auto moves = std::ranges::find(words, "moves");
  Game game;
  if (!words.empty() && words.front() == "fen") {
    const ParsedFen parsed =
        parse_fen(fmt::format("{}", fmt::join(words.begin() + 1, moves, " ")),
                  settings_.chess960 ? CastlingLetters::Outermost : CastlingLetters::Standard);
    std::ranges::for_each(parsed.warnings, warner());
    game = Game(parsed.position);
  } else if (moves - words.begin() != 1 || words.front() != "startpos") {
    throw InputError("expected 'position startpos' or 'position fen FEN', then perhaps 'moves'");
  }
  for (const std::string_view text : Words(moves == words.end() ? moves : moves + 1, words.end())) {
    game.play(parse_legal_uci(game.position(), text));
  }
  game_ = std::move(game);
}

const Position& Player::position() const {
  if (!game_) {
    throw InputError("there is no position, as the last one was refused");
  }
  return game_->position();
}

void Player::show_board() const { say_(board_text(position())); }

void Player::show_evaluation() const { say_(evaluation_text(engine_.evaluator(), position())); }

void Player::count_leaves(Words words) {
  const int depth = depth_in(words, "go perft", wire::kMaxPerftDepth);
  try {
    say_(perft_text(open_cards(), position(), depth, style()));
  } catch (const CardError&) {
    close_cards();
    throw;
  }
}

/// With an engine of its own, so that no option changes the count, and the game's table is kept.
void Player::bench(Words words) const {
  const int depth = words.empty() ? kBenchDepth : depth_in(words, "bench", kMaxDepth);
  Engine engine;
  say_(run_bench(engine, open_emulators(), depth, style(), say_).last_line());
}

SearchResult Player::search(const CardSet& cards, const Limits& limits,
                            const std::shared_ptr<const SearchSignals>& signals) {
  const auto tell = [&](const SearchResult& result) {
    say_(info_lines(game_->position(), result, engine_.table().permille_full(), style(),
                    shows_wdl_));
  };
  if (cards.modelled()) {
    say_(std::string(kModelledTimeNotice));
  }
  if (is_slowed_by_lean_card(offload(), cards)) {
    warn(std::string(kLeanCardWarning));
  }
  // An emulator that stands in for a card plays as well as it can.
  const bool stands_in = standing_in_ || &cards != cards_.get();
  engine_.set_offload(stands_in ? Offload() : offload());
  SearchControl control(limits, signals);
  SearchResult result = engine_.search(cards, *game_, control, tell);
  if (result.offloaded) {
    say_(card_share_line(result));
  }
  tell(result);
  return result;
}

SearchResult Player::make_do(const std::exception& shortage, const Limits& limits,
                             const std::shared_ptr<const SearchSignals>& signals) {
  warn(fmt::format("{}, so the emulator plays this move on one thread", cause_of(shortage)));
  try {
    return search(open_emulators(), limits, signals);
  } catch (const std::bad_alloc&) {
    warn("there is not enough memory to search, so this move is only a legal one");
  }
  SearchResult result;
  if (!limits.root_moves.empty()) {
    result.line = {limits.root_moves.front()};
  } else if (const auto moves = legal_moves(game_->position()); !moves.empty()) {
    result.line = {moves.front().move()};
  }
  if (!result.line.empty()) {
    say_(info_lines(game_->position(), result, 0, style(), shows_wdl_));
  }
  return result;
}

std::string Player::go(Words words, const std::shared_ptr<const SearchSignals>& signals) {
  const Position root = game_.value_or(Game()).position();
  Go go = parse_go(words, root, warner());
  go.limits.move_overhead = move_overhead_;
  go.limits.variations = variations_;
  SearchResult result;
  try {
    if (!game_) {
      throw InputError("there is no position to search, as the last one was refused");
    }
    prepare(*game_, go);
    if (limits_strength_) {
      limit_strength(go.limits, elo_, std::random_device()());
    }
    try {
      result = search(open_cards(), go.limits, signals);
    } catch (const LateAnswer& error) {
      warn(fmt::format("{}, so the emulator plays this move", error.what()));
      result = search(open_emulators(), go.limits, signals);
    } catch (const CardError& error) {
      stand_in(error);
      result = standing_in_ ? search(*cards_, go.limits, signals) : result;
    } catch (const ThreadError& error) {
      result = make_do(error, go.limits, signals);
    } catch (const std::bad_alloc& error) {
      result = make_do(error, go.limits, signals);
    }
  } catch (const std::exception& error) {
    report(error);
  }
  signals->await_release(go.infinite);
  return best_move_line(root, result, style());
}

}  // namespace quadrille::uci
