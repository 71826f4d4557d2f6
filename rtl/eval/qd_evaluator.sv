// Incremental static evaluation: updates the parent's accumulator by the move delta, and tapers it.
module qd_evaluator
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
  import qd_eval_pkg::*;
(
    input logic     clk_i,
    input weights_t weights_i,

    // A job in the loader. After its accumulator refresh, it starts in the context in the fetch
    // stage.
    input  logic                waiting_i,
    input  piece_t       [63:0] board_i,
    input  eval_config_t        eval_config_i,
    output logic                refreshed_o,
    input  logic                starts_i,

    input context_t fetching_i,
    input slot_t    slots_i   [Contexts],

    input  move_delta_t delta_i,  // stage 6
    output score_t      score_o,  // stage 12, for the child's mover
    output score_t      draw_o    // the same, should the child be drawn
);

  // ---- Stages 5 and 6: read the parent's accumulator, and the weights ----

  accumulator_t refreshed, root_6, stacked_6, parent_7, parent_8, accumulator_9;
  eval_config_t eval_config_10;
  ply_t ply_9;

  assign ply_9 = new_ply(slots_i[9].phase, slots_i[9].ply);

  qd_accumulator_refresh u_refresh (
      .clk_i,
      .weights_i,
      .waiting_i,
      .board_i,
      .done_o(refreshed_o),
      .accumulator_o(refreshed)
  );

  qd_ram #(
      .Width($bits(accumulator_t)),
      .AddressBits($bits(context_t))
  ) u_roots (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(refreshed),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 5)),
      .read_data_o(root_6)
  );

  qd_ram #(
      .Width($bits(accumulator_t)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_accumulators (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, 9), ply_9}),
      .write_data_i(accumulator_9),
      .read_i(1'b1),
      .read_address_i({in_stage(fetching_i, 5), slots_i[5].ply}),
      .read_data_o(stacked_6)
  );

  weight_t removed_7, added_7, captured_7;

  qd_weight_table u_removed (
      .clk_i,
      .weights_i,
      .piece_square_i(delta_i.removed),
      .weight_o(removed_7)
  );

  qd_weight_table u_added (
      .clk_i,
      .weights_i,
      .piece_square_i(delta_i.added),
      .weight_o(added_7)
  );

  qd_weight_table u_captured (
      .clk_i,
      .weights_i,
      .piece_square_i({
        delta_i.captured.kind,
        delta_i.castle ? delta_i.captured.square : mirrored(delta_i.captured.square)
      }),
      .weight_o(captured_7)
  );

  // A castled rook lands on one of two squares, which saves a fourth table.
  weight_t [1:0] castled_q;

  always_ff @(posedge clk_i) begin
    for (int side = 0; side < 2; side++) begin
      if (weights_i.write &&
          weights_i.piece_square == {Rook, HomeRank, CastledRookFile[side]}) begin
        castled_q[side] <= weights_i.weight;
      end
    end
  end

  // ---- Stages 7 and 8: the child's accumulator ----

  // What the mover's sum loses by the moved piece, and by the captured piece or castling rook.
  typedef struct packed {
    sum_t moved;
    sum_t other;
  } loss_t;

  /* verilator lint_off UNUSEDSIGNAL */
  move_delta_t delta_7;
  /* verilator lint_on UNUSEDSIGNAL */
  weight_t castled_7;
  loss_t opening_8, ending_8;
  logic moves_7;
  kind_t promoted_7, victim_7;

  assign promoted_7 = delta_7.removed.kind == Pawn ? delta_7.added.kind : None;
  assign victim_7 = delta_7.capture ? delta_7.captured.kind : None;

  function automatic loss_t loss(value_t removed, value_t added, value_t captured, value_t castled);
    loss_t result;
    result.moved = sum_t'(removed) - sum_t'(added);
    result.other = delta_7.castle ? sum_t'(captured) - sum_t'(castled) : -sum_t'(captured);
    if (!delta_7.castle && !delta_7.capture) result.other = '0;
    return moves_7 ? result : '0;
  endfunction

  always_ff @(posedge clk_i) begin
    parent_7 <= slots_i[6].phase == ScanRoot ? root_6 : stacked_6;
    delta_7 <= delta_i;
    moves_7 <= slots_i[6].phase == MakeMove;
    castled_7 <= castled_q[delta_i.long_side];

    opening_8 <= loss(removed_7.opening, added_7.opening, captured_7.opening, castled_7.opening);
    ending_8 <= loss(removed_7.ending, added_7.ending, captured_7.ending, castled_7.ending);
    parent_8 <= parent_7;
    if (moves_7) begin
      parent_8.phase <= parent_7.phase + phase_of(promoted_7) - phase_of(victim_7);
    end

    accumulator_9 <= '{
        opening: opening_8.moved + opening_8.other - parent_8.opening,
        ending: ending_8.moved + ending_8.other - parent_8.ending,
        phase: parent_8.phase
    };
  end

  // ---- Stages 9 to 11: the score ----

  logic odd_ply_10, grade_draws_11;
  score_t bias_10, offset_11;

  assign bias_10 = score_t'(eval_config_10.bias);

  qd_ram #(
      .Width($bits(eval_config_t)),
      .AddressBits($bits(context_t))
  ) u_eval_configs (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(eval_config_i),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 9)),
      .read_data_o(eval_config_10)
  );

  always_ff @(posedge clk_i) begin
    odd_ply_10 <= ply_9[0];
    offset_11 <= score_t'(weights_i.tempo) + (odd_ply_10 ? -bias_10 : bias_10);
    grade_draws_11 <= eval_config_10.grade_draws;
  end

  qd_taper u_taper (
      .clk_i,
      .phase_i(parent_8.phase),
      .opening_i(accumulator_9.opening),
      .ending_i(accumulator_9.ending),
      .offset_i(offset_11),
      .grade_draws_i(grade_draws_11),
      .score_o,
      .draw_o
  );

endmodule
