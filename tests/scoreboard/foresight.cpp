#include "scoreboard/foresight.hpp"

namespace quadrille::scoreboard {
namespace {

namespace stage = clocked::stage;

/// The RTL keeps a node's own goal in a singular search, and starts its moves before a null move.
Foresight::Inside::Node shown(const lane::Node& node, const DeepenJob& job) {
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

clocked::Outputs Foresight::clock(const clocked::Inputs& inputs) {
  passes_.emplace_front();
  passes_.resize(stage::kStore);
  index_ = clocked::in_stage_while(inputs.fetching, stage::kRank);
  return model_.clock(inputs);
}

std::optional<Foresight::Pass> Foresight::in_stage(int stage) const {
  const clocked::DeepenModel::Pass* const pass = model_.in_stage(stage);
  return pass != nullptr ? std::optional(Pass{*pass, passes_[stage - stage::kRank]}) : std::nullopt;
}

void Foresight::before(const lane::Context& context, const clocked::Team& team) {
  Inside& pass = passes_.front();
  pass.ply = context.ply();
  pass.nodes = static_cast<std::uint32_t>(context.nodes());
  if (context.is_searching()) {
    pass.node = shown(context.node(pass.ply), team.job);
  }
  awaited_ = context.fetch();
}

void Foresight::after(const lane::Context& context, const clocked::Team& team) {
  const Inside& pass = passes_.front();
  if (static_cast<std::uint32_t>(context.nodes()) != pass.nodes) {
    foresee_child(context, team, std::nullopt);
    count_child(context, team.job, pass.ply);
  } else if (awaited_ && !context.fetch()) {
    foresee_child(context, team, awaited_);
  }
}

void Foresight::on_report(const Report& report) {
  if (report.line.size() >= 10) {
    ++tally_["lines of ten moves or more"];
  }
}

void Foresight::count_child(const lane::Context& context, const DeepenJob& job, int ply) {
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
           {"listed promotions",
            ply == 0 && !job.root_moves.empty() && move.move().promotion() != NoKind},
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
void Foresight::foresee_child(const lane::Context& context, const clocked::Team& team,
                              const std::optional<lane::Sdram::Fetch>& fetched) {
  Inside& pass = passes_.front();
  const DeepenJob& job = team.job;
  const lane::Node& parent = context.node(pass.ply);
  const Position& board = context.node(pass.ply + 1).board;
  Inside::Child& child = pass.child.emplace(
      Inside::Child{.move = parent.attempt.move.move(), .again = fetched.has_value()});
  if (job.purpose >= Purpose::Mate) {
    return;
  }
  const bool shared = job.purpose == Purpose::Shared;
  const auto found =
      model_.table().probe(board.key() ^ job.salt, shared ? lane::Table::kNoSlice : index_);
  const bool deeper = fetched && fetched->entry.depth > found[0]->depth;
  child.found = {deeper ? fetched->entry : *found[0], *found[1]};
  tally_["entries found in the SDRAM"] += deeper ? 1 : 0;

  const bool last_ply = pass.ply + 1 == wire::kMaxSearchPly;
  Score eval = team.team.evaluator->accumulate(board).score;
  if (shared && !last_ply && (job.techniques & static_cast<unsigned>(Technique::Correction)) != 0) {
    lane::CorrectionKeys keys = parent.correction_keys;
    child.move ? keys.play(parent.board, parent.attempt.move) : keys.pass();
    eval += model_.correction().of(keys, board.mover());
  }
  eval = job.grade_draws ? beyond_draws(eval) : eval;
  child.eval = board.checkers() != 0 && !last_ply ? -kInfinity : eval;
}

}  // namespace quadrille::scoreboard
