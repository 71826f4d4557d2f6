// A card on an ECP5: the PLL, and the design below it. qd_board_pkg comes from the board's entry in
// boards.json.
module ecp5_card
  import qd_board_pkg::*;
(
    input  logic clk_i,
    input  logic reset_i,
    input  logic rx_i,
    output logic tx_o,
    output logic alive_o,
    output logic traffic_o,
    output logic error_o,

    // For a board with an SDRAM.
    output logic                             card_clk_o,
    output qd_table_pkg::sdram_pins_t        sdram_o,
    input  logic                      [15:0] sdram_i
);

  if (Contexts != qd_lane_pkg::Contexts) begin : g_check
    $error("boards.json must give the number of contexts that a lane has");
  end

  logic locked;

  ecp5_pll u_pll (
      .clk_i,
      .clk_o(card_clk_o),
      .locked_o(locked)
  );

  qd_uart_card #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .SdramSlotBits(SdramSlotBits),
      .Board(Number),
      .ClockKhz(ClockKhz),
      .FastBaud(FastBaud),
      .SlowBaud(SlowBaud),
      .BuildId(BuildId)
  ) u_card (
      .clk_i(card_clk_o),
      .run_i(locked && !reset_i),
      .rx_i,
      .tx_o,
      .alive_o,
      .traffic_o,
      .error_o,
      .sdram_o,
      .sdram_i
  );

endmodule
