// From a sender of any words, with any pauses, the deframer gives every word of a frame but the
// last, once and in order, and then ends the frame once. A frame that ends in mid-word is never
// reported intact.
module prove_deframer
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
(
    input logic  clk_i,
    input logic  reset_i,
    input logic  valid_i,
    input logic  flag_i,   // end the frame here, even in mid-word
    input word_t fresh_i   // the word to send after this one
);

  logic rst_ni, word_valid_o, end_o, intact_o;
  word_t word_o;
  byte_t byte_i, data;

  any_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_no(rst_ni)
  );
  qd_deframer u_deframer (.*);

  word_t sending_q, previous_q, owed_word_q;
  logic [1:0] index_q;
  logic escape_sent_q, has_byte_q, has_word_q, owes_word_q, owes_end_q, broken_q, escapes;

  assign data = sending_q[8*index_q+:8];
  assign escapes = !escape_sent_q && data inside {byte_t'(FrameFlag), byte_t'(FrameEscape)};
  assign byte_i = flag_i ? byte_t'(FrameFlag) : escapes ? byte_t'(FrameEscape)
      : escape_sent_q ? data ^ byte_t'(FrameEscapeBit) : data;

  always_ff @(posedge clk_i) begin
    {owes_word_q, owes_end_q} <= '0;
    if (!rst_ni || (valid_i && flag_i)) begin
      owes_end_q <= rst_ni && has_byte_q;
      broken_q <= index_q != 0 || escape_sent_q;
      {index_q, escape_sent_q, has_byte_q, has_word_q} <= '0;
      sending_q <= fresh_i;
    end else if (valid_i) begin
      {has_byte_q, escape_sent_q} <= {1'b1, escapes};
      if (!escapes) index_q <= index_q + 1'b1;
      if (!escapes && index_q == 3) begin
        {sending_q, previous_q, owed_word_q} <= {fresh_i, sending_q, previous_q};
        {has_word_q, owes_word_q} <= {1'b1, has_word_q};
      end
    end
  end

  always_comb begin
    if (rst_ni) begin
      assert (word_valid_o == owes_word_q);
      if (word_valid_o) assert (word_o == owed_word_q);
      assert (end_o == owes_end_q);
      if (end_o && broken_q) assert (!intact_o);
      cover (word_valid_o && word_o[15:0] == {byte_t'(FrameFlag), byte_t'(FrameEscape)});
      cover (end_o && intact_o);
      cover (end_o && broken_q);
    end
  end

endmodule
