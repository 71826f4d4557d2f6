// A skid buffer: a valid/ready register slice with full throughput. Every output, ready included,
// comes from a flip-flop.
module qd_skid_buffer #(
    parameter int Width = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic [Width-1:0] data_i,

    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);

  logic [Width-1:0] spare_q;
  logic advance;

  assign advance = !valid_o || ready_i;

  always_ff @(posedge clk_i) begin
    if (ready_o) spare_q <= data_i;
    if (advance) data_o <= ready_o ? data_i : spare_q;
    if (!rst_ni) begin
      valid_o <= 1'b0;
      ready_o <= 1'b1;
    end else begin
      if (advance) valid_o <= valid_i || !ready_o;
      ready_o <= advance || (ready_o && !valid_i);
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(FullOnlyWhenValid, !ready_o, valid_o)
  `QD_ASSERT_STREAM(OutputHeld, valid_o, ready_i, data_o)
`endif

endmodule
