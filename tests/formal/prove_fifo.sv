// The FIFO gives each committed word once, in order and on time, and no discarded word.
module prove_fifo (
    input logic       clk_i,
    input logic       reset_i,
    input logic       valid_i,
    input logic [1:0] data_i,
    input logic       commit_i,
    input logic       discard_i,
    input logic       ready_i
);

  localparam int AddressBits = 2;

  logic rst_ni, ready_o, valid_o, owed_q;
  logic [1:0] data_o;
  logic [3:0] held, committed;

  any_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_no(rst_ni)
  );
  qd_fifo #(
      .Width(2),
      .AddressBits(AddressBits)
  ) u_fifo (
      .*
  );
  plain_queue #(
      .Depth(2 ** AddressBits + 1)
  ) u_queue (
      .clk_i,
      .rst_ni,
      .put_i(valid_i && ready_o),
      .put_data_i(data_i),
      .commit_i,
      .discard_i,
      .valid_i(valid_o),
      .ready_i,
      .data_i(data_o),
      .held_o(held),
      .committed_o(committed)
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

  always_ff @(posedge clk_i) owed_q <= rst_ni && committed > 4'(valid_o && ready_i);

  always_comb begin
    if (rst_ni) begin
      if (owed_q) assert (valid_o);
      if (held < 2 ** AddressBits) assert (ready_o);
      cover (discard_i && held > committed + 1 && valid_o);
    end
  end

endmodule
