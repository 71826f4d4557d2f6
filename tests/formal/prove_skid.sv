// The skid buffer gives each word once and in order, and never stalls a stream that flows.
module prove_skid (
    input logic       clk_i,
    input logic       reset_i,
    input logic       valid_i,
    input logic [1:0] data_i,
    input logic       ready_i
);

  logic rst_ni, ready_o, valid_o;
  logic [1:0] data_o;
  logic [3:0] held;

  any_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_no(rst_ni)
  );
  qd_skid_buffer #(.Width(2)) u_skid (.*);
  plain_queue u_queue (
      .clk_i,
      .rst_ni,
      .put_i(valid_i && ready_o),
      .put_data_i(data_i),
      .commit_i(1'b1),
      .discard_i(1'b0),
      .valid_i(valid_o),
      .ready_i,
      .data_i(data_o),
      .held_o(held),
      .committed_o()
  );
  stream_rules #(
      .Width(2)
  ) u_out (
      .clk_i,
      .rst_ni,
      .valid_i(valid_o),
      .ready_i,
      .data_i(data_o)
  );

  always_comb if (rst_ni) assert (valid_o == (held != 0) && ready_o == (held < 2));

endmodule
