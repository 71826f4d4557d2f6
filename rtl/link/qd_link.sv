// A reliable link layer (go-back-N, with credits): carries the core's streams over bytes that may
// be lost, corrupted or repeated.
module qd_link
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
#(
    parameter int ReceiveWords = WindowWords
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  rx_valid_i,
    input  byte_t rx_byte_i,
    output logic  tx_valid_o,
    input  logic  tx_ready_i,
    output byte_t tx_byte_o,

    // The core is held in reset between connections, so no job outlives its host.
    output logic  core_rst_no,
    output logic  request_valid_o,
    input  logic  request_ready_i,
    output word_t request_word_o,
    output logic  request_last_o,
    input  logic  reply_valid_i,
    output logic  reply_ready_o,
    input  word_t reply_word_i,

    output logic fault_o  // for one clock: a frame from the host was corrupt or lost
);

  logic arrived, ended, intact, live, echo, stream_valid, stream_ready;
  logic in_valid, in_ready, out_ready;
  logic abort_frame, frame_valid, frame_ready, frame_last;
  word_t arrived_word, stream_word, frame_word;
  connection_t connection;
  offset_t received;
  logic [11:0] credit;
  rx_event_t rx_event;

  qd_deframer u_deframer (
      .clk_i,
      .rst_ni,
      .valid_i(rx_valid_i),
      .byte_i(rx_byte_i),
      .word_valid_o(arrived),
      .word_o(arrived_word),
      .end_o(ended),
      .intact_o(intact)
  );

  qd_receiver #(
      .ReceiveWords(ReceiveWords)
  ) u_receiver (
      .clk_i,
      .rst_ni,
      .word_valid_i(arrived),
      .word_i(arrived_word),
      .end_i(ended),
      .intact_i(intact),
      .live_o(live),
      .echo_o(echo),
      .connection_o(connection),
      .received_o(received),
      .credit_o(credit),
      .rx_event_o(rx_event),
      .valid_o(stream_valid),
      .ready_i(stream_ready),
      .word_o(stream_word)
  );

  qd_skid_buffer #(
      .Width($bits(word_t))
  ) u_incoming (
      .clk_i,
      .rst_ni(live),
      .valid_i(stream_valid),
      .ready_o(stream_ready),
      .data_i(stream_word),
      .valid_o(in_valid),
      .ready_i(in_ready),
      .data_o(request_word_o)
  );

  // A request ends where its header says.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [7:0] left_q;

  assign header = request_word_o;
  assign request_last_o = left_q == 0 ? header.length == 0 : left_q == 1;
  assign request_valid_o = in_valid && !echo;
  assign in_ready = echo ? out_ready : request_ready_i;
  assign reply_ready_o = out_ready;
  assign core_rst_no = live;
  assign fault_o = rx_event.gap;

  always_ff @(posedge clk_i) begin
    if (!live) left_q <= '0;
    else if (in_valid && in_ready) left_q <= left_q == 0 ? header.length : left_q - 1'b1;
  end

  qd_sender u_sender (
      .clk_i,
      .rst_ni,
      .live_i(live),
      .connection_i(connection),
      .received_i(received),
      .credit_i(credit),
      .rx_event_i(rx_event),
      .valid_i(echo ? in_valid : reply_valid_i),
      .ready_o(out_ready),
      .word_i(echo ? request_word_o : reply_word_i),
      .abort_frame_o(abort_frame),
      .valid_o(frame_valid),
      .ready_i(frame_ready),
      .word_o(frame_word),
      .last_o(frame_last)
  );

  qd_framer u_framer (
      .clk_i,
      .rst_ni(rst_ni && !abort_frame),
      .valid_i(frame_valid),
      .ready_o(frame_ready),
      .word_i(frame_word),
      .last_i(frame_last),
      .valid_o(tx_valid_o),
      .ready_i(tx_ready_i),
      .byte_o(tx_byte_o)
  );

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_NEXT(FramerLeavesGap, frame_valid && frame_ready, !frame_ready)
`ifndef FORMAL
  `QD_ASSERT_IF(CoreSilentInEcho, live && echo, !reply_valid_i)
`endif
`endif

endmodule
