// The ECPIX-5. Sources disagree on its reset pin, so it resets only at power-on.
module ecpix5 (
    input  logic       clk_i,
    input  logic       rx_i,
    output logic       tx_o,
    output logic [2:0] leds_no  // alive in green, traffic in blue, error in red
);

  logic [2:0] leds;
  assign leds_no = ~leds;

  ecp5_card u_card (
      .clk_i,
      .reset_i(1'b0),
      .rx_i,
      .tx_o,
      .alive_o(leds[0]),
      .traffic_o(leds[1]),
      .error_o(leds[2]),
      .card_clk_o(),
      .sdram_o(),
      .sdram_i('0)
  );

endmodule
