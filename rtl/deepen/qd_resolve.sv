// The probe and origin stages of the search, for a pass that picks no move: sets up a re-search or
// an iteration, judges a singular search, and finds what a closing node teaches.
module qd_resolve
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input  pass_t probe_i,
    output pass_t origin_o,
    output pass_t lookup_o,

    // The probe stage: the context's iteration, and the move to try first.
    input goal_t iteration_i,
    input move_t root_move_i,

    // The origin stage: the best move earns a bonus, or the parent's move half of one.
    output logic rewards_o,
    output logic vindicates_o
);

  // ---- Probe ----

  pass_t probe;
  goal_t goal;
  score_t base;

  assign goal = probe_i.node.goal;
  assign base = probe_i.node.best == -Infinity ? probe.work.window.alpha : probe_i.node.best;

  always_comb begin
    probe = probe_i;
    probe.work.window = goal;
    if (probe_i.node.phase == InSingular) begin
      probe.work.window.alpha = probe_i.work.singular_alpha;
      probe.work.window.beta = probe_i.work.singular_beta;
      probe.work.window.depth = singular_depth(goal.depth);
      if (goal.node_type == PvNode) probe.work.window.node_type = AllNode;
    end
    if (probe_i.thread.job_task == TaskOpenRoot) begin
      probe.node.goal = iteration_i;
      probe.node.hash_move = root_move_i;
      probe.node.best = -Infinity;
      probe.node.filter = NoFilter;
      {probe.node.best_move, probe.node.cut_off, probe.thread.next_root_move} = '0;
      {probe.node.next_deferred, probe.node.end_of_deferred} = '0;
      probe.thread.iteration = iteration_i.depth;
    end
  end

  wide_t gain_q;
  logic far_below_q, multi_cut_q, doubted_q;

  always_ff @(posedge clk_i) begin
    gain_q <= wide_t'(probe_i.work.score) - wide_t'(base);
    far_below_q <= wide_t'(probe_i.work.singular_beta) - wide_t'(probe_i.node.best) >
        wide_t'(DoubleExtension);
    multi_cut_q <= probe_i.work.singular_beta >= goal.beta && goal.node_type != PvNode &&
        !is_certain(
        goal.beta
    );
    doubted_q <= score_t'(probe_i.node.table_score) >= goal.beta || goal.node_type == CutNode;
  end

  // ---- Origin ----

  pass_t origin;
  node_t node;
  attempt_t attempt;
  logic reduced, deeper, shallower, twice, teaches, cut_quietly;

  assign node = origin_o.node;
  assign attempt = node.attempt;
  assign reduced = attempt.search == ReducedSearch;
  assign deeper = gain_q > wide_t'(LmrDeeper) + wide_t'({attempt.depth, 1'b0});
  assign shallower = gain_q < wide_t'(attempt.depth) && attempt.reduction > 1;
  assign twice = node.goal.node_type != PvNode && far_below_q &&
      node.double_extensions < MostDoubleExtensions;

  assign teaches = origin_o.work.closes && node.phase == InMoves && node.goal.depth != 0 &&
      node.moves_tried != 0;
  assign cut_quietly = teaches && node.cut_off && node.best_move != '0 && !attempt.noisy;
  assign rewards_o = cut_quietly && origin_o.job.uses.history;
  assign vindicates_o = teaches && node.goal.node_type == CutNode && node.best_move == '0 &&
      origin_o.job.uses.history && !node.parent.noisy;

  always_comb begin
    origin = origin_o;
    if (origin_o.work.widens) begin
      if (reduced && origin_o.ply != 0) begin
        if (deeper && attempt.depth != '1) origin.node.attempt.depth = attempt.depth + 1'b1;
        if (shallower) origin.node.attempt.depth = attempt.depth - 1'b1;
      end
      origin.node.attempt.search =
          reduced && origin_o.work.window.node_type == PvNode ? NullWindowSearch : LastSearch;
      origin.node.attempt.reduction = '0;
    end

    // If the other moves failed, the hash move is extended. If one beat beta too, that is a
    // multi-cut.
    if (origin_o.work.closes && node.phase == InSingular) begin
      if (node.cut_off && multi_cut_q) begin
        origin.node.best = origin_o.work.singular_beta;
      end else begin
        if (!node.cut_off) origin.node.hash_extension = twice ? 3'sd2 : 3'sd1;
        else if (doubted_q) origin.node.hash_extension = -3'sd1;
        origin.node.phase = InMoves;
        origin.node.filter = NoFilter;
        origin.node.best = -Infinity;
        {origin.node.singular, origin.node.best_move, origin.node.cut_off} = '0;
        origin.node.next_deferred = node.parent.end_of_deferred;
        origin.node.end_of_deferred = node.parent.end_of_deferred;
        {origin.work.closes, origin.work.reopens} = 2'b01;
      end
    end

    if (cut_quietly && origin_o.ply != 0 && origin_o.job.uses.killers) begin
      origin.thread.returned_killer = quiet_move_t'(node.best_move);
    end
    if (rewards_o) begin
      origin.work.punishes = node.quiet_count != 0;
      origin.thread.malus = history_bonus(node.goal.depth);
      origin.thread.malus_ply = origin_o.ply;
    end
  end

  always_ff @(posedge clk_i) {origin_o, lookup_o} <= {probe, origin};

endmodule
