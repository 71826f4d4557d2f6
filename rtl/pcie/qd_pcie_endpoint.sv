// The transaction layer, on the hard block's clock: packets on one side, and the core's streams on
// the other. docs/pcie.md describes BAR0.
module qd_pcie_endpoint
  import qd_wire_pkg::*;
  import qd_pcie_pkg::*;
  import qd_tlp_pkg::*;
#(
    parameter int Board = 0,
    parameter logic [31:0] BuildId = 0
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        rx_tvalid_i,
    output logic        rx_tready_o,
    input  logic [63:0] rx_tdata_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [ 7:0] rx_tkeep_i,
    input  logic [21:0] rx_tuser_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        rx_tlast_i,
    output logic        tx_tvalid_o,
    input  logic        tx_tready_i,
    output logic [63:0] tx_tdata_o,
    output logic [ 7:0] tx_tkeep_o,
    output logic        tx_tlast_o,
    input  logic [15:0] id_i,         // bus, device and function
    input  logic        bus_master_i,

    // The core must be in reset while run_o is low. The streams are in reset while live_o is low.
    output logic  run_o,
    input  logic  core_runs_i,
    output logic  live_o,
    output logic  request_valid_o,
    input  logic  request_ready_i,
    output word_t request_word_o,
    output logic  request_last_o,
    input  logic  reply_valid_i,
    output logic  reply_ready_o,
    input  word_t reply_word_i,
    input  logic  reply_last_i
);

  // ---- Packets in ----

  logic in_valid, in_ready, in_last, in_poisoned, in_bar, packet_dropped, word_dropped;
  logic write, asked, answered;
  word_t in_word, write_word;
  bar_address_t write_address;
  tlp_request_t request;

  qd_tlp_rx_buffer u_rx_buffer (
      .clk_i,
      .rst_ni,
      .valid_i(rx_tvalid_i),
      .ready_o(rx_tready_o),
      .data_i(rx_tdata_i),
      .both_i(!rx_tlast_i || rx_tkeep_i[4]),
      .last_i(rx_tlast_i),
      .bad_ecrc_i(rx_tuser_i[0]),
      .poisoned_i(rx_tuser_i[1]),
      .in_bar_i(rx_tuser_i[2]),
      .valid_o(in_valid),
      .ready_i(in_ready),
      .word_o(in_word),
      .last_o(in_last),
      .poisoned_o(in_poisoned),
      .in_bar_o(in_bar),
      .dropped_o(packet_dropped)
  );

  qd_tlp_decoder u_decoder (
      .clk_i,
      .rst_ni,
      .valid_i(in_valid),
      .ready_o(in_ready),
      .word_i(in_word),
      .last_i(in_last),
      .poisoned_i(in_poisoned),
      .in_bar_i(in_bar),
      .write_o(write),
      .dropped_o(word_dropped),
      .address_o(write_address),
      .word_o(write_word),
      .request_valid_o(asked),
      .request_ready_i(answered),
      .request_o(request)
  );

  // ---- BAR0 ----

  logic lost, ring_on, reads_window_q;
  logic [BufferBits:0] credit;
  logic [63:0] ring_address;
  count_t replied, copied, consumed, ring_size;
  bar_address_t read_address;
  word_t register_word, window_word;

  qd_pcie_registers #(
      .Board(Board),
      .BuildId(BuildId)
  ) u_registers (
      .clk_i,
      .rst_ni,
      .write_i(write),
      .write_address_i(write_address),
      .write_word_i(write_word),
      .read_address_i(read_address),
      .read_word_o(register_word),
      .bus_master_i,
      .lost_i(lost),
      .credit_i(credit),
      .replied_i(replied),
      .copied_i(copied),
      .run_o,
      .core_runs_i,
      .live_o,
      .ring_on_o(ring_on),
      .ring_address_o(ring_address),
      .ring_size_o(ring_size),
      .consumed_o(consumed)
  );

  qd_pcie_streams u_streams (
      .clk_i,
      .rst_ni(live_o),
      .write_i(write && in_window(write_address, JobWindow)),
      .write_index_i(write_address[BufferBits-1:0]),
      .write_word_i(write_word),
      .dropped_i(packet_dropped || word_dropped),
      .lost_o(lost),
      .credit_o(credit),
      .read_index_i(read_address[BufferBits-1:0]),
      .read_word_o(window_word),
      .replied_o(replied),
      .freed_i(ring_on ? copied : consumed),
      .request_valid_o,
      .request_ready_i,
      .request_word_o,
      .request_last_o,
      .reply_valid_i,
      .reply_ready_o,
      .reply_word_i,
      .reply_last_i
  );

  always_ff @(posedge clk_i) reads_window_q <= in_window(read_address, ReplyWindow);

  // ---- Packets out ----

  logic completion_sent, copy_valid, copy_sent, both;
  tlp_descriptor_t completion, copy;
  payload_t sent_words;

  qd_completer u_completer (
      .clk_i,
      .rst_ni,
      .id_i,
      .request_i(request),
      .done_o(answered),
      .descriptor_o(completion),
      .sent_i(completion_sent)
  );

  qd_ring_writer u_ring_writer (
      .clk_i,
      .rst_ni(ring_on),
      .id_i,
      .address_i(ring_address),
      .size_i(ring_size),
      .replied_i(replied),
      .consumed_i(consumed),
      .copied_o(copied),
      .valid_o(copy_valid),
      .descriptor_o(copy),
      .sent_i(copy_sent),
      .sent_words_i(sent_words)
  );

  qd_tlp_sender u_sender (
      .clk_i,
      .rst_ni,
      .completion_valid_i(asked),
      .completion_i(completion),
      .completion_sent_o(completion_sent),
      .write_valid_i(copy_valid),
      .write_allowed_i(ring_on && bus_master_i),
      .write_i(copy),
      .write_sent_o(copy_sent),
      .sent_words_o(sent_words),
      .address_o(read_address),
      .word_i(reads_window_q ? window_word : register_word),
      .valid_o(tx_tvalid_o),
      .ready_i(tx_tready_i),
      .data_o(tx_tdata_o),
      .both_o(both),
      .last_o(tx_tlast_o)
  );

  assign tx_tkeep_o = {{4{both}}, 4'hf};

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
`ifndef FORMAL
  `QD_ASSERT_IF(CompletesOnlyRequests, completion_sent, asked)
`endif
`endif

endmodule
