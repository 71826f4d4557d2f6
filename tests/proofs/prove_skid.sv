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

  any_reset u_reset (clk_i, reset_i, rst_ni);
  qd_skid #(.Width(2)) u_skid (.*);
  plain_queue u_queue (
      clk_i, rst_ni, valid_i && ready_o, data_i, 1'b1, 1'b0, valid_o, ready_i, data_o, held,
  );
  stream_rules #(2) u_out (clk_i, rst_ni, valid_o, ready_i, data_o);

  always_comb if (rst_ni) assert (valid_o == (held != 0) && ready_o == (held < 2));

endmodule
