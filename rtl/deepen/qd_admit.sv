// The search's stages from make to admit: whether the move that is being made is pruned, deferred,
// reduced or extended, and so the child's goal. The model's is sim/lane/moves.cpp.
module qd_admit
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input  pass_t make_i,
    output pass_t threats_o,
    output pass_t reach_o,
    output pass_t legal_o,
    output pass_t summary_o,
    output pass_t admit_o,
    output pass_t enter_o,

    input detail_t          detail_i,
    input correction_keys_t correction_keys_i, // the reach stage

    // The admit stage.
    input  logic     busy_i,     // another context is searching the child
    input  remains_t remains_i,  // of the node's planes, after the pick
    input  logic     crossed_i,
    output logic     defers_o
);

  depth_t plain_reduction, checking_reduction;
  score_t allowance_q;
  logic loses, loses_more;

  qd_reduction u_reduction (
      .clk_i,
      .make_i,
      .plain_o(plain_reduction),
      .checking_o(checking_reduction)
  );

  qd_exchange_eval u_exchange (
      .clk_i,
      .reach_i(reach_o),
      .detail_i,
      .allowance_i(allowance_q),
      .loses_o(loses),
      .loses_more_o(loses_more)
  );

  // ---- Make: the child's window ----

  pass_t make;
  logic full_window;

  assign full_window = make_i.work.window.node_type == PvNode && (make_i.thread.repeats ?
      make_i.node.attempt.search == LastSearch :
      make_i.node.moves_tried == 0 || make_i.work.window.depth == 0);

  always_comb begin
    make = make_i;
    make.work.goal.alpha = full_window ? -make_i.work.window.beta : ~make_i.work.window.alpha;
    make.work.goal.beta = -make_i.work.window.alpha;
    make.work.goal.node_type = full_window ? PvNode : CutNode;
  end

  // ---- Reach: a root's keys for correction history grow with its accumulators ----

  pass_t reach;

  always_comb begin
    reach = reach_o;
    if (reach_o.thread.job_task == TaskPrepare) reach.node.correction_keys = correction_keys_i;
  end

  // ---- Legal: the child's depth, if the exchange is sound and if it is not ----

  typedef struct packed {
    depth_t depth;
    depth_t reduction;
  } plies_t;

  pass_t legal;
  attempt_t tried;
  depth_t depth, reduction;
  logic [2:0] plies_left;
  logic check, settled, underpromotes, may_extend;
  logic signed [2:0] extension;
  plies_t [1:0] plies, plies_q;  // by whether the exchange loses

  assign tried = legal_o.node.attempt;
  assign depth = legal_o.work.window.depth;
  assign check = detail_i.in_check_9;
  assign settled = legal_o.thread.repeats || legal_o.work.nulls || depth == 0;
  assign reduction = check ? checking_reduction : plain_reduction;
  assign underpromotes = !(tried.move.promotion inside {None, Queen});
  assign may_extend = check && legal_o.job.uses.check_extension &&
      6'(legal_o.ply) < {legal_o.thread.iteration, 1'b0};
  assign extension = tried.from_hash ? legal_o.node.hash_extension : '0;
  assign plies_left =
      depth[2:0] - (legal_o.thread.job_task == TaskFlipBack ? '0 : plain_reduction[2:0]);

  always_comb begin
    for (int losing = 0; losing < 2; losing++) begin
      logic late;
      late = !tried.noisy || underpromotes || (losing != 0 && legal_o.job.uses.exchanges);
      plies[losing].reduction = late ? reduction : '0;
      if (extension == 2) plies[losing].depth = depth == '1 ? depth : depth + 1'b1;
      else if (extension == -1) plies[losing].depth = depth - 5'd2;
      else if (extension == 1 || (may_extend && losing == 0)) plies[losing].depth = depth;
      else plies[losing].depth = depth - 1'b1;
      if (settled) plies[losing] = {tried.depth, tried.reduction};
    end

    legal = legal_o;
    legal.work.in_check = check;
    legal.work.futile_bound = legal_o.node.eval + futility_margin(plies_left);
    if (extension == 2 && legal_o.work.moves) legal.node.attempt.doubly_extended = 1'b1;
  end

  always_ff @(posedge clk_i) begin
    plies_q <= plies;
    allowance_q <= tried.noisy ? per_ply(
        0, SeeNoisyPerPly, depth[2:0]
    ) : per_ply(
        0, SeeQuietPerPly, plies_left
    );
  end

  // ---- Summary: the tests that pruning makes ----

  pass_t summary;
  goal_t window;
  plies_t chosen;
  logic avoids_loss, shallow;
  logic [7:0] poor_levels;

  assign window = summary_o.work.window;
  assign chosen = plies_q[loses];
  assign avoids_loss = summary_o.node.best > -Certain;
  assign shallow = window.depth <= PruningDepth && !summary_o.node.in_check;

  for (genvar level = 0; level < 8; level++) begin : g_level
    localparam int Deepest = (-level_value(level) - 1) / HistoryPruningPerPly - 1;
    assign poor_levels[level] = level_value(level) < 0 && int'(window.depth) <= Deepest;
  end

  always_comb begin
    summary = summary_o;
    if (summary_o.work.moves) {summary.node.attempt.depth, summary.node.attempt.reduction} = chosen;
    summary.work.goal.depth =
        chosen.depth > chosen.reduction ? chosen.depth - chosen.reduction : '0;
    if (summary_o.work.nulls || (chosen.reduction == 0 && window.node_type == CutNode)) begin
      summary.work.goal.node_type = AllNode;
    end
    summary.work.futile = summary_o.job.uses.futility && shallow &&
        summary_o.work.futile_bound <= window.alpha && window.alpha < Certain;
  end

  logic loses_q, avoids_loss_q, may_prune_q, poor_q, raises_best_q, too_many_q, off_target_q;
  logic last_node_q;

  always_ff @(posedge clk_i) begin
    loses_q <= loses && summary_o.job.uses.exchanges;
    avoids_loss_q <= avoids_loss;
    may_prune_q <= shallow && avoids_loss && summary_o.ply != 0;
    poor_q <= summary_o.job.uses.late_moves && poor_levels[summary_o.node.attempt.level];
    raises_best_q <= summary_o.work.futile_bound > summary_o.node.best;
    too_many_q <= {summary_o.node.moves_tried, !summary_o.node.attempt.deferred} > {late_move_count(
        window.depth[2:0], summary_o.node.improving
    ), 1'b0};
    off_target_q <= summary_o.node.quiescence_plies >= RecapturePly &&
        summary_o.node.attempt.move.to != summary_o.node.parent.move[11:6];
    last_node_q <= summary_o.job.limited && summary_o.thread.nodes == summary_o.job.limit_less_one;
  end

  // ---- Admit ----

  pass_t admit;
  node_t node;
  attempt_t attempt;
  uses_t uses;
  logic fresh, quiescent, wanted, minor_promotion, weighed, hopeless, pruned, kept, may_defer;
  logic skipped;

  assign node = admit_o.node;
  assign attempt = node.attempt;
  assign uses = admit_o.job.uses;
  assign fresh = admit_o.work.moves && !admit_o.thread.repeats && !admit_o.work.nulls;
  assign quiescent = admit_o.work.window.depth == 0;
  assign minor_promotion = !(attempt.move.promotion inside {None, Queen});

  always_comb begin
    unique case (node.filter)
      NoFilter: wanted = 1'b1;
      ChecksOnly: wanted = admit_o.work.in_check;
      NoChecks: wanted = !admit_o.work.in_check;
      default:
      wanted = admit_o.work.in_check || attempt.noisy || attempt.deferred || attempt.from_hash;
    endcase
  end

  // Quiet moves come best first, so one that is hopeless takes the rest with it.
  assign weighed = fresh && !quiescent && wanted && may_prune_q && !admit_o.work.in_check;
  assign hopeless = weighed && !attempt.noisy && (admit_o.work.futile || poor_q);
  assign pruned = hopeless || (weighed && uses.exchanges && loses_more);
  assign kept = fresh && !quiescent && wanted && !pruned;
  // Young brothers wait: the first move is searched whoever else is on it.
  assign may_defer = uses.deferring && admit_o.work.window.depth >= DeferringDepth &&
      node.moves_tried != 0;
  assign defers_o = kept && may_defer && busy_i && !attempt.deferred &&
      node.end_of_deferred != deferred_t'(DeferredMoves);
  assign skipped = avoids_loss_q &&
      (loses_q || (uses.futility && (!attempt.noisy || minor_promotion || off_target_q)));

  always_comb begin
    admit = admit_o;
    admit.work.enters =
        admit_o.work.moves && (!fresh || (quiescent ? !skipped : kept && !defers_o));
    admit.work.counted = admit.work.enters && !admit_o.thread.repeats;
    admit.thread.crossed = crossed_i;
    if (admit_o.work.picks) admit.node.order.remains = remains_i;

    if (hopeless && admit_o.work.futile && raises_best_q)
      admit.node.best = admit_o.work.futile_bound;
    if ((hopeless && !attempt.hint) || (kept && uses.late_moves && may_prune_q && too_many_q)) begin
      admit.node = without_quiet_moves(admit.node, uses.quiet_checks);
    end
    if (kept) begin
      if (!attempt.deferred && node.moves_tried != '1) begin
        admit.node.moves_tried = node.moves_tried + 1'b1;
      end
      admit.node.attempt.marked = may_defer && !busy_i;
      if (attempt.reduction != 0) admit.node.attempt.search = ReducedSearch;
      else if (admit_o.work.window.node_type == PvNode && node.moves_tried != 0) begin
        admit.node.attempt.search = NullWindowSearch;
      end
    end
    if (defers_o) admit.node.end_of_deferred = node.end_of_deferred + 1'b1;
    if (fresh && quiescent && avoids_loss_q && uses.futility && !attempt.noisy) begin
      admit.node.order.quiet_dropped = 1'b1;
    end

    if (admit.work.counted) begin
      admit.thread.nodes = admit_o.thread.nodes + 1'b1;
      if (admit_o.thread.nodes == '1) admit.thread.nodes_wrapped = 1'b1;
      if (last_node_q) admit.thread.at_limit = 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    {threats_o, reach_o, legal_o} <= {make, threats_o, reach};
    {summary_o, admit_o, enter_o} <= {legal, summary, admit};
  end

endmodule
