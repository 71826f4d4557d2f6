// A reference FIFO: a shift register, with the oldest word at the bottom. It asserts that words
// come out in order, each once, and that the FIFO never holds more than `Depth`.
module plain_queue #(
    parameter int Width = 2,
    parameter int Depth = 2
) (
    input logic clk_i,
    input logic rst_ni,

    // As qd_fifo's.
    input logic             put_i,
    input logic [Width-1:0] put_data_i,
    input logic             commit_i,
    input logic             discard_i,

    input logic             valid_i,
    input logic             ready_i,
    input logic [Width-1:0] data_i,

    output logic [3:0] held_o,
    output logic [3:0] committed_o
);

  logic [Depth:0][Width-1:0] words_q, words;
  logic [3:0] held, committed;
  logic take;

  assign take = valid_i && ready_i;

  always_comb begin
    words = words_q;
    words[held_o] = put_data_i;
    held = discard_i ? committed_o : held_o + 4'(put_i);
    committed = commit_i ? held : committed_o;
  end

  always_ff @(posedge clk_i) begin
    words_q <= take ? words >> Width : words;
    held_o <= held - 4'(take);
    committed_o <= committed - 4'(take);
    if (!rst_ni) {held_o, committed_o} <= '0;
  end

  always_comb begin
    if (rst_ni) begin
      assert (held_o <= Depth);
      if (valid_i) assert (committed_o != 0 && data_i == words_q[0]);
      cover (held_o == Depth && take && words_q[0] != words_q[1]);
    end
  end

endmodule
