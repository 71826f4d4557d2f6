#include "scoreboard/deepen_model.hpp"

#include <utility>

namespace quadrille::scoreboard {
namespace {

/// The SDRAM's refreshes count from the end of the settling. The lane's clock is set by that.
constexpr Clock kLaneLead = 500 - 32 - 3;

lane::Shape shape_with(int sdram_slot_bits) {
  constexpr Clock kStartClocks = 32 + 13'056 + 128;
  constexpr int kSweepClocks = 10;
  const int slots = 1 << sdram_slot_bits;
  const Clock ready = kStartClocks + kSweepClocks * (slots + 3) + 2;
  return {
      .sdram_slots = slots,
      .sdram_ready = static_cast<lane::Clock>(ready - (stage::kDecide - stage::kRank) + kLaneLead)};
}

int in_stage_while(int fetching, int stage) {
  return (fetching + stage::kDecide - stage + lane::kContexts) % lane::kContexts;
}

/// The RTL keeps a node's own goal in a singular search, and starts its moves before a null move.
DeepenModel::Pass::Node shown(const lane::Node& node, const DeepenJob& job) {
  using Phase = lane::Node::Phase;
  const bool moves = node.phase != Phase::NullMove;
  return {.key = node.board.key() ^ job.salt,
          .goal = node.phase == Phase::Singular ? node.saved_goal : node.goal,
          .best = moves ? std::optional(node.best) : std::nullopt,
          .best_move = node.best_move,
          .eval = job.purpose < Purpose::Mate ? std::optional(node.eval) : std::nullopt,
          .phase = node.phase,
          .moves_tried =
              moves && node.goal.depth > 0 ? std::optional<int>(node.moves_tried) : std::nullopt};
}

}  // namespace

DeepenModel::DeepenModel(int sdram_slot_bits, Tally& tally)
    : tally_(tally), table_(shape_with(sdram_slot_bits)) {
  contexts_.reserve(lane::kContexts);
  for (int index = 0; index < lane::kContexts; ++index) {
    contexts_.emplace_back(index, table_, correction_);
  }
}

const DeepenModel::Pass* DeepenModel::in_stage(int stage) const {
  const Clock clock = now_ - 1 - (stage - stage::kRank);
  const Pass& pass = passes_[(clock + kRemembered) % kRemembered];
  return clock >= kSettlingClocks ? &pass : nullptr;
}

Outputs DeepenModel::clock(const Inputs& inputs) {
  Outputs outputs = {.frees = std::exchange(frees_, 0)};
  const Briefing briefing = std::exchange(briefing_for(now_), {});
  tick(briefing);
  const int index = in_stage_while(inputs.fetching, stage::kRank);
  Pass& pass = pass_at(now_) = {.clock = now_, .index = index, .sweeps = briefing.sweeps};
  const ReplierModel::Passing passing = arrive(index, briefing);
  const bool new_age = inputs.age && *inputs.age != age_;

  if (now_ >= kSettlingClocks) {
    const Pass& entering = pass_at(now_ - (stage::kEnter - stage::kRank));
    const Pass& storing = pass_at(now_ - (stage::kStore - stage::kRank));
    const bool shares =
        storing.write.stores && storing.write.slice == lane::Table::kNoSlice && !storing.imports;
    const ReplierModel::Taken taken =
        replier_.clock(inputs, passing,
                       {.new_age = new_age,
                        .node = entering.counts_for_age == age_,
                        .stored = shares ? std::optional(storing.write.entry) : std::nullopt,
                        .answer = loader_.answer(),
                        .wish = importer_.wish()},
                       outputs);
    if ((taken.news || taken.ending) && passing.report->line.size() >= 10) {
      ++tally_["lines of ten moves or more"];
    }
    if (taken.news) {
      contexts_[index].take_news();
    }
    if (taken.ending) {
      frees_ = std::exchange(seats_[index], {}).team->contexts;
    }

    // The operand stage is two clocks before the rank stage, and the fetch three.
    Briefing& next = briefing_for(now_ + 2);
    const LoaderModel::Effects effects = loader_.clock(inputs, taken.answer, outputs);
    next.sweeps = effects.sweeps;
    briefing_for(now_ + 3).starts = effects.starts;
    if (effects.forgets) {
      table_.clear();
      correction_ = {};
      std::ranges::for_each(contexts_, &lane::Context::forget_history);
      has_swept_ = true;
    }

    if (const auto offer = importer_.offer(); offer && !std::exchange(offered_, true)) {
      next.import = offer;
    }
    const bool imported = pass_at(now_ - (stage::kClose - stage::kRank)).imports;
    offered_ = offered_ && !imported;
    importer_.clock(inputs, taken.wish || imported, outputs);
  }

  make_pass(index, pass);
  if (new_age) {
    age_ = *inputs.age;
    briefing_for(now_ + 3).new_age = true;
  }
  Seat& entering = seats_[in_stage_while(inputs.fetching, stage::kEnter)];
  entering.aborted = entering.team && inputs.aborted;
  ++now_;
  return outputs;
}

void DeepenModel::tick(const Briefing& briefing) {
  Pass& last = pass_at(now_ - 1);
  Pass& landing = pass_at(now_ - lane::kWriteDelay);
  landing.lands = landing.write.stores && table_.has_place_for(landing.write);
  table_.tick(now_ + kLaneLead);
  correction_.tick();
  last.imports = table_.write_of(1).stores && !last.write.stores;
  last.write = table_.write_of(1);
  if (briefing.new_age) {
    table_.next_age();
  }
  if (briefing.import) {
    table_.import(*briefing.import);
  }
}

/// The bid stage starts a context, and ends one whose job is over.
ReplierModel::Passing DeepenModel::arrive(int index, const Briefing& briefing) {
  Seat& seat = seats_[index];
  lane::Context& context = contexts_[index];
  if (briefing.starts) {
    seat = {.team = briefing.starts, .status = briefing.starts->status};
    if (seat.status == Status::Ok) {
      context.start(seat.team->team, 0);
    }
  }
  if (!seat.team) {
    return {.index = index};
  }
  Team& team = *seat.team;
  if (seat.replying) {
    return {.index = index,
            .report = &context.report(),
            .ended = wire::ReplyHeader{.tag = team.tag,
                                       .opcode = static_cast<wire::Word>(wire::Opcode::Deepen),
                                       .status = static_cast<wire::Word>(seat.status)},
            .nodes = static_cast<std::uint32_t>(context.nodes())};
  }
  const bool ends = seat.status == Status::Ok ? context.is_ending() : seat.loaded;
  const bool aborts = !ends && seat.aborted && !context.is_preparing();
  if (team.team.ended) {
    context.stop();
    seat = {};
  } else if (ends || aborts) {
    context.stop();
    team.team.ended = seat.replying = true;
    seat.status = aborts ? Status::Aborted : seat.status;
  } else if (seat.status == Status::Ok) {
    return {.index = index,
            .report = &context.report(),
            .has_news =
                context.has_news() && team.job.purpose == Purpose::Shared && team.job.age == age_};
  }
  return {.index = index};
}

void DeepenModel::make_pass(int index, Pass& pass) {
  Seat& seat = seats_[index];
  lane::Context& context = contexts_[index];
  pass.running = seat.team && !seat.replying;
  seat.loaded = true;
  if (pass.sweeps) {
    table_.take_port();
  } else if (pass.running && seat.status == Status::Ok) {
    const DeepenJob& job = seat.team->job;
    pass.ply = context.ply();
    pass.nodes = static_cast<std::uint32_t>(context.nodes());
    pass.sweeps = context.is_preparing() && job.purpose == Purpose::Isolated;
    if (context.is_searching()) {
      pass.node = shown(context.node(pass.ply), job);
    }
    const std::optional<lane::Sdram::Fetch> fetch = context.fetch();
    context.pass();
    if (static_cast<std::uint32_t>(context.nodes()) != pass.nodes) {
      foresee_child(context, *seat.team, pass, std::nullopt);
      count_child(context, job, pass.ply);
    } else if (fetch && !context.fetch()) {
      foresee_child(context, *seat.team, pass, fetch);
    }
  }
  pass.write = table_.write_of(0);
}

void DeepenModel::count_child(const lane::Context& context, const DeepenJob& job, int ply) {
  const lane::Node& parent = context.node(ply);
  const FlaggedMove move = parent.attempt.move;
  for (const auto& [what, met] : std::initializer_list<std::pair<std::string_view, bool>>{
           {"nodes", true},
           {"nodes of shared jobs", job.purpose == Purpose::Shared},
           {"nodes of isolated jobs", job.purpose == Purpose::Isolated},
           {"nodes of proofs", job.purpose >= Purpose::Mate},
           {"null moves", !move.move()},
           {"castlings", move.castle()},
           {"captures en passant", move.en_passant()},
           {"promotions", move.move().promotion() != NoKind},
           {"deferred moves", parent.attempt.deferred},
           {"double extensions", parent.attempt.doubly_extended},
           {"negative extensions", parent.hash_extension < 0 && move.move() == parent.hash_move},
           {"nodes at the last ply", ply + 1 == wire::kMaxSearchPly},
           {"full lists of deferred moves", parent.end_of_deferred == lane::kDeferredMoves}}) {
    if (met) {
      ++tally_[what];
    }
  }
}

/// The model skips what cannot matter, but the RTL probes and evaluates every child. So those are
/// worked out here, from scratch.
void DeepenModel::foresee_child(const lane::Context& context, const Team& team, Pass& pass,
                                const std::optional<lane::Sdram::Fetch>& fetched) {
  const DeepenJob& job = team.job;
  const lane::Node& parent = context.node(pass.ply);
  const Position& board = context.node(pass.ply + 1).board;
  Pass::Child& child = pass.child.emplace(
      Pass::Child{.move = parent.attempt.move.move(), .again = fetched.has_value()});
  if (job.purpose >= Purpose::Mate) {
    return;
  }
  const bool shared = job.purpose == Purpose::Shared;
  pass.counts_for_age = shared && !fetched ? std::optional(job.age) : std::nullopt;
  const auto found =
      table_.probe(board.key() ^ job.salt, shared ? lane::Table::kNoSlice : pass.index);
  const bool deeper = fetched && fetched->entry.depth > found[0]->depth;
  child.found = {deeper ? fetched->entry : *found[0], *found[1]};
  tally_["entries found in the SDRAM"] += deeper ? 1 : 0;

  const bool last_ply = pass.ply + 1 == wire::kMaxSearchPly;
  Score eval = team.team.evaluator->accumulate(board).score;
  if (shared && !last_ply && (job.techniques & static_cast<unsigned>(Technique::Correction)) != 0) {
    lane::CorrectionKeys keys = parent.correction_keys;
    child.move ? keys.play(parent.board, parent.attempt.move) : keys.pass();
    eval += correction_.of(keys, board.mover());
  }
  eval = job.grade_draws ? beyond_draws(eval) : eval;
  child.eval = board.checkers() != 0 && !last_ply ? -kInfinity : eval;
}

}  // namespace quadrille::scoreboard
