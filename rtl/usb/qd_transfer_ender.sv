// Marks the end of a USB bulk transfer, which flushes a short packet. A transfer ends with a frame,
// but at least GapClocks after the last one ended; until then, frames are coalesced.
module qd_transfer_ender
  import qd_wire_pkg::*;
  import qd_link_pkg::*;
#(
    parameter int GapClocks = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  byte_t byte_i,

    output logic  valid_o,
    input  logic  ready_i,
    output byte_t byte_o,
    output logic  last_o
);

  // last_o must go with a byte, so a closing flag is held until it is known whether it is the last.
  logic in_frame_q, holding_q, is_flag, closes;
  logic [$clog2(GapClocks+1)-1:0] gap_q;

  assign is_flag = byte_i == byte_t'(FrameFlag);
  assign closes = in_frame_q && is_flag;
  assign last_o = holding_q && gap_q == 0;
  assign valid_o = last_o || (valid_i && !closes);
  assign byte_o = holding_q ? byte_t'(FrameFlag) : byte_i;
  assign ready_o = !holding_q && ready_i;

  always_ff @(posedge clk_i) begin
    if (gap_q != 0) gap_q <= gap_q - 1'b1;
    if (last_o && ready_i) gap_q <= $bits(gap_q)'(GapClocks);
    if (valid_o && ready_i) holding_q <= 1'b0;
    if (valid_i && ready_o) {in_frame_q, holding_q} <= {!is_flag, closes};
    if (!rst_ni) {in_frame_q, holding_q, gap_q} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(GapInRange, int'(gap_q) <= GapClocks)
  `QD_ASSERT_IF(HoldsOnlyClosingFlag, holding_q, !in_frame_q)
`endif

endmodule
