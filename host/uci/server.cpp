#include "uci/server.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "quadrille/text.hpp"
#include "uci/go.hpp"
#include "uci/info.hpp"
#include "uci/options.hpp"

namespace quadrille::uci {
namespace {

class Server {
 public:
  Server(std::ostream& output, Defaults defaults)
      : output_(output), settings_(std::move(defaults)) {
    declare_options();
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { stop(); }

  /// False after `quit`.
  bool handle(std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    try {
      // The protocol says to skip unknown words, and read the rest of the line.
      for (Words rest = words; !rest.empty(); rest = rest.subspan(1)) {
        if (rest.front() == "quit") {
          return false;
        }
        if (dispatch(rest.front(), rest.subspan(1))) {
          return true;
        }
      }
      if (!words.empty()) {
        throw InputError(fmt::format("unknown command {}", quote(words.front())));
      }
    } catch (const std::exception& error) {
      report(error);
    }
    return true;
  }

 private:
  void say(const std::string& line) {
    const std::lock_guard lock(output_mutex_);
    output_ << line << '\n' << std::flush;
  }
  void warn(const std::string& message) { say("info string warning: " + message); }
  void report(const std::exception& error) {
    say(fmt::format("info string error: {}", error.what()));
  }

  [[nodiscard]] CastlingStyle style() const {
    return settings_.chess960 ? CastlingStyle::Chess960 : CastlingStyle::Standard;
  }

  void declare_options() {
    options_.add_string("Card", fmt::format("{}", fmt::join(settings_.cards, " ")),
                        [this](const std::string& text) { choose_cards(text); });
    options_.add_spin("Hash", TranspositionTable::kDefaultMegabytes, 1,
                      TranspositionTable::kMostMegabytes, [this](int size) { resize_table(size); });
    options_.add_button("Clear Hash", [this] { engine_.new_game(); });
    options_.add_spin("Threads", settings_.threads, 1, kMostThreads, [this](int threads) {
      if (std::exchange(settings_.threads, threads) != threads) {
        cards_.reset();
      }
    });
    options_.add_spin("Move Overhead", static_cast<int>(move_overhead_.count()), 0, 10'000,
                      [this](int time) { move_overhead_ = Milliseconds(time); });
    options_.add_check("UCI_Chess960", settings_.chess960,
                       [this](bool on) { settings_.chess960 = on; });
  }

  void choose_cards(const std::string& text) {
    const std::vector<std::string_view> words = split_words(text);
    if (words.empty()) {
      throw InputError("Card needs a name, such as emulator");
    }
    std::ranges::for_each(words, check_card_name);
    const std::vector<std::string> names(words.begin(), words.end());
    if (std::exchange(settings_.cards, names) != names) {
      cards_.reset();
    }
  }

  void resize_table(int megabytes) {
    try {
      engine_.resize_table(megabytes);
    } catch (const std::bad_alloc&) {
      throw InputError(fmt::format("there is not enough memory for a Hash of {} MB", megabytes));
    }
  }

  bool dispatch(std::string_view command, Words arguments) {
    if (command == "uci") {
      say("id name Quadrille " QUADRILLE_VERSION);
      say("id author The Quadrille project");
      for (const std::string& line : options_.declarations()) {
        say(line);
      }
      say("uciok");
    } else if (command == "isready") {
      get_ready();
    } else if (command == "setoption") {
      await_search();
      options_.set(arguments.empty()
                       ? ""
                       : std::string_view(arguments.front().begin(), arguments.back().end()));
    } else if (command == "ucinewgame") {
      await_search();
      engine_.new_game();
    } else if (command == "position") {
      set_position(arguments);
    } else if (command == "go") {
      go(arguments);
    } else if (command == "stop") {
      stop();
    } else {
      return command == "debug" || command == "register";
    }
    return true;
  }

  /// Runners allow little time for `uci`, so the card is opened here.
  void get_ready() {
    try {
      if (!searching_) {
        await_search();
        open_cards();
      }
    } catch (const CardError& error) {
      report(error);
    }
    say("readyok");
  }

  const CardSet& open_cards() {
    if (!cards_) {
      cards_ = std::make_unique<CardSet>(settings_.cards, settings_.threads);
    }
    return *cards_;
  }

  /// After an error there is no position, so that `go` cannot answer for the wrong one.
  void set_position(Words words) {
    game_.reset();
    const auto moves = std::ranges::find(words, "moves");
    Game game;
    if (!words.empty() && words.front() == "fen") {
      const ParsedFen parsed =
          parse_fen(fmt::format("{}", fmt::join(words.begin() + 1, moves, " ")),
                    settings_.chess960 ? CastlingLetters::Outermost : CastlingLetters::Standard);
      std::ranges::for_each(parsed.warnings, [this](const std::string& text) { warn(text); });
      game = Game(parsed.position);
    } else if (moves - words.begin() != 1 || words.front() != "startpos") {
      throw InputError("expected 'position startpos' or 'position fen FEN', then perhaps 'moves'");
    }
    for (const std::string_view text :
         Words(moves == words.end() ? moves : moves + 1, words.end())) {
      game.play(parse_legal_uci(game.position(), text));
    }
    game_ = std::move(game);
  }

  void go(Words words) {
    await_search();
    if (!game_) {
      report(InputError("there is no position to search, as the last one was refused"));
      say("bestmove 0000");
      return;
    }
    Go go = parse_go(words, game_->position(), [this](const std::string& text) { warn(text); });
    go.limits.move_overhead = move_overhead_;
    control_ = std::make_unique<SearchControl>(std::move(go.limits));
    held_ = go.infinite;
    searching_ = true;
    thinker_ = std::thread([this, game = *game_] { think(game); });
  }

  void think(const Game& game) {
    const auto tell = [&](const SearchResult& result) {
      say(info_line(game.position(), result, engine_.table().permille_full(), style()));
    };
    SearchResult result;
    try {
      result = engine_.search(open_cards(), game, *control_, tell);
      tell(result);
    } catch (const std::exception& error) {
      report(error);
      cards_.reset();
    }
    held_.wait(true);
    searching_ = false;
    say(best_move_line(game.position(), result, style()));
  }

  void stop() {
    if (thinker_.joinable()) {
      control_->stop();
      held_ = false;
      held_.notify_one();
      thinker_.join();
    }
  }

  /// Lets a search with limits finish. One without would never end, so it is stopped.
  void await_search() {
    if (thinker_.joinable() && (held_ || !control_->limits().any())) {
      stop();
    } else if (thinker_.joinable()) {
      thinker_.join();
    }
  }

  std::ostream& output_;
  std::mutex output_mutex_;
  Defaults settings_;
  Milliseconds move_overhead_ = Limits().move_overhead;
  Options options_;
  std::optional<Game> game_ = Game();

  // While the thinker runs, these three are its own, but for stopping the control.
  Engine engine_;
  std::unique_ptr<CardSet> cards_;
  std::unique_ptr<SearchControl> control_;

  std::atomic<bool> held_ = false;  ///< the best move must not be sent yet
  std::atomic<bool> searching_ = false;
  std::thread thinker_;
};

}  // namespace

void serve(std::istream& input, std::ostream& output, const Defaults& defaults) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  input.tie(nullptr);  // a tied read would flush the output without its lock
  Server server(output, defaults);
  for (std::string line; std::getline(input, line);) {
    if (!server.handle(line.starts_with(kByteOrderMark) ? line.substr(kByteOrderMark.size())
                                                        : line)) {
      break;
    }
  }
}

}  // namespace quadrille::uci
