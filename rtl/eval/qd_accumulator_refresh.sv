// Computes a root's accumulator from scratch, a square a clock. It is for the side that is not to
// move, because a lane enters the root by a null move.
module qd_accumulator_refresh
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_search_pkg::*;
  import qd_eval_pkg::*;
(
    input logic     clk_i,
    input weights_t weights_i,

    // Low for five clocks between boards. Both outputs hold while it is high.
    input  logic                waiting_i,
    input  piece_t       [63:0] board_i,
    output logic                done_o,
    output accumulator_t        accumulator_o
);

  logic [6:0] next_q;
  logic [2:0] finishing_q;
  square_t square_1;
  piece_t piece_1, piece_2, piece_3;
  weight_t weight_2, weight_3;

  qd_weight_table u_table (
      .clk_i,
      .weights_i,
      .piece_square_i({piece_1.kind, piece_1.own ? square_1 : mirrored(square_1)}),
      .weight_o(weight_2)
  );

  function automatic sum_t with_value(sum_t sum, value_t value, logic own);
    return own ? sum - sum_t'(value) : sum + sum_t'(value);
  endfunction

  always_ff @(posedge clk_i) begin
    if (!next_q[6]) next_q <= next_q + 1'b1;
    square_1 <= next_q[5:0];
    piece_1 <= waiting_i && !next_q[6] ? board_i[next_q[5:0]] : '0;
    {piece_2, piece_3, weight_3} <= {piece_1, piece_2, weight_2};
    {done_o, finishing_q} <= {finishing_q, next_q[6]};
    if (piece_3.kind != None) begin
      accumulator_o <= '{
          opening: with_value(accumulator_o.opening, weight_3.opening, piece_3.own),
          ending: with_value(accumulator_o.ending, weight_3.ending, piece_3.own),
          phase: accumulator_o.phase + phase_of(piece_3.kind)
      };
    end
    if (!waiting_i) {next_q, finishing_q, done_o, accumulator_o} <= '0;
  end

endmodule
