// The portable top level of a UART board: everything but the PLL and the pins.
module qd_uart_card
  import qd_link_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int SdramSlotBits = 0,
    parameter int Board = 0,
    parameter int ClockKhz = 60_000,
    parameter int FastBaud = 3_000_000,
    parameter int SlowBaud = 1_000_000,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic run_i,  // asynchronous: low while the PLL is unlocked or a reset button is down

    input  logic rx_i,
    output logic tx_o,

    // High when lit.
    output logic alive_o,
    output logic traffic_o,
    output logic error_o,

    // Unused without SdramSlotBits.
    output qd_table_pkg::sdram_pins_t        sdram_o,
    input  logic                      [15:0] sdram_i
);

  logic rst_n;

  qd_reset_sync u_reset (
      .clk_i,
      .run_i,
      .rst_no(rst_n)
  );

  logic rx_valid, tx_valid, tx_ready, fault;
  byte_t rx_byte, tx_byte;

  qd_uart #(
      .ClockKhz(ClockKhz),
      .FastBaud(FastBaud),
      .SlowBaud(SlowBaud)
  ) u_uart (
      .clk_i,
      .rst_ni(rst_n),
      .rx_i,
      .tx_o,
      .rx_valid_o(rx_valid),
      .rx_byte_o(rx_byte),
      .tx_valid_i(tx_valid),
      .tx_ready_o(tx_ready),
      .tx_byte_i(tx_byte)
  );

  qd_serial_core #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .SdramSlotBits(SdramSlotBits),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_core (
      .clk_i,
      .rst_ni(rst_n),
      .rx_valid_i(rx_valid),
      .rx_byte_i(rx_byte),
      .tx_valid_o(tx_valid),
      .tx_ready_i(tx_ready),
      .tx_byte_o(tx_byte),
      .fault_o(fault),
      .sdram_o,
      .sdram_i
  );

  qd_status_leds #(
      .ClockKhz(ClockKhz)
  ) u_leds (
      .clk_i,
      .rst_ni(rst_n),
      .traffic_i(rx_valid),
      .error_i(fault),
      .alive_o,
      .traffic_o,
      .error_o
  );

endmodule
