// The link's outgoing half: makes frames, and keeps each word until the host acknowledges it.
module qd_sender
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // From the receiver.
    input logic        live_i,
    input connection_t connection_i,
    input offset_t     received_i,
    input logic [11:0] credit_i,
    input notice_t     notice_i,

    input  logic  valid_i,
    output logic  ready_o,
    input  word_t word_i,

    // To the framer, which must be reset with cut_o, and leave four clocks between words.
    output logic  cut_o,
    output logic  valid_o,
    input  logic  ready_i,
    output word_t word_o,
    output logic  last_o
);

  localparam int WindowBits = $clog2(WindowWords);

  // ---- The words: acked_q <= sent_q <= written_q, except just after an acknowledgement ----

  offset_t written_q, sent_q, acked_q, unacked, progress, position;
  word_t payload;

  assign unacked = written_q - acked_q;
  assign progress = notice_i.ack - acked_q;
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
  connection_t stranger_q;
  logic owed_q, gap_q, refuse_q, rewind_q, was_live_q, closed, unsent_q, last_unsent_q;
  logic [$clog2(MaxFrameWords)-1:0] count_q;

  assign cut_o = was_live_q && !live_i;
  assign closed = control_q.kind == FrameKindClosed;
  assign place = closed ? '{offset: 16'(ProtocolVersion), ack: '0} : '{offset: sent_q, ack: ack_q};
  assign valid_o = state_q == Control || state_q == Place || state_q == Payload;

  // A frame's length is settled as it goes, so replies that end meanwhile join it.
  always_comb begin
    unique case (state_q)
      Place:   {word_o, last_o} = {place, closed || !unsent_q};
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
      Idle: if (owed_q || gap_q || refuse_q || unsent_q) state_q <= Rewinding;
      Rewinding: begin
        // An acknowledgement of words sent before a rewind can overtake sent_q.
        if (rewind_q || position > unacked) sent_q <= acked_q;
        control_q <= '{
            kind: refuse_q ? FrameKindClosed : gap_q ? FrameKindGap : FrameKindData,
            credit: credit_i,
            connection: refuse_q ? stranger_q : connection_i
        };
        ack_q <= received_i;
        {owed_q, gap_q, refuse_q, rewind_q, count_q} <= '0;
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
    if (cut_o) state_q <= Idle;

    if (notice_i.acknowledges && progress <= unacked) acked_q <= notice_i.ack;
    if (notice_i.rewinds) rewind_q <= 1'b1;
    if (notice_i.wants_answer) owed_q <= 1'b1;
    if (notice_i.gap) gap_q <= 1'b1;
    if (notice_i.stranger) {refuse_q, stranger_q} <= {1'b1, notice_i.connection};

    if (!rst_ni) begin
      state_q <= Idle;
      {owed_q, gap_q, refuse_q, unsent_q, was_live_q} <= '0;
    end
  end

endmodule
