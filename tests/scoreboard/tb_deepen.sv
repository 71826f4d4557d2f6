// qd_core with deepen jobs and a small SDRAM. It shows qd_deepen's ports, and the insides of the
// pass in a few stages, as plain signals.
module tb_deepen
  import qd_lane_pkg::*;
  import qd_stage_pkg::*;
  import qd_pass_pkg::*;
  import qd_table_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [31:0] request_word_i,
    input  logic        request_last_i,
    output logic        reply_valid_o,
    input  logic        reply_ready_i,
    output logic [31:0] reply_word_o,
    output logic        reply_last_o,

    output logic [ 2:0] sdram_command_o,
    output logic [ 1:0] sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic        sdram_drives_o,
    output logic [15:0] sdram_data_o,
    input  logic [15:0] sdram_i,

    // An edge adds to the count of the rank stage's context, since no run lasts until it wraps.
    input logic        add_nodes_i,
    input logic [31:0] added_nodes_i,

    // What qd_deepen is given. A stream is {valid, last, word}.
    output logic [33:0] job_o,
    output logic        lane_ready_o,
    output logic [33:0] exchange_o,
    output logic [ 4:0] age_o,
    output logic        answer_ready_o,
    output logic [15:0] busy_o,
    output logic [ 3:0] fetching_o,
    output logic        aborted_o,

    // What it gives.
    output logic        job_ready_o,
    output logic [33:0] forwarded_o,
    output logic        exchange_ready_o,
    output logic [33:0] answer_o,
    output logic        starts_o,
    output logic [15:0] frees_o,

    // The rank stage: a context, before its pass.
    output logic        running_o,
    output logic        searching_o,
    output logic [ 4:0] ply_o,
    output logic [31:0] nodes_o,
    output logic [55:0] key_o,
    output logic [38:0] goal_o,
    output logic [15:0] best_o,
    output logic [14:0] best_move_o,
    output logic [15:0] eval_o,
    output logic [ 1:0] phase_o,
    output logic [ 5:0] moves_tried_o,

    // The child, in the admit stage and then the prune stage.
    output logic [44:0] deep_entry_o,
    output logic [44:0] recent_entry_o,
    output logic        counted_o,
    output logic [14:0] move_o,
    output logic [15:0] child_eval_o,

    // The store stage.
    output logic [ 2:0] ways_written_o,
    output logic [44:0] entry_o,
    output logic        mark_written_o,
    output logic [27:0] mark_o
);

  sdram_pins_t sdram_o;
  assign {sdram_command_o, sdram_bank_o, sdram_address_o, sdram_drives_o, sdram_data_o} = sdram_o;

  qd_core #(.SdramSlotBits(10)) u_core (.*);

  `define DEEPEN u_core.g_lane[0].u_lane.g_deepen.u_deepen
  `define BARREL `DEEPEN.u_barrel

  assign job_o = {`DEEPEN.request_valid_i, `DEEPEN.request_i};
  assign lane_ready_o = `DEEPEN.request_ready_i;
  assign exchange_o = {`DEEPEN.exchange_valid_i, `DEEPEN.exchange_i};
  assign age_o = `DEEPEN.age_i;
  assign answer_ready_o = `DEEPEN.reply_ready_i;
  assign {busy_o, fetching_o, aborted_o} = {`DEEPEN.busy_i, `DEEPEN.fetching_i, `DEEPEN.aborted_i};

  assign job_ready_o = `DEEPEN.request_ready_o;
  assign forwarded_o = {`DEEPEN.request_valid_o, `DEEPEN.request_o};
  assign exchange_ready_o = `DEEPEN.exchange_ready_o;
  assign answer_o = {`DEEPEN.reply_valid_o, `DEEPEN.reply_o};
  assign {starts_o, frees_o} = {`DEEPEN.starts_o, `DEEPEN.frees_o};

  /* verilator lint_off UNUSEDSIGNAL */
  pass_t rank, prune;
  /* verilator lint_on UNUSEDSIGNAL */
  assign rank = `BARREL.rank_o;
  assign prune = `BARREL.u_decide.prune_o;

  always @(posedge add_nodes_i) `BARREL.u_receive.rank_o.thread.nodes <= nodes_o + added_nodes_i;

  assign running_o = !(rank.thread.job_task inside {TaskIdle, TaskEnd, TaskReply});
  assign searching_o = rank.thread.job_task inside
      {TaskPick, TaskNullMove, TaskReceive, TaskWiden, TaskFinishMove, TaskAwait};
  assign {ply_o, nodes_o, key_o, goal_o} = {
    rank.ply, rank.thread.nodes, rank.node.key, rank.node.goal
  };
  assign {best_o, best_move_o, eval_o} = {rank.node.best, rank.node.best_move, rank.node.eval};
  assign {phase_o, moves_tried_o} = {rank.node.phase, rank.node.moves_tried};

  assign {deep_entry_o, recent_entry_o} = `BARREL.found;
  assign {counted_o, move_o, child_eval_o} = {
    prune.work.counted, prune.node.attempt.move, `BARREL.eval
  };

  assign {ways_written_o, entry_o} = {`BARREL.u_table.writes_q, `BARREL.entry};
  assign mark_written_o = `BARREL.u_marks.writes_q;
  assign mark_o = {`BARREL.u_marks.written_q, `BARREL.u_marks.cell_q};

endmodule
