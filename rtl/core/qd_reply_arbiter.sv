// A round-robin arbiter for reply streams. A source keeps the grant until its reply ends.
module qd_reply_arbiter
  import qd_lane_pkg::*;
#(
    parameter int Sources = 2
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  [Sources-1:0] valid_i,
    output logic  [Sources-1:0] ready_o,
    input  beat_t [Sources-1:0] beats_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o
);

  logic [Sources-1:0] grant_q;  // one-hot
  logic locked_q, locked;

  assign valid_o = (valid_i & grant_q) != '0;
  assign ready_o = ready_i ? grant_q : '0;

  always_comb begin
    beat_o = '0;
    for (int s = 0; s < Sources; s++) if (grant_q[s]) beat_o |= beats_i[s];
  end

  assign locked = valid_o ? !(ready_i && beat_o.last) : locked_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      grant_q <= 1;
      locked_q <= 1'b0;
    end else begin
      locked_q <= locked;
      if (!locked && (valid_i & ~grant_q) != '0) begin
        grant_q <= {grant_q[Sources-2:0], grant_q[Sources-1]};
      end
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(OneGrant, $onehot(grant_q))
  `QD_ASSERT_STABLE(GrantHeldUntilLast, locked, grant_q)
`endif

endmodule
