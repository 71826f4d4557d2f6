// The bid, rank and target stages of the search: ends a context whose job is over, takes the last
// child's score, and chooses what the pass does. The picker has begun meanwhile, in case it picks.
module qd_receive
  import qd_wire_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  pass_t bid_i,
    output pass_t rank_o,
    output pass_t target_o,
    output pass_t probe_o,

    input  logic replied_i,  // the replier takes the pass in the rank stage
    output logic replays_o   // the pass in the target stage makes its attempt's move again
);

  // ---- Bid ----

  logic [Contexts-1:0] ended_q;  // by team
  pass_t bid;
  task_e due;
  logic dies, aborts;

  assign due = bid_i.thread.job_task;
  assign dies = !rst_ni || (due != TaskReply && ended_q[bid_i.job.team]);
  // A sweep that has begun is finished, so that no job finds a slice half empty.
  assign aborts = bid_i.thread.aborted && !(due inside {TaskIdle, TaskPrepare, TaskEnd, TaskReply});

  always_comb begin
    bid = bid_i;
    if (dies) bid.thread.job_task = TaskIdle;
    else if (aborts) {bid.thread.job_task, bid.thread.status} = {TaskEnd, StatusAborted};

    bid.work.score = -bid_i.thread.returned;
    bid.work.singular_beta = score_t'(bid_i.node.table_score) -
        singular_margin(bid_i.node.goal.depth);
    bid.work.singular_alpha = bid.work.singular_beta - 16'sd1;

    if (bid_i.thread.returned_killer != '0 &&
        bid_i.thread.returned_killer != bid_i.node.child_killers[0]) begin
      bid.node.child_killers = {bid_i.node.child_killers[0], bid_i.thread.returned_killer};
    end
    bid.thread.returned_killer = '0;
    bid.thread.note = NoNote;
  end

  always_ff @(posedge clk_i) begin
    if (bid.thread.job_task == TaskEnd) ended_q[bid_i.job.team] <= 1'b1;
    if (replied_i) ended_q[rank_o.job.team] <= 1'b0;
    if (!rst_ni) ended_q <= '0;
  end

  // ---- Rank ----

  pass_t rank;
  score_t alpha;

  assign alpha = rank_o.node.phase == InSingular ? rank_o.work.singular_alpha
                                                 : rank_o.node.goal.alpha;

  always_comb begin
    rank = rank_o;
    if (replied_i) rank.thread.job_task = TaskIdle;
    rank.work.standing.above_best = rank_o.work.score > rank_o.node.best;
    rank.work.standing.above_alpha = rank_o.work.score > alpha;
    rank.work.standing.cuts_off = rank_o.node.phase == InSingular ?
        rank.work.standing.above_alpha : rank_o.work.score >= rank_o.node.goal.beta;
  end

  // ---- Target ----

  pass_t target;
  task_e job_task;
  standing_t standing;
  logic null_phase, widens, takes, raises, extends_line, chooses, exhausted, done, has_come;
  logic [3:0] line_length;

  assign job_task = target_o.thread.job_task;
  assign standing = target_o.work.standing;
  assign null_phase = target_o.node.phase == InNullMove;
  assign widens = job_task == TaskWiden || (job_task == TaskReceive && !null_phase &&
      target_o.node.attempt.search != LastSearch && standing.above_alpha);
  assign takes = job_task == TaskReceive && !widens;
  assign raises = takes && !null_phase && standing.above_alpha;
  assign extends_line = raises && !standing.cuts_off && int'(target_o.ply) < MaxLineMoves;
  assign line_length = extends_line ? target_o.thread.returned_length + 1'b1 : '0;
  assign chooses = job_task == TaskPick || (takes && !extends_line);
  assign exhausted = is_exhausted(
      target_o.node.order,
      target_o.node.next_deferred == target_o.node.end_of_deferred,
      target_o.ply == 0 && target_o.job.root_moves != 0,
      target_o.thread.next_root_move == target_o.job.root_moves && !target_o.node.hash_due
  );
  assign done = exhausted || (takes ? standing.cuts_off : target_o.node.cut_off);
  assign has_come = job_task == TaskAwait && target_o.thread.count == 0;
  assign replays_o = widens || job_task == TaskFinishMove || (has_come && !null_phase);

  always_comb begin
    target = target_o;
    if (takes) target.node = with_score(target_o.node, target_o.work.score, standing, line_length);
    if (raises && target_o.ply == 0) target.thread.note = NoteMove;
    if (widens) target.thread.repeats = 1'b1;
    target.work.extends_line = extends_line;
    target.work.widens = widens;
    target.work.picks = chooses && !done;
    target.work.closes = chooses && done;
    target.work.replays = replays_o;
    target.work.nulls = job_task == TaskNullMove || (has_come && null_phase);
  end

  always_ff @(posedge clk_i) {rank_o, target_o, probe_o} <= {bid, rank, target};

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(RepliesOnlyWhenDue, replied_i, rank_o.thread.job_task == TaskReply)
  `QD_ASSERT_IF(ScoreIsFinite, takes,
                target_o.work.score > -Infinity && target_o.work.score < Infinity)
  `QD_ASSERT(OneAction, $onehot0({probe_o.work.picks, probe_o.work.closes, probe_o.work.replays,
                                  probe_o.work.nulls, probe_o.work.extends_line}))
`endif

endmodule
