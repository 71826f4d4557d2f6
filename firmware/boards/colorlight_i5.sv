// The Colorlight i5, on the extension board whose programmer is also its serial port. It has no
// button, so it resets only at power-on, and one LED.
module colorlight_i5 (
    input  logic clk_i,
    input  logic rx_i,
    output logic tx_o,
    output logic alive_no
);

  logic alive;
  assign alive_no = !alive;

  ecp5_card u_card (
      .clk_i,
      .reset_i(1'b0),
      .rx_i,
      .tx_o,
      .alive_o(alive),
      .traffic_o(),
      .error_o(),
      .card_clk_o(),
      .sdram_o(),
      .sdram_i('0)
  );

endmodule
