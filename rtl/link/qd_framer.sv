// Adds HDLC-style framing: turns a frame's words into bytes, with the CRC, byte stuffing and flags.
module qd_framer
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // Words are taken at least four clocks apart.
    input  logic  valid_i,
    output logic  ready_o,
    input  word_t word_i,
    input  logic  last_i,

    output logic  valid_o,
    input  logic  ready_i,
    output byte_t byte_o
);

  typedef enum logic [2:0] {
    Idle,
    Opening,
    Fetching,
    Body,
    Check,
    Closing
  } state_e;

  state_e state_q;
  word_t word_q, crc_q;
  logic [1:0] count_q;
  logic last_q, escaped_q, advance, is_data, escapes;
  byte_t data;

  assign advance = !valid_o || ready_i;
  assign ready_o = state_q == Fetching;
  assign is_data = state_q == Body || state_q == Check;
  assign data = state_q == Body ? word_q[7:0] : ~crc_q[7:0];
  assign escapes = !escaped_q && (data == byte_t'(FrameFlag) || data == byte_t'(FrameEscape));

  always_ff @(posedge clk_i) begin
    if (advance) begin
      valid_o <= state_q != Idle && state_q != Fetching;
      if (!is_data) byte_o <= byte_t'(FrameFlag);
      else if (escapes) byte_o <= byte_t'(FrameEscape);
      else byte_o <= escaped_q ? data ^ byte_t'(FrameEscapeBit) : data;
      escaped_q <= is_data && escapes;
    end

    unique case (state_q)
      Idle: begin
        crc_q <= CrcStart;
        count_q <= '0;
        if (valid_i) state_q <= Opening;
      end
      Opening: if (advance) state_q <= Fetching;
      Fetching: begin
        {word_q, last_q} <= {word_i, last_i};
        if (valid_i) state_q <= Body;
      end
      Body, Check: begin
        if (advance && !escapes) begin
          count_q <= count_q + 1'b1;
          word_q <= word_q >> 8;
          crc_q <= state_q == Body ? crc_after(crc_q, word_q[7:0]) : crc_q >> 8;
          if (count_q == 3) state_q <= state_q == Check ? Closing : last_q ? Check : Fetching;
        end
      end
      default: if (advance) state_q <= Idle;
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      valid_o <= 1'b0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(StateLegal, state_q <= Closing)
  `QD_ASSERT_IF(WholeWords, state_q inside {Opening, Fetching, Closing}, count_q == 0)
  `QD_ASSERT_IF(EscapeIsSent, valid_o && escaped_q, byte_o == byte_t'(FrameEscape))
  `QD_ASSERT_STREAM(OutputHeld, valid_o, ready_i, byte_o)
`endif

endmodule
