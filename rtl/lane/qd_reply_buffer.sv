// Buffers each context's reply until its job ends, then sends it whole and frees the context. So
// backpressure on replies never stalls the pipeline.
module qd_reply_buffer
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // A store goes to outcome_i.owner's buffer, finished or not.
    input store_t   store_i,
    input logic     finished_i,
    input outcome_t outcome_i,

    output logic     free_o,
    output context_t freed_o,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o
);

  logic advance, sending, waiting, starts, last_d, last_q, header_shown_q;
  outcome_t outcome;
  context_t owner_q;
  length_t left_q;
  logic [$bits(store_i.index)-1:0] index_q;
  reply_header_t header_q;
  word_t payload;

  assign advance = !valid_o || ready_i;
  assign sending = left_q != 0;
  assign starts = advance && !sending && waiting;

  // A context has at most one outcome here, so the queue never fills.
  qd_fifo #(
      .Width($bits(outcome_t)),
      .AddressBits($bits(context_t))
  ) u_outcomes (
      .clk_i,
      .rst_ni,
      .valid_i(finished_i),
      /* verilator lint_off PINCONNECTEMPTY */
      .ready_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .data_i(outcome_i),
      .commit_i(1'b1),
      .discard_i(1'b0),
      .valid_o(waiting),
      .ready_i(starts),
      .data_o(outcome)
  );

  qd_ram #(
      .Width($bits(word_t)),
      .AddressBits($bits(context_t) + $bits(index_q))
  ) u_payloads (
      .clk_i,
      .write_i(store_i.valid),
      .write_address_i({outcome_i.owner, store_i.index}),
      .write_data_i(store_i.word),
      .read_i(advance),
      .read_address_i({owner_q, index_q}),
      .read_data_o(payload)
  );

  assign last_d = sending ? left_q == 1 : outcome.length == 0;
  assign free_o = advance && (sending || waiting) && last_d;
  assign freed_o = sending ? owner_q : outcome.owner;
  assign beat_o = '{last: last_q, word: header_shown_q ? header_q : payload};

  always_ff @(posedge clk_i) begin
    if (advance) begin
      last_q <= last_d;
      header_shown_q <= !sending;
      index_q <= sending ? index_q + 1'b1 : '0;
      owner_q <= freed_o;
      header_q <= '{
          tag: outcome.tag,
          opcode: outcome.opcode,
          length: 8'(outcome.length),
          status: outcome.status,
          in_check: outcome.in_check,
          default: '0
      };
    end
    if (!rst_ni) begin
      valid_o <= 1'b0;
      left_q <= '0;
    end else if (advance) begin
      valid_o <= sending || waiting;
      if (sending) left_q <= left_q - 1'b1;
      else if (waiting) left_q <= outcome.length;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(NoGapInReply, sending, valid_o && !beat_o.last)
  `QD_ASSERT_STREAM(OutputHeld, valid_o, ready_i, beat_o)
`ifndef FORMAL
  `QD_ASSERT(LengthInRange, left_q <= length_t'(MaxReplyMoves))
  `QD_ASSERT_IF(OutcomeHasRoom, finished_i, u_outcomes.ready_o)
`endif
`endif

endmodule
