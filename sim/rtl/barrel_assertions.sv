// What each of the search's modules promises those after it. These hold between modules, so they
// are bound into qd_barrel, where every stage can be seen.
module barrel_assertions
  import qd_wire_pkg::*;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input pass_t              passes_i   [Stages],
    input root_report_t       report_i,
    input logic               defers_i,
    input logic         [6:0] clock_i,
    input score_t             eval_i,
    input key_t               child_key_i,
    input verdict_t           verdict_i,
    input fate_t              fate_i,
    input closing_t           closing_i,
    input logic               shares_i,
    input record_t            shared_i
);

  pass_t bid, rank, lookup, admit, enter, prune, decide;
  /* verilator lint_on UNUSEDSIGNAL */

  assign {bid, rank, lookup} = {passes_i[AtBid], passes_i[AtRank], passes_i[AtLookup]};
  assign {admit, enter} = {passes_i[AtAdmit], passes_i[AtEnter]};
  assign {prune, decide} = {passes_i[AtPrune], passes_i[AtDecide]};

  function automatic logic is_within(score_t score, score_t most);
    return score >= -most && score <= most;
  endfunction

  `QD_ASSERTIONS_AFTER_RESET()

  // Every stage.
  for (genvar s = 1; s < Stages; s++) begin : g_stage
    logic [$bits({bid.index, bid.ply, bid.job.tag})-1:0] before_q;
    always_ff @(posedge clk_i)
      before_q <= {
        passes_i[s-1].index, passes_i[s-1].ply, passes_i[s-1].job.tag
      };
    `QD_ASSERT(KeepsItsPlace, before_q == {passes_i[s].index, passes_i[s].ply, passes_i[s].job.tag})
  end

  // qd_deepen_loader and qd_root.
  `QD_ASSERT_IF(OneKindOfJob, rank.thread.job_task != TaskIdle,
                $onehot({rank.job.shared, rank.job.isolated, rank.job.proves}))
  `QD_ASSERT_IF(ReportIsNoDeeperThanAsked,
                rank.thread.job_task == TaskReply && rank.thread.status == StatusOk,
                report_i.depth <= rank.job.last_depth)

  // qd_resolve and qd_order.
  `QD_ASSERT_IF(WindowIsOpen, lookup.work.picks, lookup.work.window.alpha < lookup.work.window.beta)
  `QD_ASSERT_IF(
      DeferredMovesFitTheList, lookup.work.picks,
      lookup.node.next_deferred <= lookup.node.end_of_deferred && int'(lookup.node.end_of_deferred) <= DeferredMoves)
  `QD_ASSERT_IF(MoveLeavesItsSquare, admit.work.moves && !admit.work.nulls,
                admit.node.attempt.move.from != admit.node.attempt.move.to)

  // qd_admit, qd_reduction and qd_busy_marks.
  `QD_ASSERT_IF(OnlySharedJobsDefer, defers_i, admit.job.shared)
  `QD_ASSERT_IF(ChildHasAPly, enter.work.enters, int'(enter.ply) < MaxSearchPly)
  `QD_ASSERT_IF(ChildWindowIsOpen, enter.work.enters, enter.work.goal.alpha < enter.work.goal.beta)
  `QD_ASSERT_IF(ReductionNeverDeepens, enter.work.enters,
                enter.work.goal.depth <= enter.node.attempt.depth)
  `QD_ASSERT_IF(NodeLimitHolds, enter.work.counted && enter.job.limited,
                enter.thread.nodes - 1'b1 <= enter.job.limit_less_one)

  // qd_draws, qd_keys and qd_static_eval.
  `QD_ASSERT_IF(HalfmoveClockSteps, admit.work.moves, 8'(clock_i) <= 8'(admit.node.clock) + 8'd1)
  `QD_ASSERT_IF(MoveChangesTheKey, decide.work.enters, child_key_i != decide.node.key)
  `QD_ASSERT_IF(EvaluationIsNoMate, prune.work.enters && !prune.job.proves,
                eval_i == -Infinity || is_within(eval_i, Certain - 16'sd1))

  // qd_enter and qd_fate.
  `QD_ASSERT_IF(OnlySharedJobsFetch, verdict_i.wants_fetch, decide.work.enters && decide.job.shared)
  `QD_ASSERT(OneFate, $onehot0({fate_i.descends, fate_i.fetches, fate_i.widens,
                                fate_i.extends_line, fate_i.ends}))
  `QD_ASSERT_IF(LastPlyIsALeaf, fate_i.descends, int'(fate_i.ply) < MaxSearchPly)
  `QD_ASSERT_IF(RootClosesAlone, fate_i.leaves_two, decide.ply >= 2)

  // qd_decide, qd_correction and qd_table. The close stage is beside the context's next bid.
  `QD_ASSERT_IF(StoresAResult, closing_i.stores, closing_i.record.depth != 0 && is_within(
                closing_i.record.score, Mate))
  `QD_ASSERT_IF(OnlySharedJobsTeach,
                closing_i.corrects || closing_i.sets_mark || closing_i.clears_mark, bid.job.shared)
  `QD_ASSERT_IF(NoMateLeavesTheCard, shares_i, is_within(shared_i.score, Certain))

endmodule

bind qd_barrel barrel_assertions u_assertions (
    .clk_i,
    .rst_ni,
    .passes_i(passes),
    .report_i(report_o),
    .defers_i(defers),
    .clock_i(clock),
    .eval_i(eval),
    .child_key_i(key_at_decide),
    .verdict_i(verdict),
    .fate_i(fate),
    .closing_i(closing),
    .shares_i(shares_o),
    .shared_i(shared_o)
);
