// The link's receive half: tracks the connection, and delivers each word of the host's stream once,
// in order, and only from an intact frame.
module qd_receiver
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
#(
    parameter int ReceiveWords = WindowWords  // a power of two, which the credit field can hold
) (
    input logic clk_i,
    input logic rst_ni,

    // From the deframer.
    input logic  word_valid_i,
    input word_t word_i,
    input logic  end_i,
    input logic  intact_i,

    output logic               live_o,        // low for a clock or more between connections
    output logic               echo_o,
    output connection_t        connection_o,
    output offset_t            received_o,
    output logic        [11:0] credit_o,      // words that fit after received_o
    output rx_event_t          rx_event_o,

    output logic  valid_o,
    input  logic  ready_i,
    output word_t word_o
);

  localparam int AddressBits = $clog2(ReceiveWords);

  /* verilator lint_off UNUSEDSIGNAL */  // the host's credit is the fixed window
  control_word_t control, control_q;
  /* verilator lint_on UNUSEDSIGNAL */
  place_word_t place;
  assign {control, place} = {2{word_i}};

  logic [1:0] headers_q;
  logic open_q, ours_q, good, opens, closes, streams, takes, has_room;
  offset_t ack_q, offset_q, written_q, lead;
  logic [AddressBits:0] consumed_q;

  assign good = end_i && intact_i && headers_q == 2;
  assign opens = control_q.kind == FrameKindOpen || control_q.kind == FrameKindOpenEcho;
  assign closes = control_q.kind == FrameKindClose;
  assign streams = ours_q && !opens && !closes;
  assign takes = word_valid_i && headers_q == 2 && streams && offset_q == written_q;
  assign lead = offset_q - written_q;

  qd_fifo #(
      .Width($bits(word_t)),
      .AddressBits(AddressBits)
  ) u_words (
      .clk_i,
      .rst_ni(live_o),
      .valid_i(takes),
      .ready_o(has_room),
      .data_i(word_i),
      .commit_i(good),
      .discard_i(end_i && !good),
      .valid_o,
      .ready_i,
      .data_o(word_o)
  );

  // A word that waits at the queue's output is counted as inside it, so the credit errs low.
  logic [AddressBits+1:0] held;
  assign held = {1'b0, received_o[AddressBits:0] - consumed_q};
  assign credit_o = held[AddressBits] ? '0 : 12'(ReceiveWords) - 12'(held);

  always_ff @(posedge clk_i) begin
    if (word_valid_i) begin
      unique case (headers_q)
        0: begin
          control_q <= control;
          ours_q <= open_q && control.connection == connection_o;
        end
        1: {ack_q, offset_q} <= {place.ack, place.offset};
        default: offset_q <= offset_q + 1'b1;
      endcase
      if (headers_q != 2) headers_q <= headers_q + 1'b1;
    end
    if (takes && has_room) written_q <= written_q + 1'b1;
    if (valid_o && ready_i) consumed_q <= consumed_q + 1'b1;

    if (end_i) headers_q <= '0;
    if (good) received_o <= written_q;
    else if (end_i) written_q <= received_o;

    // Opening the open connection again changes nothing: the first answer may have been lost.
    live_o <= open_q;
    if (good && closes) begin
      {open_q, live_o} <= '0;
    end else if (good && opens && !ours_q) begin
      {open_q, live_o} <= 2'b10;
      connection_o <= control_q.connection;
      echo_o <= control_q.kind == FrameKindOpenEcho;
    end

    rx_event_o <= '{
        acknowledges: good && streams,
        rewinds: good && streams && control_q.kind == FrameKindGap,
        wants_answer: good && control_q.kind != FrameKindAck,
        gap: good ? streams && lead != 0 && !lead[15] : end_i && open_q,
        unknown_connection: good && !streams && !opens,
        connection: control_q.connection,
        ack: ack_q
    };

    if (!live_o) {written_q, received_o, consumed_q} <= '0;
    if (!rst_ni) {headers_q, open_q, live_o, rx_event_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(HeadersInRange, headers_q <= 2)
  `QD_ASSERT_IF(LiveOnlyWhenOpen, live_o, open_q)
  `QD_ASSERT_STABLE(ConnectionKept, open_q && !(good && opens), connection_o)
`ifndef FORMAL
  `QD_ASSERT_IF(UncommittedWordsFit, live_o, written_q - received_o <= offset_t'(ReceiveWords))
`endif
`endif

endmodule
