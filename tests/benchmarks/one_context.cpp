// A UCI engine that is one context of the lane model and nothing else, to weigh a technique for a
// sixteenth of the cost. `go nodes N` counts passes. It knows only what `match` sends.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "chess/game.hpp"
#include "chess/move_generator.hpp"
#include "chess/uci_move.hpp"
#include "common/text.hpp"
#include "eval/weights_file.hpp"
#include "lane/lane.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/fen.hpp"
#include "search/features.hpp"
#include "uci/info.hpp"

namespace quadrille {
namespace {

using Words = std::vector<std::string_view>;

class OneContext {
 public:
  OneContext() {
    for (NetworkJob& part : network_jobs(shipped_weights())) {
      lane_.load(part);
      job_.weights_id = part.weights_id;
    }
    job_.purpose = Purpose::Shared;
    job_.last_depth = wire::kMaxDeepenDepth;
    job_.margin = 16;
    job_.grade_draws = true;
  }

  void obey(const Words& words) {
    if (words[0] == "uci") {
      fmt::print("id name One context\noption name Without type string default\nuciok\n");
    } else if (words[0] == "isready") {
      fmt::print("readyok\n");
    } else if (words[0] == "setoption") {
      const Features left_out = Features::parse(words.size() > 4 ? words[4] : "");
      job_.techniques = ~left_out.card_bits() & DeepenJob::kAllTechniques;
    } else if (words[0] == "ucinewgame") {
      job_.forget = true;
    } else if (words[0] == "position") {
      set_position(words);
    } else if (words[0] == "go") {
      go(parse_integer<lane::Lane::Clock>(words.back()).value_or(0));
    }
  }

 private:
  void set_position(const Words& words) {
    const auto moves = std::ranges::find(words, "moves");
    const std::string fen = fmt::format("{}", fmt::join(words.begin() + 2, moves, " "));
    Game game(words[1] == "fen" ? parse_fen(fen).position : Position());
    std::for_each(std::min(moves + 1, words.end()), words.end(), [&](std::string_view move) {
      game.play(parse_legal_uci(game.position(), move));
    });
    job_.position = game.position();
    job_.game_keys.clear();
    for (const Position& repeated : game.repeated()) {
      job_.game_keys.push_back(DeepenJob::game_key(repeated.key()));
    }
    job_.game_keys.resize(std::min<std::size_t>(job_.game_keys.size(), wire::kMaxGameKeys));
  }

  void go(lane::Lane::Clock passes) {
    job_.age = (job_.age + 1) % DeepenJob::kAges;
    lane_.expect(job_);
    lane_.start(job_);
    job_.forget = false;
    lane_.run_until(lane_.now() + passes * lane::kContexts);
    ExchangeJob exchange;
    exchange.report_depth = 1;
    lane_.exchange(exchange);
    const Report report = exchange.reports.empty() ? job_.report : exchange.reports.front();
    lane_.abort(job_);
    const Move move = report.line.empty() ? legal_moves(job_.position)[0].move() : report.line[0];
    fmt::print("info depth {} score {}\nbestmove {}\n", report.depth,
               uci::score_text(ungraded(report.score)),
               to_uci(job_.position, move, CastlingStyle::Standard));
  }

  lane::Lane lane_;
  DeepenJob job_;
};

}  // namespace
}  // namespace quadrille

int main() {  // NOLINT(bugprone-exception-escape)
  quadrille::OneContext engine;
  for (std::string line; std::getline(std::cin, line) && line != "quit";) {
    if (const auto words = quadrille::split_words(line); !words.empty()) {
      engine.obey(words);
      (void)std::fflush(stdout);
    }
  }
}
