// The marks by which contexts defer moves (simplified ABDADA). A mark names the search of a
// position, from a parent of some depth, in a job of some age.
module qd_busy_marks
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input pass_t    reach_i,
    input key_t     key_i,      // the child's
    input pass_t    operand_i,
    input pass_t    bid_i,
    input closing_t closing_i,

    output logic busy_o  // the admit stage
);

  typedef logic [9:0] cell_t;
  typedef logic [17:0] mark_t;

  function automatic cell_t cell_of(key_t key, depth_t depth);
    return key.high[9:0] ^ cell_t'(depth);
  endfunction

  function automatic mark_t mark_of(key_t key, depth_t depth, logic [3:0] age);
    return {1'b1, key.low[11:0] ^ 12'(age), depth};
  endfunction

  mark_t stored, found_q, written_q;
  mark_t [1:0] wanted_q;
  cell_t swept_q, cell_q;
  logic sweeps_q, writes_q;

  qd_forwarding_ram #(
      .Width($bits(mark_t)),
      .AddressBits($bits(cell_t))
  ) u_marks (
      .clk_i,
      .write_i(writes_q),
      .write_address_i(cell_q),
      .write_data_i(written_q),
      .read_address_i(cell_of(key_i, reach_i.work.window.depth)),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    wanted_q <= {wanted_q[0], mark_of(key_i, reach_i.work.window.depth, reach_i.job.age)};
    found_q <= stored;
    busy_o <= found_q == wanted_q[1];

    {sweeps_q, swept_q} <= {operand_i.work.sweeps, operand_i.index, operand_i.thread.count[5:0]};
    writes_q <= sweeps_q || closing_i.sets_mark || closing_i.clears_mark;
    if (closing_i.sets_mark) begin
      cell_q <= cell_of(bid_i.node.key, bid_i.node.parent.marked_depth);
      written_q <= mark_of(bid_i.node.key, bid_i.node.parent.marked_depth, bid_i.job.age);
    end else begin
      cell_q <= sweeps_q ? swept_q : cell_of(closing_i.record.key, closing_i.marked_depth);
      written_q <= '0;
    end
  end

endmodule
