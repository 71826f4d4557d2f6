// A store-and-forward receive buffer: turns the hard block's beats into words, and releases a TLP
// only once all of it has arrived, because a bad ECRC shows only in the last beat.
module qd_tlp_rx_buffer
  import qd_wire_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [63:0] data_i,
    input  logic        both_i,      // the upper word counts too
    input  logic        last_i,
    input  logic        bad_ecrc_i,
    input  logic        poisoned_i,
    input  logic        in_bar_i,

    output logic  valid_o,
    input  logic  ready_i,
    output word_t word_o,
    output logic  last_o,
    output logic  poisoned_o,
    output logic  in_bar_o,
    output logic  dropped_o    // for one clock
);

  localparam int AddressBits = 9;
  // A header, the hard block's largest payload and a digest. A longer TLP is dropped, since it
  // could fill the FIFO before it is committed, and deadlock.
  localparam int LongestWords = 4 + 256 + 1;

  logic beat_valid, both, last, bad_ecrc, poisoned, in_bar, has_room;
  logic upper_q, bad_q, transfers, beat_ends, packet_ends, bad;
  logic [AddressBits-1:0] words_q;
  word_t [1:0] beat;

  qd_skid_buffer #(
      .Width(64 + 5)
  ) u_beats (
      .clk_i,
      .rst_ni,
      .valid_i,
      .ready_o,
      .data_i({data_i, both_i, last_i, bad_ecrc_i, poisoned_i, in_bar_i}),
      .valid_o(beat_valid),
      .ready_i(has_room && beat_ends),
      .data_o({beat, both, last, bad_ecrc, poisoned, in_bar})
  );

  assign transfers = beat_valid && has_room;
  assign beat_ends = upper_q || !both;
  assign packet_ends = transfers && beat_ends && last;
  assign bad = bad_q || bad_ecrc || words_q == AddressBits'(LongestWords);
  assign dropped_o = packet_ends && bad;

  qd_fifo #(
      .Width($bits(word_t) + 3),
      .AddressBits(AddressBits)
  ) u_words (
      .clk_i,
      .rst_ni,
      .valid_i(beat_valid && !bad),
      .ready_o(has_room),
      .data_i({beat[upper_q], beat_ends && last, poisoned, in_bar}),
      .commit_i(packet_ends),
      .discard_i(dropped_o),
      .valid_o,
      .ready_i,
      .data_o({word_o, last_o, poisoned_o, in_bar_o})
  );

  always_ff @(posedge clk_i) begin
    if (transfers) {upper_q, bad_q, words_q} <= {!beat_ends, bad, words_q + 1'b1};
    if (packet_ends || !rst_ni) {upper_q, bad_q, words_q} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(UpperWordExists, upper_q, beat_valid && both)
  `QD_ASSERT_IF(LengthInRange, !bad_q, words_q <= AddressBits'(LongestWords))
`endif

endmodule
