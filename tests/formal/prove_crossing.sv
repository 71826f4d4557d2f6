// Whatever its two clocks do, the asynchronous FIFO gives each word once and in order, and its
// pointers change one bit at a time. prove.py gives it one clock, and makes each side's an enable.
module prove_crossing (
    input logic       clk_i,
    input logic       write_tick_i,
    input logic       read_tick_i,
    input logic       valid_i,
    input logic [1:0] data_i,
    input logic       ready_i
);

  localparam int AddressBits = 2;

  logic rst_n, write_tick, read_tick, ready_o, valid_o;
  logic [1:0] data_o;
  logic [3:0] held;

  any_reset u_reset (
      .clk_i,
      .again_i(1'b0),
      .rst_no(rst_n)
  );
  assign write_tick = write_tick_i || !rst_n;
  assign read_tick = read_tick_i || !rst_n;

  ticked_async_fifo #(
      .Width(2),
      .AddressBits(AddressBits)
  ) u_crossing (
      .write_clk_i(write_tick),
      .write_rst_ni(rst_n),
      .read_clk_i(read_tick),
      .read_rst_ni(rst_n),
      .*
  );
  plain_queue #(
      .Depth(2 ** AddressBits + 1)
  ) u_queue (
      .clk_i,
      .rst_ni(rst_n),
      .put_i(write_tick && valid_i && ready_o),
      .put_data_i(data_i),
      .commit_i(1'b1),
      .discard_i(1'b0),
      .valid_i(valid_o),
      .ready_i(read_tick && ready_i),
      .data_i(data_o),
      .held_o(held),
      .committed_o()
  );
  stream_rules #(
      .Width(2)
  ) u_out (
      .clk_i,
      .rst_ni(rst_n),
      .valid_i(valid_o),
      .ready_i(read_tick && ready_i),
      .data_i(data_o)
  );

  logic [AddressBits:0] written_q, read_q;
  logic running_q = 1'b0;
  logic [2:0] ticks_owed_q;

  always_ff @(posedge clk_i) begin
    {written_q, read_q, running_q} <= {u_crossing.written_gray_q, u_crossing.read_gray_q, rst_n};
    ticks_owed_q <= !rst_n || held == 0 || valid_o ? '0 : ticks_owed_q + 3'(read_tick);
  end

  always_comb begin
    if (running_q) begin
      assert ($countones(written_q ^ u_crossing.written_gray_q) <= 1);
      assert ($countones(read_q ^ u_crossing.read_gray_q) <= 1);
      assert (ticks_owed_q <= 3);
    end
  end

endmodule
