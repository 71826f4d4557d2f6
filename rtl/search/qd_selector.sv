// Stages 10 and 11: whether a pass's child is visited, with what window, and how deeply.
module qd_selector
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  touch_t  touch_i,   // stage 6
    input  phase_e  phase_i,   // stage 10
    input  node_t   node_i,    // stage 10
    input  report_t report_i,  // stage 11
    /* verilator lint_on UNUSEDSIGNAL */
    output plan_t   plan_o     // stage 12
);

  function automatic score_t prize(kind_t kind);
    unique case (kind)
      Pawn: return score_t'(PawnPrize);
      Knight, Bishop: return score_t'(MinorPrize);
      Rook: return score_t'(RookPrize);
      Queen: return score_t'(QueenPrize);
      default: return '0;
    endcase
  endfunction

  function automatic depth_t less(depth_t depth, depth_t plies, depth_t least);
    return depth > plies + least ? depth - plies : least;
  endfunction

  kind_t mover_10, victim_10;

  qd_delay #(
      .Width (2 * $bits(kind_t)),
      .Clocks(10 - TouchLatency)
  ) u_kinds (
      .clk_i,
      .data_i({touch_i.lifted.kind, touch_i.taken.kind}),
      .data_o({mover_10, victim_10})
  );

  // ---- Stage 10: all that does not depend on the child's scan ----

  depth_t depth_10, reduction_10, full_11, idle_depth_11, losing_depth_11;
  score_t hope_10, alpha_11, beta_11;
  phase_e phase_11;
  logic safe_10, gives_up_10, cut_11, piece_11, outweighs_11, reduces_11;
  logic stops_11, stops_at_quiet_11, queens_only_11, skips_losing_11, wary_11;

  assign depth_10 = node_i.tally.depth;
  assign safe_10 = node_i.tally.best > -LeastMate;
  assign gives_up_10 = uses(node_i.pruning, PruningDelta) && depth_10 == 0 && safe_10;
  assign hope_10 = node_i.setting.floor + prize(victim_10);
  assign reduction_10 = 1 + (depth_10 >> 2) + depth_t'(node_i.tally.scored >= 3'(LaterMoves)) +
      depth_t'(node_i.setting.leads);

  always_ff @(posedge clk_i) begin
    phase_11 <= phase_i;
    cut_11 <= node_i.cut;
    alpha_11 <= -node_i.setting.beta;
    if (phase_i == NullMove) beta_11 <= 1 - node_i.setting.beta;
    else if (node_i.tally.best > node_i.setting.alpha) beta_11 <= -node_i.tally.best;
    else beta_11 <= -node_i.setting.alpha;

    if (phase_i == Enter) full_11 <= depth_10;
    else full_11 <= less(depth_10, phase_i == NullMove ? 3 + (depth_10 >> 2) : 1, 0);
    losing_depth_11 <= less(depth_10, reduction_10, 1);
    idle_depth_11 <= less(depth_10, reduction_10 + 1'b1, 1);
    reduces_11 <= uses(node_i.pruning, PruningReductions) && phase_i == Walk && depth_10 >= 3 &&
        node_i.tally.scored >= 3'(LateMoves);

    piece_11 <= uses(node_i.pruning, PruningExchanges) && mover_10 != Pawn && mover_10 != King;
    outweighs_11 <= mover_10 > victim_10 && !(mover_10 == Bishop && victim_10 == Knight);
    stops_11 <= gives_up_10 && !node_i.setting.in_check && !node_i.setting.promoting &&
        (hope_10 <= node_i.setting.alpha || hope_10 <= node_i.tally.best);
    stops_at_quiet_11 <= gives_up_10;
    queens_only_11 <= depth_10 == 0 && !node_i.setting.in_check;
    skips_losing_11 <= safe_10 && depth_10 == 0;
    wary_11 <= safe_10 && depth_10 != 0 && depth_10 <= depth_t'(WaryDepth);
  end

  // ---- Stage 11 ----

  /* verilator lint_off UNUSEDSIGNAL */
  choice_t choice_11;
  /* verilator lint_on UNUSEDSIGNAL */
  logic quiet_11, idle_11, exposed_11, losing_11, hopeless_11, skipped_11;

  assign choice_11 = report_i.choice;
  assign quiet_11 = !choice_11.capture && choice_11.move.promotion == None;
  assign idle_11 = quiet_11 && !report_i.checks.in_check;
  assign exposed_11 = piece_11 && report_i.exposed;
  assign losing_11 = exposed_11 && choice_11.capture && outweighs_11;
  assign hopeless_11 = choice_11.moved && (stops_11 || (stops_at_quiet_11 && quiet_11));
  assign skipped_11 = (skips_losing_11 && losing_11) || (wary_11 && idle_11 && exposed_11) ||
      (queens_only_11 && choice_11.move.promotion != None && choice_11.move.promotion != Queen);

  always_ff @(posedge clk_i) begin
    plan_o <= '{
        visit: phase_11 != Walk || (choice_11.moved && !cut_11 && !hopeless_11 && !skipped_11),
        last: phase_11 == Walk ? !choice_11.more || hopeless_11 : phase_11 == Enter,
        after_pass: phase_11 != Walk,
        alpha: alpha_11,
        beta: beta_11,
        depth: full_11,
        full_depth: full_11
    };
    if (reduces_11 && idle_11) plan_o.depth <= idle_depth_11;
    if (reduces_11 && losing_11 && !report_i.checks.in_check) plan_o.depth <= losing_depth_11;
  end

endmodule
