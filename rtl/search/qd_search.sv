// Alpha-beta for a lane's contexts, beside the array. Each pass visits one child, and scores it at
// once if it is a leaf. A node that ends hands its score to its parent's next pass.
module qd_search
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic     clk_i,
    input weights_t weights_i,

    // A job in the loader. Once appraised, it starts in the context that is in the fetch stage.
    input  logic          waiting_i,
    input  piece_t [63:0] board_i,
    input  search_t       search_i,
    output logic          appraised_o,
    input  logic          starts_i,

    input context_t fetching_i,
    input turn_t    turns_i[Contexts],

    // The catch stage: the job's own wishes, and those for this pass.
    input  wishes_t wishes_i,
    output wishes_t wishes_o,

    // From the array.
    input touch_t  touch_i,
    input report_t report_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input frame_t  frame_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output word_t [1:0] verdict_o,  // stage 12: the reply, once the search has ended
    output turn_t       turn_o      // stage 13
);

  node_t node_10, node_11, node_12, node_13, next_13;
  plan_t plan_12;
  score_t standing_12, draw_12, score_13;
  census_t census_12;
  setting_t child_13;
  bound_t bound_12;
  logic drawn_12, leaf_13, narrow_13, active_13, descends_13;

  qd_nodes u_nodes (
      .clk_i,
      .starts_i,
      .brief_i(search_i.brief),
      .fetching_i,
      .turns_i,
      .node_o(node_10),
      .bound_o(bound_12),
      .active_i(active_13),
      .next_i(next_13),
      .descends_i(descends_13),
      .child_i(child_13)
  );

  qd_evaluator u_evaluator (
      .clk_i,
      .weights_i,
      .waiting_i,
      .board_i,
      .outlook_i(search_i.outlook),
      .appraised_o,
      .starts_i,
      .fetching_i,
      .turns_i,
      .touch_i,
      .score_o(standing_12),
      .draw_o(draw_12)
  );

  qd_repetition u_repetition (
      .clk_i,
      .starts_i,
      .past_i(search_i.past),
      .past_keys_i(search_i.past_keys),
      .fetching_i,
      .turns_i,
      .touch_i,
      .drawn_o(drawn_12)
  );

  qd_census u_census (
      .clk_i,
      .board_i (frame_i.position.board),
      .census_o(census_12)
  );

  qd_selector u_selector (
      .clk_i,
      .touch_i,
      .phase_i(turns_i[10].phase),
      .node_i(node_10),
      .report_i,
      .plan_o(plan_12)
  );

  ply_t child_ply_12;
  assign child_ply_12 = new_ply(turns_i[12].phase, turns_i[12].ply);

  qd_judge u_judge (
      .clk_i,
      .in_check_i(report_i.checks.in_check),
      .options_i(frame_i.options),
      .plan_i(plan_12),
      .pruning_i(node_12.pruning),
      .ply_i(child_ply_12),
      .standing_i(standing_12),
      .draw_i(draw_12),
      .drawn_i(drawn_12),
      .census_i(census_12),
      .leaf_o(leaf_13),
      .score_o(score_13),
      .narrow_o(narrow_13),
      .setting_o(child_13)
  );

  // ---- Stage 12: note the move ----

  move_t move_12;
  logic noisy_12, visit_13, last_13, entering_13;
  ply_t child_ply_13;

  always_ff @(posedge clk_i) begin
    {node_11, node_12, node_13} <= {node_10, node_11, node_12};
    move_12 <= report_i.choice.move;
    noisy_12 <= report_i.choice.capture || report_i.choice.move.promotion != None;
    if (plan_12.visit) begin
      node_13.tally.move <= move_12;
      node_13.tally.passed <= turns_i[12].phase == NullMove;
      node_13.tally.quiet <= turns_i[12].phase == Walk && !noisy_12 && node_12.tally.depth != 0;
      node_13.progress.spent <= node_12.at_limit;
      if (!node_12.at_limit && turns_i[12].phase != Enter) begin
        node_13.progress.nodes <= node_12.progress.nodes + 1'b1;
      end
    end
    {visit_13, last_13, child_ply_13} <= {plan_12.visit, plan_12.last, child_ply_12};
    entering_13 <= turns_i[12].phase == Enter;
    active_13 <= turns_i[12].search && turns_i[12].phase inside {Enter, Walk, NullMove};
  end

  verdict_word_t verdict_12;
  effort_word_t effort_12;
  assign verdict_12 = '{score: node_12.progress.score, move: node_12.progress.root_move, default: '0};
  assign effort_12 = '{nodes: node_12.progress.nodes, bound: bound_12, default: '0};
  assign verdict_o[SearchReplyVerdict] = bound_12 == BoundNone ? '0 : verdict_12;
  assign verdict_o[SearchReplyEffort] = effort_12;

  // ---- Stage 13: go down, stay, start again, or go up ----

  assign next_13 = visit_13 && leaf_13 ? with_score(node_13, score_13) : node_13;
  assign descends_13 = visit_13 && !leaf_13;

  always_comb begin
    turn_o = turns_i[13];
    // An abort has made the turn idle.
    if (active_13 && turns_i[13].phase != Idle) begin
      {turn_o.fresh, turn_o.again, turn_o.returned} = '0;
      turn_o.phase = Walk;
      if (node_13.progress.spent) begin
        turn_o.phase = StoreLow;
      end else if (descends_13) begin
        turn_o.ply   = child_ply_13;
        turn_o.fresh = 1'b1;
        if (child_13.may_pass && child_13.depth >= 2) turn_o.phase = NullMove;
      end else if (next_13.cut || last_13) begin
        if (entering_13 || node_13.root) begin
          turn_o.phase = StoreLow;
        end else if (next_13.cut || node_13.tally.depth == node_13.setting.full_depth) begin
          turn_o.ply = turns_i[13].ply - 1'b1;
          turn_o.returned = 1'b1;
        end else begin
          {turn_o.fresh, turn_o.again} = '1;
          if (node_13.setting.may_pass) turn_o.phase = NullMove;
        end
      end
    end
  end

  // ---- What the array needs of a node, which is due before the rest ----

  logic narrow_15;
  move_t [1:0] killers_15;

  qd_ram #(
      .Width(1 + $bits(killers_15)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_guides (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, 13), child_ply_13}),
      .write_data_i({narrow_13, node_13.tally.killers & {$bits(killers_15) {child_13.depth != 0}}}),
      .read_i(1'b1),
      .read_address_i({fetching_i, turns_i[FetchStage].ply}),
      .read_data_o({narrow_15, killers_15})
  );

  always_comb begin
    wishes_o = wishes_i;
    if (turns_i[CatchStage].search) begin
      wishes_o.mode = narrow_15 ? ModeCaptures : ModeAll;
      if (turns_i[CatchStage].ply != 0) {wishes_o.hash, wishes_o.killers} = {move_t'(0), killers_15};
    end
  end

endmodule
