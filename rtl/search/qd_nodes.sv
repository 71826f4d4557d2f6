// Keeps what alpha-beta knows of each node and job. Stages 6 to 9 recall the pass's node, and give
// it the score that its last child has returned. Stage 14 writes it back.
module qd_nodes
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic     clk_i,
    input logic     starts_i,
    input brief_t   brief_i,
    input context_t fetching_i,
    input turn_t    turns_i[Contexts],

    output node_t  node_o,   // stage 10
    output bound_t bound_o,  // stage 12: of the job's score, once it has ended

    // Stage 13.
    input logic     active_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input node_t    next_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic     descends_i,
    input setting_t child_i
);

  localparam int NodeBits = $bits(context_t) + $bits(ply_t);

  context_t context_6;
  brief_t brief_7, brief_8;
  setting_t setting_7, setting_8, child_14;
  tally_t tally_7, tally_8, tally_14;
  progress_t progress_7, progress_8, progress_14, ended_14;
  ply_t ply_14;
  logic entering_13, entering_14, active_14, descends_14, cut_14;

  assign context_6 = in_stage(fetching_i, 6);

  qd_ram #(
      .Width($bits(brief_t)),
      .AddressBits($bits(context_t))
  ) u_briefs (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(brief_i),
      .read_i(1'b1),
      .read_address_i(context_6),
      .read_data_o(brief_7)
  );

  qd_ram #(
      .Width($bits(setting_t)),
      .AddressBits(NodeBits)
  ) u_settings (
      .clk_i,
      .write_i(active_14 && descends_14),
      .write_address_i({fetching_i, turns_i[FetchStage].ply}),
      .write_data_i(child_14),
      .read_i(1'b1),
      .read_address_i({context_6, turns_i[6].ply}),
      .read_data_o(setting_7)
  );

  qd_ram #(
      .Width($bits(tally_t)),
      .AddressBits(NodeBits)
  ) u_tallies (
      .clk_i,
      .write_i(active_14),
      .write_address_i({fetching_i, ply_14}),
      .write_data_i(tally_14),
      .read_i(1'b1),
      .read_address_i({context_6, turns_i[6].ply}),
      .read_data_o(tally_7)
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

  // ---- Stage 8: the node as it was left. The root is entered from a node that the job implies ----

  node_t node_8, node_9, scored_9;
  score_t returned_9;
  bound_t bound_8;

  always_comb begin
    node_8 = '{
        setting: setting_8,
        tally: tally_8,
        progress: progress_8,
        pruning: brief_8.pruning,
        root: turns_i[8].ply == 0,
        at_limit: progress_8.nodes == brief_8.node_limit,
        cut: 1'b0
    };
    if (turns_i[8].fresh) begin
      node_8.tally.best   = setting_8.floor;
      node_8.tally.depth  = turns_i[8].again ? setting_8.full_depth : setting_8.depth;
      node_8.tally.scored = '0;
      if (!turns_i[8].again) node_8.tally.killers = '0;
    end
    if (turns_i[8].phase == Enter) begin
      node_8.setting.alpha = -brief_8.beta;
      node_8.setting.beta = -brief_8.alpha;
      node_8.tally.best = -Infinity;
      node_8.tally.depth = brief_8.depth;
      {node_8.progress, node_8.root, node_8.at_limit} = '0;
    end

    if (progress_8.spent) bound_8 = BoundNone;
    else if (progress_8.score >= brief_8.beta) bound_8 = BoundLower;
    else if (progress_8.score <= brief_8.alpha) bound_8 = BoundUpper;
    else bound_8 = BoundExact;
  end

  qd_delay #(
      .Width ($bits(bound_t)),
      .Clocks(4)
  ) u_bound (
      .clk_i,
      .data_i(bound_8),
      .data_o(bound_o)
  );

  // ---- Stage 9: what the last child returned ----

  always_comb begin
    scored_9 = with_score(node_9, returned_9);
    if (node_9.progress.killer != '0 && node_9.progress.killer != node_9.tally.killers[0]) begin
      scored_9.tally.killers = {node_9.tally.killers[0], node_9.progress.killer};
    end
  end

  // ---- Stage 14: what the node would return, were this its end ----

  always_comb begin
    ended_14 = progress_14;
    ended_14.score = entering_14 ? -tally_14.best : tally_14.best;
    ended_14.killer = cut_14 && tally_14.quiet ? tally_14.move : '0;
  end

  always_ff @(posedge clk_i) begin
    {brief_8, setting_8, tally_8, progress_8} <= {brief_7, setting_7, tally_7, progress_7};
    node_9 <= node_8;
    returned_9 <= -progress_8.score;
    node_o <= turns_i[9].returned ? scored_9 : node_9;

    {entering_13, entering_14} <= {turns_i[12].phase == Enter, entering_13};
    {tally_14, progress_14, cut_14} <= {next_i.tally, next_i.progress, next_i.cut};
    {active_14, descends_14, child_14, ply_14} <= {active_i, descends_i, child_i, turns_i[13].ply};
  end

endmodule
