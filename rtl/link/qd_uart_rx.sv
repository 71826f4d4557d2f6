// An 8N1 receiver. It times bits by a phase accumulator, so the clock need not be a multiple of the
// rate; five clocks a bit are enough.
module qd_uart_rx
  import qd_link_pkg::*;
#(
    parameter phase_t Step = 1
) (
    input logic clk_i,
    input logic rst_ni,
    input logic line_i,  // already synchronised

    // For one clock. A byte with no stop bit is dropped.
    output logic  valid_o,
    output byte_t byte_o
);

  localparam phase_t HalfBit = phase_t'(1) << (PhaseBits - 1);

  phase_t phase_q, phase_d;
  logic was_high_q, busy_q, sample;
  logic [3:0] bits_q;

  assign {sample, phase_d} = {1'b0, phase_q} + {1'b0, Step};

  always_ff @(posedge clk_i) begin
    was_high_q <= line_i;
    valid_o <= 1'b0;
    if (!busy_q) begin
      // The extra step makes up for seeing the edge late and the overflow late, half a clock each.
      phase_q <= HalfBit + Step;
      bits_q <= '0;
      busy_q <= was_high_q && !line_i;
    end else begin
      phase_q <= phase_d;
      if (sample) begin
        bits_q <= bits_q + 1'b1;
        if (bits_q == 9) valid_o <= line_i;
        else byte_o <= {line_i, byte_o[7:1]};
        // Idle from the middle of the stop bit, or at once if the start bit was a glitch.
        if (bits_q == 9 || (bits_q == 0 && line_i)) busy_q <= 1'b0;
      end
    end
    if (!rst_ni) {busy_q, valid_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(BitsInRange, busy_q, bits_q <= 9)
  `QD_ASSERT_IF(IdleAfterByte, valid_o, !busy_q)
`endif

endmodule
