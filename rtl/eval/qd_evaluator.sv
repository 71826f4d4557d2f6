// Evaluates each pass's child, from its parent's sums and what the move touched.
module qd_evaluator
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
  import qd_eval_pkg::*;
(
    input logic     clk_i,
    input weights_t weights_i,

    // A job in the loader. Once appraised, it starts in the context that is in the fetch stage.
    input  logic          waiting_i,
    input  piece_t [63:0] board_i,
    input  outlook_t      outlook_i,
    output logic          appraised_o,
    input  logic          starts_i,

    input context_t fetching_i,
    input turn_t    turns_i[Contexts],

    input  touch_t touch_i,  // stage 6
    output score_t score_o,  // stage 12, for the child's mover
    output score_t draw_o    // the same, should the child be drawn
);

  // ---- Stages 5 and 6: the parent's sums, and the weights ----

  sums_t appraisal, root_6, stacked_6, parent_7, parent_8, sums_9;
  outlook_t outlook_10;
  ply_t ply_9;

  assign ply_9 = new_ply(turns_i[9].phase, turns_i[9].ply);

  qd_appraiser u_appraiser (
      .clk_i,
      .weights_i,
      .waiting_i,
      .board_i,
      .done_o(appraised_o),
      .sums_o(appraisal)
  );

  qd_ram #(
      .Width($bits(sums_t)),
      .AddressBits($bits(context_t))
  ) u_roots (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(appraisal),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 5)),
      .read_data_o(root_6)
  );

  qd_ram #(
      .Width($bits(sums_t)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_stacks (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, 9), ply_9}),
      .write_data_i(sums_9),
      .read_i(1'b1),
      .read_address_i({in_stage(fetching_i, 5), turns_i[5].ply}),
      .read_data_o(stacked_6)
  );

  weight_t lifted_7, landed_7, taken_7;

  qd_weight_table u_lifted (
      .clk_i,
      .weights_i,
      .placement_i(touch_i.lifted),
      .weight_o(lifted_7)
  );

  qd_weight_table u_landed (
      .clk_i,
      .weights_i,
      .placement_i(touch_i.landed),
      .weight_o(landed_7)
  );

  qd_weight_table u_taken (
      .clk_i,
      .weights_i,
      .placement_i({
        touch_i.taken.kind, touch_i.castle ? touch_i.taken.square : mirrored(touch_i.taken.square)
      }),
      .weight_o(taken_7)
  );

  // A castled rook lands on one of two squares, which saves a fourth table.
  weight_t [1:0] castled_q;

  always_ff @(posedge clk_i) begin
    for (int side = 0; side < 2; side++) begin
      if (weights_i.write && weights_i.placement == {Rook, HomeRank, CastledRookFile[side]}) begin
        castled_q[side] <= weights_i.weight;
      end
    end
  end

  // ---- Stages 7 and 8: the child's sums ----

  // What the mover loses by the piece that it moves, and by the other one.
  typedef struct packed {
    sum_t moved;
    sum_t other;
  } loss_t;

  /* verilator lint_off UNUSEDSIGNAL */
  touch_t touch_7;
  /* verilator lint_on UNUSEDSIGNAL */
  weight_t castled_7;
  loss_t opening_8, ending_8;
  logic moves_7;

  function automatic loss_t loss(value_t lifted, value_t landed, value_t taken, value_t castled);
    loss_t result;
    result.moved = sum_t'(lifted) - sum_t'(landed);
    result.other = touch_7.castle ? sum_t'(taken) - sum_t'(castled) : -sum_t'(taken);
    if (!touch_7.castle && !touch_7.capture) result.other = '0;
    return moves_7 ? result : '0;
  endfunction

  always_ff @(posedge clk_i) begin
    parent_7 <= turns_i[6].phase == Enter ? root_6 : stacked_6;
    touch_7 <= touch_i;
    moves_7 <= turns_i[6].phase == Walk;
    castled_7 <= castled_q[touch_i.long_side];

    opening_8 <= loss(lifted_7.opening, landed_7.opening, taken_7.opening, castled_7.opening);
    ending_8 <= loss(lifted_7.ending, landed_7.ending, taken_7.ending, castled_7.ending);
    parent_8 <= parent_7;
    if (moves_7) begin
      parent_8.phase <= parent_7.phase + phase_of(touch_7.lifted.kind == Pawn ? touch_7.landed.kind : None) -
          phase_of(touch_7.capture ? touch_7.taken.kind : None);
    end

    sums_9 <= '{
        opening: opening_8.moved + opening_8.other - parent_8.opening,
        ending: ending_8.moved + ending_8.other - parent_8.ending,
        phase: parent_8.phase
    };
  end

  // ---- Stages 9 to 11: the score ----

  logic second_10, grade_draws_11;
  score_t bias_10, offset_11;

  assign bias_10 = score_t'(outlook_10.bias);

  qd_ram #(
      .Width($bits(outlook_t)),
      .AddressBits($bits(context_t))
  ) u_outlooks (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(outlook_i),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 9)),
      .read_data_o(outlook_10)
  );

  always_ff @(posedge clk_i) begin
    second_10 <= ply_9[0];
    offset_11 <= score_t'(weights_i.tempo) + (second_10 ? -bias_10 : bias_10);
    grade_draws_11 <= outlook_10.grade_draws;
  end

  qd_blend u_blend (
      .clk_i,
      .phase_i(parent_8.phase),
      .opening_i(sums_9.opening),
      .ending_i(sums_9.ending),
      .offset_i(offset_11),
      .grade_draws_i(grade_draws_11),
      .score_o,
      .draw_o
  );

endmodule
