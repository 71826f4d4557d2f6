// The first of some squares in the protocol's ranking, by a tournament tree. It has no register.
module qd_first_square
  import qd_chess_pkg::*;
(
    input  squares_t squares_i,
    output logic     found_o,
    output square_t  square_o
);

  // Node n picks between nodes 2n and 2n + 1.
  logic present[1:127]  /*verilator split_var*/;
  square_t leader[1:127]  /*verilator split_var*/;

  for (genvar n = 1; n < 128; n++) begin : g_node
    if (n >= 64) begin : g_leaf
      localparam logic [5:0] Square = qd_wire_pkg::SquareOrder[n-64];
      assign present[n] = squares_i[Square];
      assign leader[n] = Square;
    end else begin : g_match
      assign present[n] = present[2*n] || present[2*n+1];
      assign leader[n] = present[2*n] ? leader[2*n] : leader[2*n+1];
    end
  end

  assign {found_o, square_o} = {present[1], leader[1]};

endmodule
