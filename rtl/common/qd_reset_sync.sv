// A reset synchroniser. It catches a request that comes while the clock is stopped, and holds the
// synchronous reset for a few clocks after the clock starts.
module qd_reset_sync (
    input  logic clk_i,
    input  logic run_i,
    output logic rst_no
);

  logic [3:0] running_q;

  always_ff @(posedge clk_i or negedge run_i) begin
    if (!run_i) running_q <= '0;
    else running_q <= {running_q[2:0], 1'b1};
  end

  // Two more flip-flops, because the start of reset is asynchronous too.
  logic settling_q;
  always_ff @(posedge clk_i) {rst_no, settling_q} <= {settling_q, running_q[3]};

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(4)
  `QD_ASSERT(ReleasedInOrder, running_q inside {4'b0000, 4'b0001, 4'b0011, 4'b0111, 4'b1111})
`endif

endmodule
