// Turns the hard block's beats into words, and passes a packet on only once all of it is known to be
// good: a bad ECRC shows only in the last beat.
module qd_tlp_inbox
  import qd_wire_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [63:0] data_i,
    input  logic        both_i,      // the upper word counts too
    input  logic        last_i,
    input  logic        spoilt_i,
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
  // A header, the block's largest payload and a digest. Far more could never leave the queue.
  localparam int LongestWords = 4 + 256 + 1;

  logic beat_valid, both, last, spoilt, poisoned, in_bar, has_room;
  logic upper_q, bad_q, moves, beat_ends, packet_ends, bad;
  logic [AddressBits-1:0] words_q;
  word_t [1:0] beat;

  qd_skid #(
      .Width(64 + 5)
  ) u_beats (
      .clk_i,
      .rst_ni,
      .valid_i,
      .ready_o,
      .data_i ({data_i, both_i, last_i, spoilt_i, poisoned_i, in_bar_i}),
      .valid_o(beat_valid),
      .ready_i(has_room && beat_ends),
      .data_o ({beat, both, last, spoilt, poisoned, in_bar})
  );

  assign moves = beat_valid && has_room;
  assign beat_ends = upper_q || !both;
  assign packet_ends = moves && beat_ends && last;
  assign bad = bad_q || spoilt || words_q == AddressBits'(LongestWords);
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
    if (moves) {upper_q, bad_q, words_q} <= {!beat_ends, bad, words_q + 1'b1};
    if (packet_ends || !rst_ni) {upper_q, bad_q, words_q} <= '0;
  end

endmodule
