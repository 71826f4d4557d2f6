#include <deque>
#include <map>

#include "Varray.h"
#include "rtl/array_model.hpp"
#include "rtl/simulation.hpp"
#include "selftest/sampler.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

// The contract that qd_array_pkg states. A change there must be made here too, on purpose.
constexpr int kCursorLatency = 7;
constexpr int kCheckInfoLatency = 9;
constexpr int kReportLatency = 11;
constexpr int kCountLatency = 12;

struct Stimulus {
  Command command;
  Frame frame;
  Cursor cursor;
  CheckInfo check_info;
};

unsigned steps_of(const Cursor& cursor) {
  return cursor.done << 3U | (cursor.masked ? 4U : 0U) | cursor.promotion;
}

/// Steps through whole move lists, with null moves and passes over finished lists mixed in.
class Walks {
 public:
  explicit Walks(int seed) : sampler_(seed) {}

  std::pair<Stimulus, Pass> next() {
    if (!walking_) {
      start();
    }
    Stimulus stimulus = node_;
    stimulus.command.null_move = sampler_.below(10) == 0;
    if (!stimulus.cursor.masked) {
      stimulus.cursor.tried = noise();
    }
    if (stimulus.command.mode != Mode::Checks) {
      stimulus.check_info = {sampler_.below(2) == 0, noise()};
    }
    Pass pass = model_pass(stimulus.command, stimulus.frame, stimulus.cursor, stimulus.check_info);
    if (!stimulus.command.null_move) {
      node_.cursor = pass.cursor;
      walking_ = pass.more || sampler_.below(4) == 0;
    }
    return {std::move(stimulus), std::move(pass)};
  }

 private:
  Bitboard noise() { return Bitboard{0x9e3779b97f4a7c15} * sampler_.below(INT32_MAX); }

  void start() {
    const GenerateJob job = sampler_.generate_job(sampler_.position());
    const Color us = job.position.mover();
    node_.command = {.mode = job.mode,
                     .hash = job.hash_move.relative_to(us),
                     .killers = {job.killers[0].relative_to(us), job.killers[1].relative_to(us)}};
    node_.frame = Frame::scan(View::of(job.position));
    node_.cursor = {};
    node_.check_info = model_pass({.null_move = true}, node_.frame, {}, {}).check_info.value();
    walking_ = true;
  }

  Sampler sampler_;
  Stimulus node_;
  bool walking_ = false;
};

void drive(Varray& array, const Stimulus& stimulus) {
  const auto& [command, frame, cursor, check_info] = stimulus;
  array.null_move_i = static_cast<CData>(command.null_move);
  array.en_passant_i = command.en_passant;
  array.mode_i = static_cast<CData>(command.mode);
  array.hash_i = command.hash.bits();
  array.killers_i = command.killers[0].bits() | command.killers[1].bits() << 15U;
  for (int rank = 0; rank < 8; ++rank) {
    array.board_i[rank] = frame.view.rank_word(rank);
  }
  array.state_i = frame.view.state.pack();
  array.by_piece_i = frame.by_piece;
  array.by_king_i = frame.by_king;
  array.summary_i = frame.summary();
  array.steps_i = steps_of(cursor);
  array.tried_i = cursor.tried;
  array.any_blocker_i = static_cast<CData>(check_info.any_blocker);
  array.check_square_i = check_info.squares;
}

bool shows_frame(const Varray& array, const Frame& frame) {
  bool same = array.state_o == frame.view.state.pack() && array.by_piece_o == frame.by_piece &&
              array.by_king_o == frame.by_king && array.summary_o == frame.summary();
  for (int rank = 0; rank < 8; ++rank) {
    same = same && array.board_o[rank] == frame.view.rank_word(rank);
  }
  return same;
}

bool shows_report(const Varray& array, const Pass& pass) {
  return (array.more_o != 0) == pass.more && (array.moved_o != 0) == pass.move.has_value() &&
         (!pass.move || array.move_o == (pass.move->move().bits() | pass.move->flags())) &&
         (!pass.frame || (array.in_check_o != 0) == pass.in_check);
}

/// `passes` has the newest first. Empty if every output is as predicted.
std::string wrong_output(const Varray& array, const std::deque<Pass>& passes) {
  const Cursor& cursor = passes[kCursorLatency - 1].cursor;
  if (array.steps_o != steps_of(cursor) || (cursor.masked && array.tried_o != cursor.tried)) {
    return "cursor";
  }
  if (const auto& check_info = passes[kCheckInfoLatency - 1].check_info;
      check_info && ((array.any_blocker_o != 0) != check_info->any_blocker ||
                     array.check_square_o != check_info->squares)) {
    return "check_info";
  }
  const Pass& reported = passes[kReportLatency - 1];
  if (!shows_report(array, reported)) {
    return "report";
  }
  if (reported.frame && !shows_frame(array, *reported.frame)) {
    return "frame";
  }
  const auto& counted = passes[kCountLatency - 1].frame;
  return counted && array.count_o != counted->count() ? "count" : "";
}

struct Score {
  std::string wrong_output;
  int clock = 0;
  std::map<FlaggedMove::Flags, int> moves_by_flags;
};

Score run_scoreboard(int seed, int clocks, unsigned late_outputs) {
  Simulated<Varray> array(seed);
  array.late_i = late_outputs;
  Walks walks(seed);
  std::deque<Pass> passes;
  Score score;
  for (; score.clock < clocks && score.wrong_output.empty(); ++score.clock) {
    auto [stimulus, pass] = walks.next();
    drive(array, stimulus);
    array.clock();
    if (pass.move) {
      ++score.moves_by_flags[pass.move->flags()];
    }
    passes.push_front(std::move(pass));
    if (passes.size() == kCountLatency) {
      score.wrong_output = wrong_output(array, passes);
      passes.pop_back();
    }
  }
  return score;
}

}  // namespace

TEST_CASE("The array's outputs are as predicted on every clock", "[array]") {
  const int seed = GENERATE(1, 2, 3);
  Score score = run_scoreboard(seed, 200'000, 0);
  CAPTURE(seed, score.clock, score.wrong_output);
  CHECK(score.wrong_output.empty());

  using F = FlaggedMove;
  for (const F::Flags rare :
       {F::kCastle | F::kDirectCheck, F::kCapture | F::kEnPassant | F::kDiscoveredCheck,
        F::kDirectCheck | F::kDiscoveredCheck | F::kDoubleCheck}) {
    CAPTURE(rare);
    CHECK(score.moves_by_flags[rare] > 0);
  }
}

TEST_CASE("The scoreboard fails an array with one more register on any output", "[array]") {
  const std::array<std::string, 5> outputs = {"cursor", "check_info", "report", "frame", "count"};
  const unsigned late = GENERATE(0U, 1U, 2U, 3U, 4U);
  CHECK(run_scoreboard(1, 1000, 1U << late).wrong_output == outputs[late]);
}

}  // namespace quadrille::testing
