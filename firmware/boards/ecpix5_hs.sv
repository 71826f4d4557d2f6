// The ECPIX-5, on its USB-C socket.
module ecpix5_hs
  import qd_board_pkg::*;
(
    input  logic       clk_i,
    input  logic       ulpi_clk_i,
    input  logic       ulpi_dir_i,
    input  logic       ulpi_nxt_i,
    inout  wire  [7:0] ulpi_data_io,
    output logic       ulpi_stp_o,
    output logic       ulpi_reset_o,
    output logic [2:0] leds_no        // alive in green, traffic in blue, error in red
);

  logic clk, locked, drive;
  logic [7:0] driven;
  logic [2:0] leds;

  assign ulpi_data_io = drive ? driven : 'z;
  assign leds_no = ~leds;

  ecp5_pll u_pll (
      .clk_i,
      .clk_o(clk),
      .locked_o(locked)
  );

  qd_usb_card #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .Board(Number),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_card (
      .clk_i(clk),
      .run_i(locked),
      .ulpi_clk_i,
      .ulpi_dir_i,
      .ulpi_nxt_i,
      .ulpi_data_i(ulpi_data_io),
      .ulpi_data_o(driven),
      .ulpi_drive_o(drive),
      .ulpi_stp_o,
      .ulpi_reset_o,
      .alive_o(leds[0]),
      .traffic_o(leds[1]),
      .error_o(leds[2])
  );

endmodule
