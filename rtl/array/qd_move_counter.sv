// Bulk counting: adds up a position's legal moves, so that perft need not make its last ply.
// Latency: two clocks.
module qd_move_counter
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input  logic           clk_i,
    input  logic     [4:0] arrivals_i[64],
    input  squares_t       by_king_i,
    input  logic     [3:0] special_i,       // one bit for each castling and en passant capture
    output count_t         count_o
);

  // The king's neighbours all differ in file or rank modulo three, so nine bits hold its moves.
  function automatic squares_t residue_class(int residue);
    squares_t squares;
    for (int s = 0; s < 64; s++) squares[s] = 3 * (s / 8 % 3) + s % 8 % 3 == residue;
    return squares;
  endfunction

  logic [8:0] king_moves;
  for (genvar residue = 0; residue < 9; residue++) begin : g_king
    localparam squares_t Class = residue_class(residue);
    assign king_moves[residue] = (by_king_i & Class) != '0;
  end

  logic [7:0] ranks_d[8], ranks_q[8];
  logic [3:0] others_q;
  count_t count_d;

  always_comb begin
    count_d = count_t'(others_q);
    for (int rank = 0; rank < 8; rank++) begin
      ranks_d[rank] = '0;
      for (int file = 0; file < 8; file++) ranks_d[rank] += 8'(arrivals_i[8*rank+file]);
      count_d += count_t'(ranks_q[rank]);
    end
  end

  always_ff @(posedge clk_i) begin
    ranks_q <= ranks_d;
    others_q <= 4'(arrival_count({3'b0, special_i, king_moves}, '0));
    count_o <= count_d;
  end

endmodule
