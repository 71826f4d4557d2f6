#include <algorithm>
#include <sstream>

#include "common/text.hpp"
#include "fuzz/parsers.hpp"
#include "player/full_player.hpp"
#include "uci/server.hpp"

namespace quadrille::fuzz {
namespace {

/// These options open devices and files, or take much memory. These commands answer outside UCI.
bool reaches_outside(std::string_view word) {
  return std::ranges::any_of(
      std::array{"Card", "BookFile", "EndgamePath", "Weights", "Hash", "Threads", "SyzygyPath",
                 "Style", "perft", "d", "eval", "bench"},
      [&](std::string_view name) { return same_ignoring_case(word, name); });
}

bool dialogue(const std::string& input) {
  std::stringstream commands;
  std::istringstream lines(input);
  for (std::string line; std::getline(lines, line);) {
    commands << (std::ranges::any_of(split_words(line), reaches_outside) ? "" : line) << '\n';
  }
  std::stringstream answers;
  uci::serve(commands, answers, [](uci::Player::Say say) {
    return std::make_unique<uci::FullPlayer>(std::move(say), uci::Defaults{.table_megabytes = 1},
                                             uci::FullPlayer::Sources());
  });

  constexpr std::array<std::string_view, 6> kAnswers = {"id",      "option", "uciok",
                                                        "readyok", "info",   "bestmove"};
  bool refused = false;
  for (std::string line; std::getline(answers, line);) {
    require(std::ranges::count(kAnswers, line.substr(0, line.find(' '))) == 1 &&
                line.find('\r') == std::string::npos,
            "this is one line of UCI: " + quote(line));
    refused = refused || line.starts_with("info string error");
  }
  return !refused;
}

}  // namespace

Parser uci_parser() {
  return {
      "uci",
      dialogue,
      {"uci\nisready\nucinewgame\nposition startpos moves e2e4 e7e5\ngo depth 2 nodes 99\nstop\n",
       "setoption name UCI_Chess960 value true\nsetoption name MultiPV value 3\n"
       "position fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2 moves e1h1 e8d7\n"
       "go searchmoves b7a8q e5e6 mate 2 movetime 5\nquit\n",
       "setoption name Move Overhead value 0\nsetoption name Without value null-move\n"
       "go ponder wtime 100 btime 100 winc 1 binc 1 movestogo 3\nponderhit\ngo infinite\n",
       "setoption name Offload value on\nsetoption name In Flight value 2\n"
       "debug on\ngo depth 3\n"}};
}

}  // namespace quadrille::fuzz
