// Whether a pass descends, stays or returns. The stacks' addresses cannot wait for that to follow
// from the child's score, so the prune stage works it out for each way that the score may fall, and
// the decide stage only chooses.
module qd_fate
  import qd_wire_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input pass_t  prune_i,
    input score_t settled_score_i, // the child's, if it needs no evaluation

    // The decide stage.
    input  verdict_t verdict_i,
    input  logic     fetch_taken_i,  // the SDRAM has time for the child
    output fate_t    fate_o
);

  node_t node;
  work_t work;
  logic at_root, null_phase, exhausted, low_lesson, cut_lesson, storable, flips;
  logic best_within_bound, leaf_within_bound;
  logic [9:0] below;

  assign {node, work} = {prune_i.node, prune_i.work};
  assign at_root = prune_i.ply == 0;
  assign null_phase = node.phase == InNullMove;
  assign flips = prune_i.thread.job_task inside {TaskLoad, TaskOpenRoot, TaskFlip};
  assign exhausted = is_exhausted(
      node.order,
      node.next_deferred == node.end_of_deferred,
      at_root && prune_i.job.root_moves != 0,
      prune_i.thread.next_root_move == prune_i.job.root_moves && !node.hash_due
  );

  // A node that has something to learn closes in a pass of its own.
  assign low_lesson = node.goal.depth != 0 && (at_root || node.singular ||
      (node.goal.node_type == CutNode && prune_i.job.uses.history && !node.parent.noisy));
  assign cut_lesson =
      node.goal.depth != 0 && !null_phase && (at_root || node.singular || !node.attempt.noisy);

  // A root with a list of moves has no score that another job could use.
  assign below = prune_i.thread.nodes[9:0] - node.nodes_before;
  assign storable = !prune_i.job.proves &&
      (at_root ? prune_i.job.root_moves == 0 : below >= 10'(LeastStoredNodes));

  assign best_within_bound = node.best <= node.parent.bound;
  assign leaf_within_bound = wide_t'(settled_score_i) + wide_t'(node.parent.bound) >= 0;

  // If the child is a leaf, or there is none.
  function automatic fate_t without_descent(logic above_alpha, logic cuts_off);
    fate_t fate;
    logic may_close, closes;
    fate = '0;
    fate.stops = work.enters && prune_i.thread.at_limit;
    fate.widens = work.enters && above_alpha && node.attempt.search != LastSearch;
    fate.takes = work.enters && !fate.widens;
    fate.cuts_off = fate.takes ? cuts_off : node.cut_off;
    fate.raises = fate.takes && above_alpha && !null_phase;
    fate.extends_line = fate.raises && !fate.cuts_off && int'(prune_i.ply) < MaxLineMoves;
    may_close = work.enters ? fate.takes && !fate.extends_line && !fate.stops
                            : (work.picks || work.replays) && !work.first_half;
    closes = work.closes || (may_close && (fate.cuts_off ? !cut_lesson : exhausted && !low_lesson));
    // No check has saved a proof's defender, so its other moves follow.
    fate.defends = closes && node.filter == ChecksOnly && !node.goal.depth[0] && !fate.cuts_off;
    fate.ends = closes && !fate.defends;
    fate.has_result =
        fate.ends && node.phase == InMoves && node.goal.depth != 0 && node.moves_tried != 0;
    fate.stores = fate.has_result && storable;
    fate.leaves = fate.ends && !at_root;
    fate.leaves_two = fate.leaves && node.parent.closes_too && (prune_i.job.proves ?
        best_within_bound && (!fate.takes || leaf_within_bound) :
        !fate.cuts_off || node.parent.exhausted);
    fate.ply =
        fate.leaves_two ? prune_i.ply - 5'd2 : fate.leaves ? prune_i.ply - 1'b1 : prune_i.ply;
    fate.frame_ply = flips ? prune_i.ply + 1'b1 : fate.ply;
    return fate;
  endfunction

  fate_t low_q, inside_q, high_q, descent_q, fetch_q;
  logic enters_q;

  always_ff @(posedge clk_i) begin
    low_q <= without_descent(1'b0, 1'b0);
    inside_q <= without_descent(1'b1, 1'b0);
    high_q <= without_descent(1'b1, 1'b1);
    descent_q <= '{
        descends: 1'b1,
        stops: prune_i.thread.at_limit,
        ply: prune_i.ply + 1'b1,
        frame_ply: prune_i.ply + 1'b1,
        default: '0
    };
    fetch_q <= '{fetches: 1'b1, ply: prune_i.ply, frame_ply: prune_i.ply, default: '0};
    enters_q <= work.enters;
  end

  always_comb begin
    if (verdict_i.wants_fetch && fetch_taken_i) fate_o = fetch_q;
    else if (enters_q && !verdict_i.leaf) fate_o = descent_q;
    else if (verdict_i.cuts_off) fate_o = high_q;
    else fate_o = verdict_i.above_alpha ? inside_q : low_q;
  end

endmodule
