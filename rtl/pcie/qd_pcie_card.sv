// The top level of a PCIe card: everything above the hard block.
module qd_pcie_card
  import qd_wire_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int Board = 0,
    parameter int ClockKhz = 0,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,  // the core's, which may be unrelated to the block's

    // The hard block's user clock and reset, 64-bit AXI-Stream interface, and configuration.
    input  logic        user_clk_i,
    input  logic        user_rst_ni,
    input  logic        rx_tvalid_i,
    output logic        rx_tready_o,
    input  logic [63:0] rx_tdata_i,
    input  logic [ 7:0] rx_tkeep_i,
    input  logic [21:0] rx_tuser_i,
    input  logic        rx_tlast_i,
    output logic        tx_tvalid_o,
    input  logic        tx_tready_i,
    output logic [63:0] tx_tdata_o,
    output logic [ 7:0] tx_tkeep_o,
    output logic        tx_tlast_o,
    input  logic [15:0] id_i,         // bus, device and function
    input  logic        bus_master_i
);

  /* verilator lint_off SYNCASYNCNET */  // it is asynchronous only to the core
  logic run;
  /* verilator lint_on SYNCASYNCNET */
  logic live, rst_n;
  logic sent_valid, sent_ready, sent_last, request_valid, request_ready, request_last;
  logic reply_valid, reply_ready, reply_last, returned_valid, returned_ready, returned_last;
  word_t sent_word, request_word, reply_word, returned_word;

  qd_pcie_endpoint #(
      .Board(Board),
      .BuildId(BuildId)
  ) u_endpoint (
      .clk_i(user_clk_i),
      .rst_ni(user_rst_ni),
      .rx_tvalid_i,
      .rx_tready_o,
      .rx_tdata_i,
      .rx_tkeep_i,
      .rx_tuser_i,
      .rx_tlast_i,
      .tx_tvalid_o,
      .tx_tready_i,
      .tx_tdata_o,
      .tx_tkeep_o,
      .tx_tlast_o,
      .id_i,
      .bus_master_i,
      .run_o(run),
      .core_runs_i(rst_n),
      .live_o(live),
      .request_valid_o(sent_valid),
      .request_ready_i(sent_ready),
      .request_word_o(sent_word),
      .request_last_o(sent_last),
      .reply_valid_i(returned_valid),
      .reply_ready_o(returned_ready),
      .reply_word_i(returned_word),
      .reply_last_i(returned_last)
  );

  qd_reset_sync u_reset (
      .clk_i,
      .run_i(run),
      .rst_no(rst_n)
  );

  qd_async_fifo #(
      .Width($bits(word_t) + 1)
  ) u_to_core (
      .write_clk_i(user_clk_i),
      .write_rst_ni(live),
      .valid_i(sent_valid),
      .ready_o(sent_ready),
      .data_i({sent_last, sent_word}),
      .read_clk_i(clk_i),
      .read_rst_ni(rst_n),
      .valid_o(request_valid),
      .ready_i(request_ready),
      .data_o({request_last, request_word})
  );

  qd_async_fifo #(
      .Width($bits(word_t) + 1)
  ) u_to_host (
      .write_clk_i(clk_i),
      .write_rst_ni(rst_n),
      .valid_i(reply_valid),
      .ready_o(reply_ready),
      .data_i({reply_last, reply_word}),
      .read_clk_i(user_clk_i),
      .read_rst_ni(live),
      .valid_o(returned_valid),
      .ready_i(returned_ready),
      .data_o({returned_last, returned_word})
  );

  qd_core #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_core (
      .clk_i,
      .sdram_i('0),
      /* verilator lint_off PINCONNECTEMPTY */
      .sdram_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .rst_ni(rst_n),
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_word_i(request_word),
      .request_last_i(request_last),
      .reply_valid_o(reply_valid),
      .reply_ready_i(reply_ready),
      .reply_word_o(reply_word),
      .reply_last_o(reply_last)
  );

endmodule
