// The valid/ready rule: valid and data hold until ready. It is asserted of a stream that the design
// drives, and assumed of one that is `Given` to it.
module stream_rules #(
    parameter int Width = 1,
    parameter bit Given = 0
) (
    input logic             clk_i,
    input logic             rst_ni,
    input logic             valid_i,
    input logic             ready_i,
    input logic [Width-1:0] data_i
);

  logic waiting_q = 1'b0;
  logic [Width-1:0] data_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= rst_ni && valid_i && !ready_i;
    data_q <= data_i;
  end

  always_comb begin
    if (waiting_q && rst_ni) begin
      if (Given) begin
        assume (valid_i && data_i == data_q);
      end else begin
        assert (valid_i && data_i == data_q);
      end
      cover (ready_i);
    end
  end

endmodule
