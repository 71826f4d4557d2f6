// Resets at the start, and again whenever the solver likes.
module any_reset (
    input  logic clk_i,
    input  logic again_i,
    output logic rst_no
);

  logic started_q = 1'b0;

  always_ff @(posedge clk_i) started_q <= 1'b1;
  assign rst_no = started_q && !again_i;

endmodule
