// The link's transmit half: builds frames, and keeps each word for retransmission until the host
// acknowledges it.
module qd_sender
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // From the receiver.
    input logic               live_i,
    input connection_t        connection_i,
    input offset_t            received_i,
    input logic        [11:0] credit_i,
    input rx_event_t          rx_event_i,

    input  logic  valid_i,
    output logic  ready_o,
    input  word_t word_i,

    // To the framer, which must be reset by abort_frame_o, and take words at least four clocks
    // apart.
    output logic  abort_frame_o,
    output logic  valid_o,
    input  logic  ready_i,
    output word_t word_o,
    output logic  last_o
);

  localparam int WindowBits = $clog2(WindowWords);

  // ---- The retransmit buffer: acked_q <= sent_q <= written_q, except just after an ack ----

  offset_t written_q, sent_q, acked_q, unacked, progress, position;
  word_t payload;

  assign unacked = written_q - acked_q;
  assign progress = rx_event_i.ack - acked_q;
  assign position = sent_q - acked_q;
  assign ready_o = !unacked[WindowBits];

  qd_ram #(
      .Width($bits(word_t)),
      .AddressBits(WindowBits)
  ) u_words (
      .clk_i,
      .write_i(valid_i && ready_o),
      .write_address_i(written_q[WindowBits-1:0]),
      .write_data_i(word_i),
      .read_i(1'b1),
      .read_address_i(sent_q[WindowBits-1:0]),
      .read_data_o(payload)
  );

  // ---- The frames ----

  typedef enum logic [2:0] {
    Idle,
    Rewinding,
    Control,
    Place,
    Payload
  } state_e;

  state_e state_q;
  control_word_t control_q;
  place_word_t place;
  offset_t ack_q;
  connection_t unknown_connection_q;
  logic ack_due_q, gap_q, refuse_q, rewind_q, was_live_q, closed, unsent_q, last_unsent_q;
  logic [$clog2(MaxFrameWords)-1:0] count_q;

  assign abort_frame_o = was_live_q && !live_i;
  assign closed = control_q.kind == FrameKindClosed;
  assign place = closed ?
      '{offset: 16'(ProtocolVersion), ack: '0} :
      '{offset: sent_q, ack: ack_q};
  assign valid_o = state_q == Control || state_q == Place || state_q == Payload;

  // A frame's length is decided as it is sent, so replies that end meanwhile join it.
  always_comb begin
    unique case (state_q)
      Place: {word_o, last_o} = {place, closed || !unsent_q};
      Payload: {word_o, last_o} = {payload, last_unsent_q || count_q == '1};
      default: {word_o, last_o} = {control_q, 1'b0};
    endcase
  end

  always_ff @(posedge clk_i) begin
    was_live_q <= live_i;
    // These lag written_q by a clock, which can only end a frame early.
    unsent_q <= live_i && sent_q != written_q && !(valid_o && ready_i);
    last_unsent_q <= sent_q + 1'b1 == written_q;
    if (valid_i && ready_o) written_q <= written_q + 1'b1;

    unique case (state_q)
      Idle: if (ack_due_q || gap_q || refuse_q || unsent_q) state_q <= Rewinding;
      Rewinding: begin
        // An acknowledgement of words sent before a rewind can overtake sent_q.
        if (rewind_q || position > unacked) sent_q <= acked_q;
        control_q <= '{
            kind: refuse_q ? FrameKindClosed : gap_q ? FrameKindGap : FrameKindData,
            credit: credit_i,
            connection: refuse_q ? unknown_connection_q : connection_i
        };
        ack_q <= received_i;
        {ack_due_q, gap_q, refuse_q, rewind_q, count_q} <= '0;
        state_q <= Control;
      end
      default: begin
        if (ready_i) begin
          state_q <= last_o ? Idle : state_q == Control ? Place : Payload;
          if (state_q == Payload) {sent_q, count_q} <= {sent_q + 1'b1, count_q + 1'b1};
        end
      end
    endcase

    if (!live_i) {written_q, sent_q, acked_q, gap_q, rewind_q} <= '0;
    if (abort_frame_o) state_q <= Idle;

    if (rx_event_i.acknowledges && progress <= unacked) acked_q <= rx_event_i.ack;
    if (rx_event_i.rewinds) rewind_q <= 1'b1;
    if (rx_event_i.wants_answer) ack_due_q <= 1'b1;
    if (rx_event_i.gap) gap_q <= 1'b1;
    if (rx_event_i.unknown_connection) begin
      {refuse_q, unknown_connection_q} <= {1'b1, rx_event_i.connection};
    end

    if (!rst_ni) begin
      state_q <= Idle;
      {ack_due_q, gap_q, refuse_q, unsent_q, was_live_q} <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(StateLegal, state_q <= Payload)
  `QD_ASSERT_IF(ClosedHasNoPayload, state_q == Payload, !closed)
`ifndef FORMAL
  `QD_ASSERT_IF(WindowRespected, live_i, unacked <= offset_t'(WindowWords))
  `QD_ASSERT_IF(SendsOnlyWrittenWords, live_i && state_q == Payload, sent_q != written_q)
`endif
`endif

endmodule
