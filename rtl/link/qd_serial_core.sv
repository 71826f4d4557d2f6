// The core behind the link layer: a complete card for any byte transport.
module qd_serial_core
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int SdramSlotBits = 0,
    parameter int Board = 0,
    parameter int ClockKhz = 0,
    parameter logic [31:0] BuildId = 0,
    parameter int ReceiveWords = WindowWords
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  rx_valid_i,
    input  byte_t rx_byte_i,
    output logic  tx_valid_o,
    input  logic  tx_ready_i,
    output byte_t tx_byte_o,
    output logic  fault_o,

    // Unused without SdramSlotBits.
    output qd_table_pkg::sdram_pins_t        sdram_o,
    input  logic                      [15:0] sdram_i
);

  logic core_rst_n, request_valid, request_ready, request_last, reply_valid, reply_ready;
  word_t request_word, reply_word;

  qd_link #(
      .ReceiveWords(ReceiveWords)
  ) u_link (
      .clk_i,
      .rst_ni,
      .rx_valid_i,
      .rx_byte_i,
      .tx_valid_o,
      .tx_ready_i,
      .tx_byte_o,
      .core_rst_no(core_rst_n),
      .request_valid_o(request_valid),
      .request_ready_i(request_ready),
      .request_word_o(request_word),
      .request_last_o(request_last),
      .reply_valid_i(reply_valid),
      .reply_ready_o(reply_ready),
      .reply_word_i(reply_word),
      .fault_o
  );

  qd_core #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .SdramSlotBits(SdramSlotBits),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_core (
      .clk_i,
      .rst_ni(core_rst_n),
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_word_i(request_word),
      .request_last_i(request_last),
      .reply_valid_o(reply_valid),
      .reply_ready_i(reply_ready),
      .reply_word_o(reply_word),
      .sdram_o,
      .sdram_i,
      /* verilator lint_off PINCONNECTEMPTY */  // the host splits replies by their headers
      .reply_last_o()
      /* verilator lint_on PINCONNECTEMPTY */
  );

endmodule
