// Each context's triangular table of principal variations. A pass copies one move up from the
// child's line. The root's line has a memory of its own, which the replier reads.
module qd_lines
  import qd_chess_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_pass_pkg::*;
(
    input logic  clk_i,
    input pass_t rank_i,
    input pass_t target_i,
    input pass_t probe_i,

    // move_o follows a clock later.
    input  context_t       reporter_i,
    input  logic     [3:0] index_i,
    output move_t          move_o
);

  // The lines of the later plies are short, and fill what the earlier ones leave of their rows.
  function automatic logic [6:0] cell_of(logic [3:0] line, logic [3:0] ply);
    return line[3] ? {~line[2:0], 4'd14 - ply} : {line[2:0], ply};
  endfunction

  move_t copied, move_q;
  logic [3:0] ply_at_rank, ply_at_probe;
  logic copies;

  assign ply_at_rank = rank_i.ply[3:0] + rank_i.thread.count[3:0];
  assign ply_at_probe = probe_i.ply[3:0] + probe_i.thread.count[3:0];
  assign copies = probe_i.thread.job_task == TaskLine;

  always_ff @(posedge clk_i) begin
    move_q <= target_i.thread.count[3:0] == 0 ? target_i.node.attempt.move : copied;
  end

  qd_ram #(
      .Width($bits(move_t)),
      .AddressBits($bits(context_t) + 7)
  ) u_inner_lines (
      .clk_i,
      .write_i(copies),
      .write_address_i({probe_i.index, cell_of(probe_i.ply[3:0], ply_at_probe)}),
      .write_data_i(move_q),
      .read_i(1'b1),
      .read_address_i({rank_i.index, cell_of(rank_i.ply[3:0] + 1'b1, ply_at_rank)}),
      .read_data_o(copied)
  );

  qd_ram #(
      .Width($bits(move_t)),
      .AddressBits($bits(context_t) + 4)
  ) u_root_lines (
      .clk_i,
      .write_i(copies && probe_i.ply == 0),
      .write_address_i({probe_i.index, ply_at_probe}),
      .write_data_i(move_q),
      .read_i(1'b1),
      .read_address_i({reporter_i, index_i}),
      .read_data_o(move_o)
  );

endmodule
