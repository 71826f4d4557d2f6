// The search's stages from enter to operand: takes a leaf's score, and then descends, stays or
// returns. The node that a context is at goes round with it, and the stack holds those above.
module qd_decide
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::ply_t;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input  pass_t enter_i,
    output pass_t prune_o,
    output pass_t decide_o,
    output pass_t operand_o,
    output pass_t next_o,     // the context's next pass, a clock before its bid stage

    // The enter stage.
    input logic   aborted_i,
    input order_t order_i,      // of the new position
    input score_t draw_score_i,

    input score_t eval_i,  // the prune stage

    // The decide stage.
    input fate_t       fate_i,
    input node_t       child_i,
    input logic        root_ends_i,    // if the root closes, no iteration follows
    input logic  [3:0] fetch_passes_i,

    output closing_t closing_o  // the close stage
);

  // ---- Enter: a node that has been scanned again starts its moves ----

  pass_t enter;
  node_t rescanned;
  logic listed, no_moves;

  assign listed = enter_i.ply == 0 && enter_i.job.root_moves != 0;
  assign no_moves = !has_noisy(order_i) && !has_quiet(order_i);

  always_comb begin
    enter = enter_i;
    enter.thread.aborted = aborted_i;
    rescanned = enter_i.node;
    rescanned.order = order_i;
    rescanned.in_check = enter_i.work.in_check;
    if (enter_i.thread.job_task == TaskFlipBack) begin
      enter.node = at_first_move(
        rescanned,
        '{
            proves: enter_i.job.proves,
            all_checks: enter_i.job.all_checks,
            listed: listed,
            futile: enter_i.work.futile && enter_i.node.goal.node_type != PvNode,
            futile_bound: enter_i.work.futile_bound,
            keeps_checks: enter_i.job.uses.quiet_checks
        }
      );
      // Only a root can have none.
      if (no_moves && enter_i.thread.resume == TaskPick) begin
        enter.thread.note = NoteNoMoves;
        enter.thread.resume = TaskEnd;
        if (enter_i.work.in_check && !(enter_i.job.proves && enter_i.node.goal.depth[0])) begin
          enter.node.best = -Mate;
        end else begin
          enter.node.best = enter_i.job.grades_draws ? draw_score_i : '0;
        end
      end
    end
  end

  // ---- Prune: the node goes on the stack, without what a re-search does not need ----

  pass_t prune;
  node_t stacked;

  always_comb begin
    prune = prune_o;
    if (prune_o.thread.job_task == TaskOpenRoot) prune.node.eval = eval_i;
    stacked = prune_o.node;
    {stacked.attempt.level, stacked.attempt.place, stacked.attempt.hint} = '0;
    {stacked.attempt.from_hash, stacked.attempt.deferred, stacked.cut_off} = '0;
  end

  // ---- Decide: the next task ----

  pass_t decide;
  node_t node;
  thread_t thread;
  work_t work;
  logic at_root;

  assign {node, thread, work} = {decide_o.node, decide_o.thread, decide_o.work};
  assign at_root = decide_o.ply == 0;

  task_e after_move, after_close;

  always_comb begin
    if (fate_i.stops) after_move = TaskEnd;
    else if (fate_i.widens) after_move = TaskWiden;
    else after_move = fate_i.descends && child_i.phase == InNullMove ? TaskNullMove : TaskPick;
    after_close = !at_root ? TaskReceive : root_ends_i ? TaskEnd : TaskOpenRoot;

    decide = decide_o;
    decide.thread.count = thread.count - 1'b1;
    unique case (thread.job_task)
      TaskIdle, TaskReply: ;
      TaskEnd: decide.thread.job_task = TaskReply;
      TaskLoad: begin
        if (work.in_check) decide.thread.status = StatusBadPosition;
        decide.thread.job_task = decide.thread.status == StatusOk ? TaskFlipBack : TaskEnd;
        decide.thread.resume = decide_o.job.proves ? TaskOpenRoot : TaskPrepare;
      end
      TaskOpenRoot, TaskFlip:
      {decide.thread.job_task, decide.thread.resume} = {TaskFlipBack, TaskPick};
      TaskFlipBack: begin
        decide.thread.job_task = thread.resume;
        // Contexts that start apart soon search different trees.
        decide.thread.count = 10'(RefreshPasses - 1) + 10'({decide_o.index, 2'b00});
        if (decide_o.job.isolated) decide.thread.count = 10'(SweepPasses - 1);
      end
      TaskPrepare: if (thread.count == 0) decide.thread.job_task = TaskOpenRoot;
      TaskLine, TaskMalus: if (thread.count == 0) decide.thread.job_task = thread.resume;
      default: begin
        decide.thread.resume = fate_i.ends ? after_close : after_move;
        if (work.extends_line || fate_i.extends_line) begin
          decide.thread.job_task = TaskLine;
          decide.thread.count = fate_i.extends_line ? '0 : 10'(thread.returned_length);
        end else if (work.punishes) begin
          decide.thread.job_task = TaskMalus;
          decide.thread.count = 10'(node.quiet_count) - 1'b1;
        end else if (fate_i.fetches) begin
          decide.thread.job_task = TaskAwait;
          decide.thread.count = 10'(fetch_passes_i);
        end else if (work.reopens || fate_i.defends) begin
          decide.thread.job_task = TaskFlip;
        end else if (work.first_half) begin
          decide.thread.job_task = TaskFinishMove;
        end else if (thread.job_task != TaskAwait || thread.count == 0) begin
          decide.thread.job_task = decide.thread.resume;
        end
      end
    endcase

    decide.thread.halfway = work.first_half;
    if (work.enters) {decide.thread.repeats, decide.thread.fetched} = {2{fate_i.fetches}};
    if (fate_i.raises && at_root) decide.thread.note = NoteMove;
    // The report has taken the note of a root that closes.
    if (fate_i.ends && at_root) decide.thread.note = NoNote;
    if (fate_i.defends) decide.node.filter = NoChecks;
    if (fate_i.leaves_two && decide_o.job.proves && !node.parent.noisy &&
        decide_o.job.uses.killers) begin
      decide.thread.returned_killer = node.parent.move;
    end
  end

  node_t child_q, above;
  score_t score_q;
  fate_t fate_q;

  always_ff @(posedge clk_i) begin
    {prune_o, decide_o, operand_o} <= {enter, prune, decide};
    {child_q, fate_q} <= {child_i, fate_i};
    score_q <= -child_i.best;
  end

  qd_ram #(
      .Width($bits(node_t)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_stack (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({prune_o.index, prune_o.ply}),
      .write_data_i(stacked),
      .read_i(1'b1),
      .read_address_i({decide_o.index, fate_i.ply}),
      .read_data_o(above)
  );

  // ---- Operand: take the leaf's score ----

  node_t scored;
  standing_t standing;
  closing_t closing;

  assign standing = '{
          above_best: score_q > operand_o.node.best,
          above_alpha: fate_q.raises,
          cuts_off: fate_q.cuts_off
      };
  assign scored = fate_q.takes ? with_score(
      operand_o.node, score_q, standing, 4'(fate_q.extends_line)
  ) : operand_o.node;

  // The parent's score if it closes too, worked out both ways: there is no time to wait for
  // `scored`. A node that closes with its parent has made no null move.
  score_t parent_bound, parent_by_leaf, parent_by_best;

  assign parent_bound = operand_o.node.parent.bound;
  assign parent_by_leaf = score_q < parent_bound ? child_q.best : -parent_bound;
  assign parent_by_best = operand_o.node.best < parent_bound ? -operand_o.node.best : -parent_bound;

  always_comb begin
    next_o = operand_o;
    next_o.work = '0;
    next_o.ply = fate_q.ply;
    next_o.node = fate_q.leaves ? above : fate_q.descends ? child_q : scored;
    if (fate_q.widens) next_o.thread.returned = child_q.best;
    if (fate_q.leaves) begin
      next_o.thread.returned = scored.best;
      next_o.thread.returned_length = scored.line_length;
    end
    if (fate_q.leaves_two) begin
      next_o.thread.returned = fate_q.takes && standing.above_best ? parent_by_leaf : parent_by_best;
    end

    closing.stores = fate_q.stores;
    // A capture is no error of the evaluation's.
    closing.corrects = fate_q.has_result && operand_o.job.uses.correction && !scored.in_check &&
        !(scored.best_move != '0 && scored.best_takes);
    closing.clears_mark = fate_q.leaves && scored.parent.marked_depth != 0;
    closing.sets_mark = fate_q.descends && child_q.parent.marked_depth != 0;
    closing.record = '{
        key: scored.key,
        move: scored.best_move != '0 ? scored.best_move : scored.hash_move,
        score: scored.best,
        depth: scored.goal.depth,
        bound: fate_q.cuts_off ? BoundLower : scored.best_move != '0 ? BoundExact : BoundUpper
    };
    closing.way = scored.way;
    closing.marked_depth = scored.parent.marked_depth;
    closing.eval = scored.eval;
    closing.correction_keys = scored.correction_keys;
    closing.black = operand_o.job.black ^ operand_o.ply[0];
  end

  always_ff @(posedge clk_i) closing_o <= closing;

endmodule
