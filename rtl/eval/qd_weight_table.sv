// One copy of the piece-square tables. Read latency: one clock.
module qd_weight_table
  import qd_array_pkg::*;
  import qd_search_pkg::*;
(
    input  logic          clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  weights_t      weights_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  piece_square_t piece_square_i,  // as the piece's owner sees it
    output weight_t       weight_o
);

  qd_ram #(
      .Width($bits(weight_t)),
      .AddressBits($bits(piece_square_t))
  ) u_weights (
      .clk_i,
      .write_i(weights_i.write),
      .write_address_i(weights_i.piece_square),
      .write_data_i(weights_i.weight),
      .read_i(1'b1),
      .read_address_i(piece_square_i),
      .read_data_o(weight_o)
  );

endmodule
