#include "match/game_runner.hpp"

#include <fmt/format.h>

#include "chess/outcome.hpp"
#include "common/text.hpp"
#include "match/adjudicator.hpp"
#include "quadrille/error.hpp"

namespace quadrille::match {
namespace {

constexpr std::string_view kNormal = "normal";
constexpr std::string_view kAdjudicated = "adjudication";

std::string comment_on(const Contestant::Reply& reply) {
  std::string score;
  if (reply.score) {
    const auto mate = mate_in_moves(*reply.score);
    score = mate ? fmt::format("{}M{}/{} ", *mate > 0 ? '+' : '-', std::abs(*mate), reply.depth)
                 : fmt::format("{:+.2f}/{} ", *reply.score / 100.0, reply.depth);
  }
  return fmt::format("{}{:.3f}s", score, reply.time.count());
}

/// One game, with its clocks and its record.
class Referee {
 public:
  Referee(const Opening& opening, const Rules& rules)
      : rules_(rules),
        game_(opening.start),
        position_command_(opening.start == Position() ? "position startpos"
                                                      : "position fen " + to_fen(opening.start)) {
    record_.start = opening.start;
    clocks_.fill(rules.limits.clock.value_or(ChessClock()).left);
    for (const Move move : opening.moves) {
      make(move, "");
    }
  }

  [[nodiscard]] bool over() const { return record_.result != "*"; }
  [[nodiscard]] Color mover() const { return game_.position().mover(); }
  [[nodiscard]] const PgnGame& record() const { return record_; }

  void take_turn(Contestant& player) {
    const Color side = mover();
    const auto& clock = rules_.limits.clock;
    const Contestant::Reply reply =
        player.think(position_command_, go_command(),
                     clock ? clocks_[side] : std::optional<Seconds>(rules_.limits.movetime));
    if (clock && reply.time > clocks_[side]) {
      return forfeit(side, "time forfeit", "ran out of time");
    }
    clocks_[side] += clock.value_or(ChessClock()).increment - reply.time;
    try {
      make(parse_legal_uci(game_.position(), reply.move), comment_on(reply));
    } catch (const InputError&) {
      return forfeit(side, "rules infraction", "played the illegal move " + quote(reply.move));
    }
    judge_position();
    const auto verdict = adjudicator_.hear(
        reply.score && side == Black ? std::optional(-*reply.score) : reply.score);
    if (!over() && rules_.adjudicate && verdict) {
      end(*verdict, kAdjudicated, "Both engines agree");
    }
  }

  void forfeit(Color side, std::string_view termination, const std::string& reason) {
    end(side == White ? 0 : 2, termination, color_name(side) + " " + reason);
  }

 private:
  void make(Move move, std::string comment) {
    position_command_ += record_.moves.empty() ? " moves " : " ";
    position_command_ += to_uci(game_.position(), move, rules_.style);
    record_.moves.push_back({.move = move, .comment = std::move(comment)});
    game_.play(move);
  }

  void judge_position() {
    if (const auto ending = outcome_of(game_)) {
      end(ending->white_half_points, kNormal, ending->reason);
    }
  }

  void end(int white_half_points, std::string_view termination, std::string_view reason) {
    record_.result = kResults[white_half_points];
    record_.set_tag("Termination", std::string(termination));
    append_comment(record_.moves.empty() ? record_.comment : record_.moves.back().comment, reason);
  }

  [[nodiscard]] std::string go_command() const {
    const Limits& limits = rules_.limits;
    const auto whole = [](Seconds time) {
      return std::max<long>(std::chrono::duration_cast<Milliseconds>(time).count(), 1);
    };
    std::string command = "go";
    if (limits.clock) {
      command += fmt::format(" wtime {0} btime {1} winc {2} binc {2}", whole(clocks_[White]),
                             whole(clocks_[Black]), limits.clock->increment.count());
    }
    command += limits.movetime ? fmt::format(" movetime {}", limits.movetime->count()) : "";
    command += limits.nodes ? fmt::format(" nodes {}", *limits.nodes) : "";
    return command + (limits.depth < kMaxDepth || command == "go"
                          ? fmt::format(" depth {}", limits.depth)
                          : "");
  }

  const Rules& rules_;
  Game game_;
  PgnGame record_;
  std::string position_command_;
  std::array<Seconds, 2> clocks_{};
  Adjudicator adjudicator_;
};

}  // namespace

GameRunner::GameRunner(std::array<Entry, 2> entries, Rules rules)
    : entries_(std::move(entries)),
      rules_(std::move(rules)),
      players_{std::make_unique<Contestant>(entries_[0]),
               std::make_unique<Contestant>(entries_[1])} {}

PgnGame GameRunner::play(const Opening& opening, int white) {
  Referee referee(opening, rules_);
  const auto with_player = [&](Color side, const auto& act) {
    const int index = side == White ? white : 1 - white;
    try {
      act(*players_[index]);
    } catch (const EngineLost& error) {
      referee.forfeit(side, "abandoned", error.what());
      players_[index].reset();
      players_[index] = std::make_unique<Contestant>(entries_[index]);
    }
  };
  for (const Color side : {White, Black}) {
    with_player(side, [](Contestant& player) { player.new_game(); });
  }
  while (!referee.over()) {
    with_player(referee.mover(), [&](Contestant& player) { referee.take_turn(player); });
  }

  PgnGame record = referee.record();
  record.set_tag("White", entries_[white].name);
  record.set_tag("Black", entries_[1 - white].name);
  if (const auto& clock = rules_.limits.clock) {
    record.set_tag("TimeControl", fmt::format("{:g}+{:g}", Seconds(clock->left).count(),
                                              Seconds(clock->increment).count()));
  }
  return record;
}

bool was_forfeited(const PgnGame& game) {
  const auto termination = game.tag("Termination");
  return termination != kNormal && termination != kAdjudicated;
}

}  // namespace quadrille::match
