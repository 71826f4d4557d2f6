// In a lane that runs deepen jobs, a pass reads and writes only its own context's part of each
// memory that the contexts divide, whatever any memory holds. The lane's counter says whose pass is
// in each stage.
module prove_own_stacks
  import qd_lane_pkg::*;
  import qd_stage_pkg::*;
(
    input logic clk_i
);

  logic rst_ni;
  logic [4:0] clocks_q = '0;

  always_ff @(posedge clk_i) if (clocks_q != '1) clocks_q <= clocks_q + 1'b1;
  assign rst_ni = clocks_q != 0;

  // An unconnected input is free.
  qd_lane #(
      .Search(1'b1)
  ) lane (
      .clk_i,
      .rst_ni
  );

  `define BARREL lane.g_deepen.u_deepen.u_barrel
  // The context is the four bits of the address from `low`.
  `define OWNS(address, low, stage) assert (address[low+:4] == in_stage(lane.fetching_q, stage));
  `define STACK(ram, low, reading, writing) \
      `OWNS(ram.read_address_i, low, reading) `OWNS(ram.write_address_i, low, writing)

  always_comb begin
    if (int'(clocks_q) > Stages + 1) begin
      `STACK(lane.u_position_stack.u_frames, 5, AtDecide, AtAdmit)
      `STACK(`BARREL.u_decide.u_stack, 5, AtDecide, AtPrune)
      `STACK(`BARREL.u_order.u_planes.u_planes, 5, AtDecide, AtSummary)
      `STACK(`BARREL.u_eval.u_accumulators.u_stack, 5, AtLookup, AtReach)
      `STACK(`BARREL.u_eval.u_tables.u_stack, 5, AtLookup, AtReach)
      `STACK(`BARREL.u_order.u_history.u_tried, 8, AtTarget, AtMake)
      `STACK(`BARREL.u_order.u_history.u_counters, 6, AtOrigin + 1, AtOrigin + 5)
      `STACK(`BARREL.u_order.u_steps.u_deferred_moves, 6, AtBid, AtAdmit)
      `STACK(`BARREL.u_lines.u_inner_lines, 7, AtRank, AtProbe)
      `STACK(`BARREL.u_draws.g_bank[0].u_path, 0, AtThreats, AtReach)
      `STACK(`BARREL.u_root.u_roots, 0, AtBid, AtThreats)
      cover (lane.fetching_q == '1);
    end
  end

endmodule
