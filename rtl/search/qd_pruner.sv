// Stages 10 and 11: decides whether a pass's child is searched, and with what window and depth.
// Late move reductions (LMR), the null move's reduction, delta pruning and exchange pruning are
// here. The last uses a one-ply stand-in for static exchange evaluation (SEE).
module qd_pruner
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  move_delta_t delta_i,   // stage 6
    input  phase_e      phase_i,   // stage 10
    input  node_t       node_i,    // stage 10
    input  report_t     report_i,  // stage 11
    /* verilator lint_on UNUSEDSIGNAL */
    output plan_t       plan_o     // stage 12
);

  function automatic score_t delta_margin(kind_t kind);
    unique case (kind)
      Pawn: return score_t'(PawnPrize);
      Knight, Bishop: return score_t'(MinorPrize);
      Rook: return score_t'(RookPrize);
      Queen: return score_t'(QueenPrize);
      default: return '0;
    endcase
  endfunction

  function automatic depth_t reduced(depth_t depth, depth_t plies, depth_t least);
    return depth > plies + least ? depth - plies : least;
  endfunction

  kind_t mover_10, victim_10;

  qd_delay #(
      .Width(2 * $bits(kind_t)),
      .Clocks(10 - DeltaLatency)
  ) u_kinds (
      .clk_i,
      .data_i({delta_i.removed.kind, delta_i.captured.kind}),
      .data_o({mover_10, victim_10})
  );

  // ---- Stage 10: all that does not depend on the child's scan ----

  depth_t depth_10, reduction_10, full_11, lmr_quiet_depth_11, lmr_capture_depth_11;
  score_t delta_value_10, alpha_11, beta_11;
  phase_e phase_11;
  logic late_10, not_mated_10, delta_pruning_10, cut_11, piece_11, outweighs_11, lmr_11;
  logic delta_fails_11, stops_at_quiet_11, queens_only_11, prunes_captures_11, prunes_quiets_11;

  assign depth_10 = node_i.state.depth;
  assign late_10 = depth_10 >= 3 && node_i.state.move_count >= 3'(LateMoves);
  assign not_mated_10 = node_i.state.best > -LeastMate;
  assign delta_pruning_10 = uses(node_i.pruning, PruningDelta) && depth_10 == 0 && not_mated_10;
  assign delta_value_10 = node_i.setup.initial_best + delta_margin(victim_10);
  assign reduction_10 = 1 + (depth_10 >> 2) + depth_t'(node_i.state.move_count >= 3'(LaterMoves)) +
      depth_t'(node_i.setup.eval_ge_beta);

  always_ff @(posedge clk_i) begin
    phase_11 <= phase_i;
    cut_11 <= node_i.cut;
    alpha_11 <= -node_i.setup.beta;
    if (phase_i == NullMove) beta_11 <= 1 - node_i.setup.beta;
    else if (node_i.state.best > node_i.setup.alpha) beta_11 <= -node_i.state.best;
    else beta_11 <= -node_i.setup.alpha;

    if (phase_i == ScanRoot) full_11 <= depth_10;
    else full_11 <= reduced(depth_10, phase_i == NullMove ? 3 + (depth_10 >> 2) : 1, 0);
    lmr_capture_depth_11 <= reduced(depth_10, reduction_10, 1);
    lmr_quiet_depth_11 <= reduced(depth_10, reduction_10 + 1'b1, 1);
    lmr_11 <= uses(node_i.pruning, PruningReductions) && phase_i == MakeMove && late_10;

    piece_11 <= uses(node_i.pruning, PruningExchanges) && mover_10 != Pawn && mover_10 != King;
    outweighs_11 <= mover_10 > victim_10 && !(mover_10 == Bishop && victim_10 == Knight);
    delta_fails_11 <= delta_pruning_10 && !node_i.setup.in_check && !node_i.setup.promoting &&
        (delta_value_10 <= node_i.setup.alpha || delta_value_10 <= node_i.state.best);
    stops_at_quiet_11 <= delta_pruning_10;
    queens_only_11 <= depth_10 == 0 && !node_i.setup.in_check;
    prunes_captures_11 <= not_mated_10 && depth_10 == 0;
    prunes_quiets_11 <= not_mated_10 && depth_10 != 0 && depth_10 <= depth_t'(WaryDepth);
  end

  // ---- Stage 11 ----

  /* verilator lint_off UNUSEDSIGNAL */
  choice_t choice_11;
  /* verilator lint_on UNUSEDSIGNAL */
  logic quiet_11, quiet_no_check_11, en_prise_11, losing_11;
  logic delta_cutoff_11, skipped_11, searched_11;

  assign choice_11 = report_i.choice;
  assign quiet_11 = !choice_11.capture && choice_11.move.promotion == None;
  assign quiet_no_check_11 = quiet_11 && !report_i.checks.in_check;
  assign en_prise_11 = piece_11 && report_i.en_prise;
  assign losing_11 = en_prise_11 && choice_11.capture && outweighs_11;
  assign delta_cutoff_11 = choice_11.moved && (delta_fails_11 || (stops_at_quiet_11 && quiet_11));
  assign skipped_11 = (prunes_captures_11 && losing_11) ||
      (prunes_quiets_11 && quiet_no_check_11 && en_prise_11) ||
      (queens_only_11 && choice_11.move.promotion != None && choice_11.move.promotion != Queen);
  assign searched_11 = choice_11.moved && !cut_11 && !delta_cutoff_11 && !skipped_11;

  always_ff @(posedge clk_i) begin
    plan_o <= '{
        visit: phase_11 != MakeMove || searched_11,
        last: phase_11 == MakeMove ? !choice_11.more || delta_cutoff_11 : phase_11 == ScanRoot,
        after_null: phase_11 != MakeMove,
        alpha: alpha_11,
        beta: beta_11,
        depth: full_11,
        full_depth: full_11
    };
    if (lmr_11 && quiet_no_check_11) plan_o.depth <= lmr_quiet_depth_11;
    if (lmr_11 && losing_11 && !report_i.checks.in_check) plan_o.depth <= lmr_capture_depth_11;
  end

endmodule
