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
    output logic error_o
);

  if (Contexts != qd_lane_pkg::Contexts) begin : g_check
    $error("boards.json must give the number of contexts that a lane has");
  end

  logic clk, locked;

  ecp5_pll u_pll (
      .clk_i,
      .clk_o(clk),
      .locked_o(locked)
  );

  qd_uart_card #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .Board(Number),
      .ClockKhz(ClockKhz),
      .FastBaud(FastBaud),
      .SlowBaud(SlowBaud),
      .BuildId(BuildId)
  ) u_card (
      .clk_i(clk),
      .run_i(locked && !reset_i),
      .rx_i,
      .tx_o,
      .alive_o,
      .traffic_o,
      .error_o
  );

endmodule
