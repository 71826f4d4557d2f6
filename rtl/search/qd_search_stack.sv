// The search stack: alpha-beta's state for each node and job. Stages 6 to 9 read the pass's node,
// and apply the score that its last child returned. Stage 14 writes it back.
module qd_search_stack
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic           clk_i,
    input logic           starts_i,
    input search_config_t search_config_i,
    input context_t       fetching_i,
    input slot_t          slots_i        [Contexts],

    output node_t  node_o,  // stage 10
    output bound_t bound_o, // stage 12: of the job's score, once it has ended

    // Stage 13.
    input logic        active_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input node_t       next_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic        descends_i,
    input node_setup_t child_i
);

  localparam int NodeBits = $bits(context_t) + $bits(ply_t);

  context_t context_6;
  search_config_t search_config_7, search_config_8;
  node_setup_t setup_7, setup_8, child_14;
  node_state_t state_7, state_8, state_14;
  progress_t progress_7, progress_8, progress_14, ended_14;
  ply_t ply_14;
  logic root_scan_13, root_scan_14, active_14, descends_14, cut_14;

  assign context_6 = in_stage(fetching_i, 6);

  qd_ram #(
      .Width($bits(search_config_t)),
      .AddressBits($bits(context_t))
  ) u_search_configs (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(search_config_i),
      .read_i(1'b1),
      .read_address_i(context_6),
      .read_data_o(search_config_7)
  );

  qd_ram #(
      .Width($bits(node_setup_t)),
      .AddressBits(NodeBits)
  ) u_setups (
      .clk_i,
      .write_i(active_14 && descends_14),
      .write_address_i({fetching_i, slots_i[FetchStage].ply}),
      .write_data_i(child_14),
      .read_i(1'b1),
      .read_address_i({context_6, slots_i[6].ply}),
      .read_data_o(setup_7)
  );

  qd_ram #(
      .Width($bits(node_state_t)),
      .AddressBits(NodeBits)
  ) u_states (
      .clk_i,
      .write_i(active_14),
      .write_address_i({fetching_i, ply_14}),
      .write_data_i(state_14),
      .read_i(1'b1),
      .read_address_i({context_6, slots_i[6].ply}),
      .read_data_o(state_7)
  );

  qd_ram #(
      .Width($bits(progress_t)),
      .AddressBits($bits(context_t))
  ) u_progress (
      .clk_i,
      .write_i(active_14),
      .write_address_i(fetching_i),
      .write_data_i(ended_14),
      .read_i(1'b1),
      .read_address_i(context_6),
      .read_data_o(progress_7)
  );

  // ---- Stage 8: the node as stored. The root's parent is made up from the job's window ----

  node_t node_8, node_9, scored_9;
  score_t returned_9;
  bound_t bound_8;

  always_comb begin
    node_8 = '{
        setup: setup_8,
        state: state_8,
        progress: progress_8,
        pruning: search_config_8.pruning,
        root: slots_i[8].ply == 0,
        at_limit: progress_8.nodes == search_config_8.node_limit,
        cut: 1'b0
    };
    if (slots_i[8].new_node) begin
      node_8.state.best = setup_8.initial_best;
      node_8.state.depth = slots_i[8].re_search ? setup_8.full_depth : setup_8.depth;
      node_8.state.move_count = '0;
      if (!slots_i[8].re_search) node_8.state.killers = '0;
    end
    if (slots_i[8].phase == ScanRoot) begin
      node_8.setup.alpha = -search_config_8.beta;
      node_8.setup.beta = -search_config_8.alpha;
      node_8.state.best = -Infinity;
      node_8.state.depth = search_config_8.depth;
      {node_8.progress, node_8.root, node_8.at_limit} = '0;
    end

    if (progress_8.out_of_nodes) bound_8 = BoundNone;
    else if (progress_8.score >= search_config_8.beta) bound_8 = BoundLower;
    else if (progress_8.score <= search_config_8.alpha) bound_8 = BoundUpper;
    else bound_8 = BoundExact;
  end

  qd_delay #(
      .Width($bits(bound_t)),
      .Clocks(4)
  ) u_bound (
      .clk_i,
      .data_i(bound_8),
      .data_o(bound_o)
  );

  // ---- Stage 9: what the last child returned ----

  always_comb begin
    scored_9 = with_score(node_9, returned_9);
    if (node_9.progress.killer != '0 && node_9.progress.killer != node_9.state.killers[0]) begin
      scored_9.state.killers = {node_9.state.killers[0], node_9.progress.killer};
    end
  end

  // ---- Stage 14: the score and killer that the node returns if it ends here ----

  always_comb begin
    ended_14 = progress_14;
    ended_14.score = root_scan_14 ? -state_14.best : state_14.best;
    ended_14.killer = cut_14 && state_14.quiet ? state_14.move : '0;
  end

  always_ff @(posedge clk_i) begin
    {search_config_8, setup_8, state_8, progress_8} <= {
      search_config_7, setup_7, state_7, progress_7
    };
    node_9 <= node_8;
    returned_9 <= -progress_8.score;
    node_o <= slots_i[9].returned ? scored_9 : node_9;

    {root_scan_13, root_scan_14} <= {slots_i[12].phase == ScanRoot, root_scan_13};
    {state_14, progress_14, cut_14} <= {next_i.state, next_i.progress, next_i.cut};
    {active_14, descends_14, child_14, ply_14} <= {active_i, descends_i, child_i, slots_i[13].ply};
  end

endmodule
