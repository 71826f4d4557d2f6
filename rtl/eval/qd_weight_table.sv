// One copy of the weights, which answers a clock after it is asked.
module qd_weight_table
  import qd_array_pkg::*;
  import qd_search_pkg::*;
(
    input  logic       clk_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  weights_t   weights_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  placement_t placement_i,  // as the piece's owner sees it
    output weight_t    weight_o
);

  qd_ram #(
      .Width($bits(weight_t)),
      .AddressBits($bits(placement_t))
  ) u_weights (
      .clk_i,
      .write_i(weights_i.write),
      .write_address_i(weights_i.placement),
      .write_data_i(weights_i.weight),
      .read_i(1'b1),
      .read_address_i(placement_i),
      .read_data_o(weight_o)
  );

endmodule
