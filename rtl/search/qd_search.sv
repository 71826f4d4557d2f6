// Fail-soft alpha-beta for a lane's contexts, beside the array. Each pass visits one child, and
// scores it at once if it is a leaf. A node that ends returns its score to its parent's next pass.
module qd_search
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic     clk_i,
    input logic     rst_ni,    // only for assertions
    input weights_t weights_i,

    // A job in the loader. After its accumulator refresh, it starts in the context in the fetch
    // stage.
    input  logic           waiting_i,
    input  piece_t  [63:0] board_i,
    input  search_t        search_i,
    output logic           refreshed_o,
    input  logic           starts_i,

    input context_t fetching_i,
    input slot_t    slots_i   [Contexts],

    // The operand stage: the job's move generation settings, and those for this pass.
    input  movegen_config_t movegen_config_i,
    output movegen_config_t movegen_config_o,

    // From the array.
    input move_delta_t delta_i,
    input report_t     report_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input frame_t      frame_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output word_t [1:0] verdict_o,  // stage 12: the reply, once the search has ended
    output slot_t       slot_o      // stage 13
);

  node_t node_10, node_11, node_12, node_13, next_13;
  plan_t plan_12;
  score_t static_eval_12, draw_12, score_13;
  material_flags_t material_12;
  node_setup_t child_13;
  bound_t bound_12;
  logic drawn_12, leaf_13, noisy_only_13, active_13, descends_13;

  qd_search_stack u_search_stack (
      .clk_i,
      .starts_i,
      .search_config_i(search_i.search_config),
      .fetching_i,
      .slots_i,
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
      .eval_config_i(search_i.eval_config),
      .refreshed_o,
      .starts_i,
      .fetching_i,
      .slots_i,
      .delta_i,
      .score_o(static_eval_12),
      .draw_o(draw_12)
  );

  qd_repetition u_repetition (
      .clk_i,
      .starts_i,
      .past_i(search_i.past),
      .past_keys_i(search_i.past_keys),
      .fetching_i,
      .slots_i,
      .delta_i,
      .drawn_o(drawn_12)
  );

  qd_material_flags u_material_flags (
      .clk_i,
      .board_i(frame_i.position.board),
      .material_o(material_12)
  );

  qd_pruner u_pruner (
      .clk_i,
      .delta_i,
      .phase_i(slots_i[10].phase),
      .node_i(node_10),
      .report_i,
      .plan_o(plan_12)
  );

  ply_t child_ply_12;
  assign child_ply_12 = new_ply(slots_i[12].phase, slots_i[12].ply);

  qd_leaf_scorer u_leaf_scorer (
      .clk_i,
      .in_check_i(report_i.checks.in_check),
      .summary_i(frame_i.summary),
      .plan_i(plan_12),
      .pruning_i(node_12.pruning),
      .ply_i(child_ply_12),
      .static_eval_i(static_eval_12),
      .draw_i(draw_12),
      .drawn_i(drawn_12),
      .material_i(material_12),
      .leaf_o(leaf_13),
      .score_o(score_13),
      .noisy_only_o(noisy_only_13),
      .setup_o(child_13)
  );

  // ---- Stage 12: record the move ----

  move_t move_12;
  logic noisy_12, visit_13, last_13, root_scan_13;
  ply_t child_ply_13;

  always_ff @(posedge clk_i) begin
    {node_11, node_12, node_13} <= {node_10, node_11, node_12};
    move_12 <= report_i.choice.move;
    noisy_12 <= report_i.choice.capture || report_i.choice.move.promotion != None;
    if (plan_12.visit) begin
      node_13.state.move <= move_12;
      node_13.state.null_move <= slots_i[12].phase == NullMove;
      node_13.state.quiet <= slots_i[12].phase == MakeMove && !noisy_12 && node_12.state.depth != 0;
      node_13.progress.out_of_nodes <= node_12.at_limit;
      if (!node_12.at_limit && slots_i[12].phase != ScanRoot) begin
        node_13.progress.nodes <= node_12.progress.nodes + 1'b1;
      end
    end
    {visit_13, last_13, child_ply_13} <= {plan_12.visit, plan_12.last, child_ply_12};
    root_scan_13 <= slots_i[12].phase == ScanRoot;
    active_13 <= slots_i[12].search && slots_i[12].phase inside {ScanRoot, MakeMove, NullMove};
  end

  verdict_word_t verdict_12;
  effort_word_t effort_12;
  assign verdict_12 = '{
          score: node_12.progress.score,
          move: node_12.progress.root_move,
          default: '0
      };
  assign effort_12 = '{nodes: node_12.progress.nodes, bound: bound_12, default: '0};
  assign verdict_o[SearchReplyVerdict] = bound_12 == BoundNone ? '0 : verdict_12;
  assign verdict_o[SearchReplyEffort] = effort_12;

  // ---- Stage 13: descend, stay, re-search at full depth, or return ----

  assign next_13 = visit_13 && leaf_13 ? with_score(node_13, score_13) : node_13;
  assign descends_13 = visit_13 && !leaf_13;

  always_comb begin
    slot_o = slots_i[13];
    // An abort has already made the slot idle.
    if (active_13 && slots_i[13].phase != Idle) begin
      {slot_o.new_node, slot_o.re_search, slot_o.returned} = '0;
      slot_o.phase = MakeMove;
      if (node_13.progress.out_of_nodes) begin
        slot_o.phase = StoreLow;
      end else if (descends_13) begin
        slot_o.ply = child_ply_13;
        slot_o.new_node = 1'b1;
        if (child_13.null_move_ok && child_13.depth >= 2) slot_o.phase = NullMove;
      end else if (next_13.cut || last_13) begin
        if (root_scan_13 || node_13.root) begin
          slot_o.phase = StoreLow;
        end else if (next_13.cut || node_13.state.depth == node_13.setup.full_depth) begin
          slot_o.ply = slots_i[13].ply - 1'b1;
          slot_o.returned = 1'b1;
        end else begin
          {slot_o.new_node, slot_o.re_search} = '1;
          if (node_13.setup.null_move_ok) slot_o.phase = NullMove;
        end
      end
    end
  end

  // ---- A node's killers and move generation mode, which the array needs before the rest ----

  logic noisy_only_15;
  move_t [1:0] killers_15;

  qd_ram #(
      .Width(1 + $bits(killers_15)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_movegen_configs (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, 13), child_ply_13}),
      .write_data_i({
        noisy_only_13, node_13.state.killers & {$bits(killers_15) {child_13.depth != 0}}
      }),
      .read_i(1'b1),
      .read_address_i({fetching_i, slots_i[FetchStage].ply}),
      .read_data_o({noisy_only_15, killers_15})
  );

  always_comb begin
    movegen_config_o = movegen_config_i;
    if (slots_i[OperandStage].search) begin
      movegen_config_o.mode = noisy_only_15 ? ModeCaptures : ModeAll;
      if (slots_i[OperandStage].ply != 0) begin
        {movegen_config_o.hash, movegen_config_o.killers} = {move_t'(0), killers_15};
      end
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()

  logic visiting, descending;
  assign visiting = active_13 && slots_i[13].phase != Idle && visit_13;
  assign descending = visiting && !leaf_13;

  `QD_ASSERT_IF(WindowOpen, visiting, child_13.alpha < child_13.beta)
  `QD_ASSERT_IF(LeafScoreInRange, visiting && leaf_13, score_13 > -Infinity && score_13 < Infinity)
  `QD_ASSERT_IF(ReductionInRange, descending, child_13.depth <= child_13.full_depth)
  `QD_ASSERT_IF(NoReductionToQuiescence, descending && child_13.full_depth != 0,
                child_13.depth != 0)
  `QD_ASSERT_IF(NoNullMoveInCheck, slots_i[13].phase == NullMove, !node_13.setup.in_check)
`endif

endmodule
