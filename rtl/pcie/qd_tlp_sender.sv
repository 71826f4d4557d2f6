// Builds one TLP at a time, and offers it only when it is complete, since the hard block allows no
// gap inside one. Completions have priority over writes.
module qd_tlp_sender
  import qd_wire_pkg::*;
  import qd_tlp_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // A descriptor is latched when its TLP starts, and `sent` pulses once the TLP is committed. A
    // write is cancelled if write_allowed_i falls before then.
    input  logic            completion_valid_i,
    input  tlp_descriptor_t completion_i,
    output logic            completion_sent_o,
    input  logic            write_valid_i,
    input  logic            write_allowed_i,
    input  tlp_descriptor_t write_i,
    output logic            write_sent_o,
    output payload_t        sent_words_o,

    // The read port of BAR0. Latency: one clock.
    output bar_address_t address_o,
    input  word_t        word_i,

    output logic        valid_o,
    input  logic        ready_i,
    output logic [63:0] data_o,
    output logic        both_o,
    output logic        last_o
);

  typedef enum logic [1:0] {
    Idle,
    Fetching,
    Sending
  } state_e;

  state_e state_q;
  tlp_descriptor_t descriptor_q;
  payload_t index_q, header_words;
  logic is_write_q, cancelled_q, fetches_last;
  /* verilator lint_off UNUSEDSIGNAL */
  tlp_head_t head;
  /* verilator lint_on UNUSEDSIGNAL */

  assign head = descriptor_q.header[0];
  assign header_words = head.long_address ? 4 : 3;
  assign fetches_last = index_q + 1'b1 == header_words + descriptor_q.words;
  assign address_o = descriptor_q.source + bar_address_t'(index_q) - bar_address_t'(header_words);
  assign sent_words_o = descriptor_q.words;

  // ---- A clock later, each word joins a beat ----

  logic fetched_q, in_header_q, upper_q, last_q, ends, cancels;
  word_t header_q, lower_q, word;

  assign word = in_header_q ? header_q : swap_bytes(word_i);
  assign ends = fetched_q && last_q;
  assign cancels = is_write_q && (cancelled_q || !write_allowed_i);
  assign completion_sent_o = ends && !is_write_q;
  assign write_sent_o = ends && is_write_q && !cancels;

  qd_fifo #(
      .Width(64 + 2),
      .AddressBits(BlockBits)
  ) u_beats (
      .clk_i,
      .rst_ni,
      .valid_i(fetched_q && (upper_q || last_q)),
      /* verilator lint_off PINCONNECTEMPTY */  // a packet always fits
      .ready_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .data_i({word, upper_q ? lower_q : word, upper_q, last_q}),
      .commit_i(ends),
      .discard_i(ends && cancels),
      .valid_o,
      .ready_i,
      .data_o({data_o, both_o, last_o})
  );

  always_ff @(posedge clk_i) begin
    fetched_q <= state_q == Fetching;
    in_header_q <= index_q < header_words;
    header_q <= descriptor_q.header[index_q[1:0]];
    {upper_q, last_q} <= {index_q[0], fetches_last};
    lower_q <= word;
    cancelled_q <= cancels;
    index_q <= index_q + 1'b1;

    unique case (state_q)
      Idle: begin
        descriptor_q <= completion_valid_i ? completion_i : write_i;
        is_write_q <= !completion_valid_i;
        {index_q, cancelled_q} <= '0;
        if (completion_valid_i || (write_valid_i && write_allowed_i)) state_q <= Fetching;
      end
      Fetching: if (fetches_last) state_q <= Sending;
      default: if ((ends && cancels) || (valid_o && ready_i && last_o)) state_q <= Idle;
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      fetched_q <= 1'b0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(StateLegal, state_q <= Sending)
`ifndef FORMAL
  `QD_ASSERT_IF(TlpFits, fetched_q, u_beats.ready_o)
  `QD_ASSERT_IF(OfferedOnlyWhenComplete, valid_o, state_q == Sending)
  `QD_ASSERT_NEXT(NoGapInTlp, valid_o && !last_o, valid_o)
`endif
`endif

endmodule
