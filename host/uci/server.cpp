#include "uci/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "threads/threads.hpp"

namespace quadrille::uci {
namespace {

constexpr std::array<std::string_view, 14> kCommands = {
    "uci",       "isready", "setoption", "ucinewgame", "position", "go",   "stop",
    "ponderhit", "quit",    "debug",     "register",   "d",        "eval", "bench"};

/// About ten times the `position` command of the longest game that the rules allow.
constexpr std::size_t kLongestLine = 1U << 20U;
/// While this many bytes of commands wait for the player, no more are read.
constexpr std::size_t kMostWaiting = 16U << 20U;

/// The player takes commands in order, on a thread of its own. The reading thread runs ahead of
/// it, so `stop`, `ponderhit`, `isready` and the end of input are heard during a search.
class Server {
 public:
  Server(std::ostream& output, const MakePlayer& make_player)
      : output_(output),
        player_(make_player([this](const std::string& line) { say(line); })),
        worker_(start_thread([this] { work(); })) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    signal_searches(&SearchSignals::cancel);
    enqueue({"quit", {}, nullptr});
  }

  /// False after `quit`.
  bool handle(std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    // The protocol says to skip unknown words, and read the rest of the line.
    const auto command = std::ranges::find_first_of(words, kCommands);
    if (command == words.end()) {
      if (!words.empty()) {
        enqueue({std::string(words.front()), {}, nullptr});
      }
    } else if (*command == "quit") {
      return false;
    } else if (*command == "stop") {
      signal_searches(&SearchSignals::cancel);
    } else if (*command == "ponderhit") {
      signal_searches(&SearchSignals::ponder_hit);
    } else if (*command == "isready" && searching()) {
      say("readyok");
    } else if (*command == "go" && command + 1 != words.end() && command[1] == "perft") {
      enqueue({"go perft", std::string(command[1].end(), line.end()), nullptr});
    } else {
      const bool ponders = std::ranges::count(words, "ponder") != 0;
      enqueue({std::string(*command), std::string(command->end(), line.end()),
               *command == "go" ? std::make_shared<SearchSignals>(ponders) : nullptr});
    }
    return true;
  }

  /// For a line that is too long, and begins with `start`.
  void refuse(std::string_view start) {
    constexpr std::size_t kBytesToCommand = 256;
    const std::vector<std::string_view> words = split_words(start.substr(0, kBytesToCommand));
    const auto command = std::ranges::find_first_of(words, kCommands);
    enqueue({std::string(command == words.end() ? "" : *command), {}, nullptr, true});
  }

 private:
  struct Request {
    std::string command;
    std::string arguments;
    std::shared_ptr<SearchSignals> search;  ///< for `go`
    bool too_long = false;

    [[nodiscard]] std::size_t bytes() const {
      return sizeof(Request) + command.size() + arguments.size();
    }
  };

  void say(const std::string& line) {
    const std::lock_guard lock(output_mutex_);
    output_ << line << '\n' << std::flush;
  }

  void enqueue(Request request) {
    std::unique_lock lock(mutex_);
    departure_.wait(lock, [this] { return bytes_waiting_ < kMostWaiting; });
    bytes_waiting_ += request.bytes();
    if (request.search) {
      searches_.push_back(request.search);
    }
    requests_.push_back(std::move(request));
    arrival_.notify_one();
  }

  bool searching() {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(searches_, [](const auto& search) { return !search->cancelled(); });
  }

  void signal_searches(void (SearchSignals::*signal)()) {
    const std::lock_guard lock(mutex_);
    std::ranges::for_each(searches_, [&](const auto& search) { (*search.*signal)(); });
  }

  Request next_request() {
    std::unique_lock lock(mutex_);
    arrival_.wait(lock, [this] { return !requests_.empty(); });
    Request request = std::move(requests_.front());
    requests_.pop_front();
    bytes_waiting_ -= request.bytes();
    departure_.notify_one();
    return request;
  }

  void work() {
    for (Request request = next_request(); request.command != "quit" || request.too_long;
         request = next_request()) {
      try {
        carry_out(request);
      } catch (const std::exception& error) {
        player_->report(error);
      }
    }
  }

  void carry_out(const Request& request) {
    if (request.too_long) {
      if (request.command == "position") {
        player_->forget_position();
      }
      throw InputError(fmt::format("a line is longer than {} bytes, and is skipped", kLongestLine));
    }
    const std::vector<std::string_view> words = split_words(request.arguments);
    if (request.command == "uci") {
      player_->introduce();
    } else if (request.command == "isready") {
      player_->get_ready();
    } else if (request.command == "setoption") {
      player_->set_option(words);
    } else if (request.command == "ucinewgame") {
      player_->new_game();
    } else if (request.command == "position") {
      player_->set_position(words);
    } else if (request.command == "go") {
      const std::string best_move = player_->go(words, request.search);
      {
        const std::lock_guard lock(mutex_);
        searches_.pop_front();
      }
      say(best_move);
    } else if (request.command == "go perft") {
      player_->count_leaves(words);
    } else if (request.command == "d") {
      player_->show_board();
    } else if (request.command == "eval") {
      player_->show_evaluation();
    } else if (request.command == "bench") {
      player_->bench(words);
    } else if (request.command != "debug" && request.command != "register") {
      throw InputError(fmt::format("unknown command {}", quote(request.command)));
    }
  }

  std::ostream& output_;
  std::mutex output_mutex_;
  std::unique_ptr<Player> player_;

  std::mutex mutex_;
  std::condition_variable arrival_;
  std::condition_variable departure_;
  std::deque<Request> requests_;
  std::size_t bytes_waiting_ = 0;
  std::deque<std::shared_ptr<SearchSignals>> searches_;  ///< running, then waiting
  std::jthread worker_;
};

/// Reads up to the line's end, or one byte past the limit. False at the end of the input.
bool read_line(std::streambuf& input, std::string& line) {
  line.clear();
  for (int byte = 0; line.size() <= kLongestLine && (byte = input.sbumpc()) != '\n';) {
    if (byte == std::streambuf::traits_type::eof()) {
      return !line.empty();
    }
    line += static_cast<char>(byte);
  }
  return true;
}

}  // namespace

void serve(std::istream& input, std::ostream& output, const MakePlayer& make_player) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  Server server(output, make_player);
  bool skipping = false;
  for (std::string line; read_line(*input.rdbuf(), line);) {
    const bool too_long = line.size() > kLongestLine;
    if (std::exchange(skipping, too_long)) {
      continue;
    }
    const std::string_view text =
        std::string_view(line).substr(line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    if (too_long) {
      server.refuse(text);
    } else if (!server.handle(text)) {
      break;
    }
  }
}

}  // namespace quadrille::uci
