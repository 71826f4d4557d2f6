// Removes HDLC-style framing: turns bytes into a frame's words, without its CRC, and then says
// whether the frame was intact. It takes a byte a clock, and has no backpressure.
module qd_deframer
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
(
    input logic  clk_i,
    input logic  rst_ni,
    input logic  valid_i,
    input byte_t byte_i,

    // Each for one clock, and never together. Two flags in a row are no frame.
    output logic  word_valid_o,
    output word_t word_o,
    output logic  end_o,
    output logic  intact_o       // with end_o
);

  logic escaped_q, started_q, holding_q;
  logic [1:0] count_q;
  logic [23:0] partial_q;
  word_t held_q, crc_q;
  byte_t data;

  assign data = escaped_q ? byte_i ^ byte_t'(FrameEscapeBit) : byte_i;

  always_ff @(posedge clk_i) begin
    {word_valid_o, end_o} <= '0;
    word_o <= held_q;
    intact_o <= crc_q == CrcResidue && count_q == 0 && !escaped_q;

    if (!rst_ni || (valid_i && byte_i == byte_t'(FrameFlag))) begin
      end_o <= rst_ni && started_q;
      {escaped_q, started_q, holding_q, count_q} <= '0;
      crc_q <= CrcStart;
    end else if (valid_i && byte_i == byte_t'(FrameEscape) && !escaped_q) begin
      {escaped_q, started_q} <= '1;
    end else if (valid_i) begin
      {escaped_q, started_q} <= 2'b01;
      crc_q <= crc_after(crc_q, data);
      count_q <= count_q + 1'b1;
      partial_q <= {data, partial_q[23:8]};
      // A word is held back until another follows it, since the last one is the CRC.
      if (count_q == 3) begin
        held_q <= {data, partial_q};
        holding_q <= 1'b1;
        word_valid_o <= holding_q;
      end
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(WordOrEnd, !(word_valid_o && end_o))
  `QD_ASSERT_IF(NoStateBetweenFrames, !started_q, !holding_q && !escaped_q && count_q == 0)
`endif

endmodule
