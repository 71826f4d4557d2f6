// Late move reductions (LMR): the plies by which a late move is reduced, if it gives check and if
// it does not. They are for the pass that was in the make stage three clocks before.
module qd_reduction
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic  clk_i,
    input pass_t make_i,

    output depth_t plain_o,
    output depth_t checking_o
);

  typedef logic signed [8:0] sixteenths_t;

  (* rom_style = "logic" *) logic [6:0] bases[32*32];  // block RAM is too scarce
  sixteenths_t for_level[8];

  initial for (int n = 0; n < 32 * 32; n++) bases[n] = 7'(base_reduction(n / 32, n % 32));

  for (genvar level = 0; level < 8; level++) begin : g_level
    localparam int Change = -(level_value(level) / 5);
    assign for_level[level] = sixteenths_t'(Change);
  end

  attempt_t attempt;
  goal_t window;
  logic pv;
  int for_node, for_move;

  assign attempt = make_i.node.attempt;
  assign window = make_i.work.window;
  assign pv = window.node_type == PvNode;
  assign for_node = window.node_type == CutNode ? LmrCutNode : pv ? -LmrPly : 0;
  assign for_move = attempt.noisy || attempt.hint ? -LmrPly : 0;

  logic [6:0] base_q;
  sixteenths_t node_change_q, move_change_q, total_q;
  depth_t [1:0] most_q;

  function automatic depth_t whole_plies(sixteenths_t total, depth_t most);
    return total < 0 ? '0 : total[8:4] > most ? most : total[8:4];
  endfunction

  always_ff @(posedge clk_i) begin
    base_q <= bases[{window.depth, attempt.place[5]?5'd31 : attempt.place[4:0]}];
    node_change_q <= sixteenths_t'(for_node + (make_i.node.improving ? 0 : LmrNotImproving));
    move_change_q <= for_level[attempt.level] + sixteenths_t'(for_move);
    most_q[0] <= make_i.job.uses.reductions && window.depth >= LmrDepth &&
        attempt.place > 6'(pv) ? window.depth - 5'd2 : '0;

    total_q <= sixteenths_t'(base_q) + node_change_q + move_change_q;
    most_q[1] <= most_q[0];

    plain_o <= whole_plies(total_q, most_q[1]);
    checking_o <= whole_plies(total_q - sixteenths_t'(LmrPly), most_q[1]);
  end

endmodule
