// The portable top level of a high-speed USB board: everything but the PLL and the I/O buffers.
module qd_usb_card
  import qd_link_pkg::*;
  import qd_usb_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int Board = 0,
    parameter int ClockKhz = 60_000,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic run_i,  // asynchronous: low while the PLL is unlocked

    // Straight from and to the pins. ULPI wants DIR and NXT answered in the same clock, so the
    // registers are inside qd_usb_device.
    input  logic  ulpi_clk_i,
    input  logic  ulpi_dir_i,
    input  logic  ulpi_nxt_i,
    input  byte_t ulpi_data_i,
    output byte_t ulpi_data_o,
    output logic  ulpi_drive_o,
    output logic  ulpi_stp_o,
    output logic  ulpi_reset_o,

    // High when lit.
    output logic alive_o,
    output logic traffic_o,
    output logic error_o
);

  localparam int UlpiMhz = 60;

  logic rst_n, usb_rst_n;

  qd_reset_sync u_reset (
      .clk_i,
      .run_i,
      .rst_no(rst_n)
  );

  qd_reset_sync u_usb_reset (
      .clk_i(ulpi_clk_i),
      .run_i,
      .rst_no(usb_rst_n)
  );

  // A PHY in reset need not give a clock, so its reset cannot wait for one.
  assign ulpi_reset_o = !run_i;

  // ---- On the PHY's clock ----

  logic out_valid, out_ready, in_valid, in_ready, in_last, framed_valid, framed_ready;
  byte_t out_byte, in_byte, framed_byte;

  qd_usb_device u_device (
      .clk_i(ulpi_clk_i),
      .rst_ni(usb_rst_n),
      .ulpi_dir_i,
      .ulpi_nxt_i,
      .ulpi_data_i,
      .ulpi_data_o,
      .ulpi_drive_o,
      .ulpi_stp_o,
      .out_valid_o(out_valid),
      .out_ready_i(out_ready),
      .out_byte_o(out_byte),
      .in_valid_i(in_valid),
      .in_ready_o(in_ready),
      .in_byte_i(in_byte),
      .in_last_i(in_last)
  );

  qd_transfer_ender #(
      .GapClocks(TransferGapUs * UlpiMhz)
  ) u_ender (
      .clk_i(ulpi_clk_i),
      .rst_ni(usb_rst_n),
      .valid_i(framed_valid),
      .ready_o(framed_ready),
      .byte_i(framed_byte),
      .valid_o(in_valid),
      .ready_i(in_ready),
      .byte_o(in_byte),
      .last_o(in_last)
  );

  // ---- Clock domain crossing ----

  logic rx_valid, tx_valid, tx_ready, fault;
  byte_t rx_byte, tx_byte;

  qd_async_fifo u_to_core (
      .write_clk_i(ulpi_clk_i),
      .write_rst_ni(usb_rst_n),
      .valid_i(out_valid),
      .ready_o(out_ready),
      .data_i(out_byte),
      .read_clk_i(clk_i),
      .read_rst_ni(rst_n),
      .valid_o(rx_valid),
      .ready_i(1'b1),
      .data_o(rx_byte)
  );

  qd_async_fifo u_to_host (
      .write_clk_i(clk_i),
      .write_rst_ni(rst_n),
      .valid_i(tx_valid),
      .ready_o(tx_ready),
      .data_i(tx_byte),
      .read_clk_i(ulpi_clk_i),
      .read_rst_ni(usb_rst_n),
      .valid_o(framed_valid),
      .ready_i(framed_ready),
      .data_o(framed_byte)
  );

  // ---- On the card's clock ----

  qd_serial_core #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId),
      .ReceiveWords(ReceiveWords)
  ) u_core (
      .clk_i,
      .rst_ni(rst_n),
      .sdram_i('0),
      /* verilator lint_off PINCONNECTEMPTY */
      .sdram_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .rx_valid_i(rx_valid),
      .rx_byte_i(rx_byte),
      .tx_valid_o(tx_valid),
      .tx_ready_i(tx_ready),
      .tx_byte_o(tx_byte),
      .fault_o(fault)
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
