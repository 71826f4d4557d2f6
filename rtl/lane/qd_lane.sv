// One array, time-shared by 16 contexts in a barrel pipeline. Each context runs its own job.
module qd_lane
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
#(
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int SdramSlotBits = 0
) (
    input logic clk_i,
    input logic rst_ni,

    // Validated requests. A tag's abort mark must be cleared before its job arrives.
    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  beat_t       request_i,
    output logic        vacant_o,         // a request sent now would not wait for a job to end
    input  abort_mark_t mark_i,

    output logic  reply_valid_o,
    input  logic  reply_ready_i,
    output beat_t reply_o,

    // Only with Search.
    /* verilator lint_off UNUSEDSIGNAL */
    input  sideband_in_t  sideband_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output sideband_out_t sideband_o
);

  // ---- The barrel pipeline ----

  context_t fetching_q, deciding;
  logic [Contexts-1:0] busy_q;
  slot_t slots_q[Contexts];
  slot_t decided;
  logic loaded, starts, free;
  logic deepens, team_starts, team_whole, job_valid, job_ready, own_valid, own_ready;
  beat_t job_beat, own_reply;
  logic [Contexts-1:0] team_freed;
  guest_t guest;
  steer_t steer;
  context_t freed;
  job_t job;
  /* verilator lint_off UNUSEDSIGNAL */  // without Search
  detail_t detail;
  /* verilator lint_on UNUSEDSIGNAL */

  assign deepens = Search && job.job_config.opcode == OpcodeDeepen;
  assign starts = team_starts || (loaded && !deepens && !busy_q[fetching_q]);
  assign vacant_o = !loaded && busy_q != '1;
  assign deciding = in_stage(fetching_q, DecideStage);

  qd_job_loader u_loader (
      .clk_i,
      .rst_ni,
      .valid_i(job_valid),
      .ready_o(job_ready),
      .beat_i(job_beat),
      .loaded_o(loaded),
      .take_i(starts && (!deepens || team_whole)),
      .job_o(job)
  );

  logic from_loader_q;

  always_ff @(posedge clk_i) begin
    for (int stage = 0; stage < Contexts; stage++) slots_q[(stage+1)%Contexts] <= slots_q[stage];
    slots_q[DecideStage+1] <= decided;
    if (starts && !deepens) begin
      slots_q[OperandStage] <= '{phase: ScanEnemy, new_node: 1'b1, default: '0};
    end
    from_loader_q <= starts;

    fetching_q <= fetching_q + 1'b1;
    busy_q <= busy_q & ~team_freed;
    if (starts) busy_q[fetching_q] <= 1'b1;
    if (free) busy_q[freed] <= 1'b0;

    if (!rst_ni) begin
      for (int stage = 0; stage < Contexts; stage++) slots_q[stage].phase <= Idle;
      fetching_q <= '0;
      busy_q <= '0;
    end
  end

  // ---- Stages 0 to 11: the array ----

  array_config_t array_config;
  frame_t frame, frame_q, new_frame;
  cursor_t cursor, cursor_q, new_cursor;
  check_info_t check_info, check_info_q, new_check_info;
  command_t command_q;
  report_t report;
  count_t count;

  // A job's first pass reads this in the clock that writes it, but does not use it.
  qd_ram #(
      .Width($bits(array_config_t)),
      .AddressBits($bits(context_t))
  ) u_array_configs (
      .clk_i,
      .write_i(starts),
      .write_address_i(fetching_q),
      .write_data_i({job.position.state.en_passant, job.movegen_config}),
      .read_i(1'b1),
      .read_address_i(fetching_q),
      .read_data_o(array_config)
  );

  qd_position_stack u_position_stack (
      .clk_i,
      .fetching_i(fetching_q),
      .slots_i(slots_q),
      .guest_i(guest),
      .frame_o(frame),
      .cursor_o(cursor),
      .check_info_o(check_info),
      .frame_i(new_frame),
      .cursor_i(new_cursor),
      .check_info_i(new_check_info)
  );

  always_ff @(posedge clk_i) begin
    {frame_q, cursor_q, check_info_q} <= {frame, cursor, check_info};
    if (from_loader_q) frame_q.position <= job.position;
    command_q <= '{
        null_move: slots_q[OperandStage].phase != MakeMove,
        en_passant:
        slots_q[OperandStage].phase
        ==
        ScanRoot
        ?
        array_config.en_passant
        :
        guest.en_passant,
        movegen_config: array_config.movegen_config
    };
  end

  qd_array u_array (
      .clk_i,
      .command_i(command_q),
      .frame_i(frame_q),
      .cursor_i(cursor_q),
      .check_info_i(check_info_q),
      .steer_i(steer),
      .detail_o(detail),
      .cursor_o(new_cursor),
      .check_info_o(new_check_info),
      .report_o(report),
      .frame_o(new_frame),
      .count_o(count)
  );

  // ---- Stage 12: decide ----

  job_config_t next_job_config, job_config_q;
  report_t report_q;
  logic aborted, finished, finished_q;
  store_t store, store_q;
  outcome_t outcome, outcome_q;

  // Read a stage early, so that the tag can address its abort mark.
  qd_ram #(
      .Width($bits(job_config_t)),
      .AddressBits($bits(context_t))
  ) u_job_configs (
      .clk_i,
      .write_i(starts),
      .write_address_i(fetching_q),
      .write_data_i(job.job_config),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_q, DecideStage - 2)),
      .read_data_o(next_job_config)
  );

  // A read that collides with the write may give either value; the next pass sees the abort.
  qd_ram #(
      .Width(1),
      .AddressBits($bits(tag_t))
  ) u_marks (
      .clk_i,
      .write_i(mark_i.valid),
      .write_address_i(mark_i.tag),
      .write_data_i(mark_i.aborted),
      .read_i(1'b1),
      .read_address_i(next_job_config.tag),
      .read_data_o(aborted)
  );

  qd_job_fsm #(
      .BulkCounter(BulkCounter)
  ) u_job_fsm (
      .clk_i,
      .rst_ni,
      .context_i(deciding),
      .slot_i(slots_q[DecideStage]),
      .job_config_i(job_config_q),
      .aborted_i(aborted),
      .report_i(report_q),
      .count_i(count),
      .slot_o(decided),
      .store_o(store),
      .finished_o(finished),
      .outcome_o(outcome)
  );

  always_ff @(posedge clk_i) begin
    job_config_q <= next_job_config;
    report_q <= report;
    store_q <= store;
    outcome_q <= outcome;
    finished_q <= finished && rst_ni;
  end

  qd_reply_buffer u_reply_buffer (
      .clk_i,
      .rst_ni,
      .store_i(store_q),
      .finished_i(finished_q),
      .outcome_i(outcome_q),
      .free_o(free),
      .freed_o(freed),
      .valid_o(own_valid),
      .ready_i(own_ready),
      .beat_o(own_reply)
  );

  // ---- Deepen jobs ----

  if (Search) begin : g_deepen
    logic deepen_valid, deepen_ready;
    beat_t deepen_reply;

    qd_deepen #(
        .SdramSlotBits(SdramSlotBits)
    ) u_deepen (
        .clk_i,
        .rst_ni,
        .request_valid_i,
        .request_ready_o,
        .request_i,
        .request_valid_o(job_valid),
        .request_ready_i(job_ready),
        .request_o(job_beat),
        .exchange_valid_i(sideband_i.exchange_valid),
        .exchange_ready_o(sideband_o.exchange_ready),
        .exchange_i(sideband_i.exchange),
        .age_i(sideband_i.age),
        .reply_valid_o(deepen_valid),
        .reply_ready_i(deepen_ready),
        .reply_o(deepen_reply),
        .busy_i(busy_q),
        .fetching_i(fetching_q),
        .starts_o(team_starts),
        .starts_last_o(team_whole),
        .frees_o(team_freed),
        .aborted_i(aborted),
        .guest_o(guest),
        .steer_o(steer),
        .next_frame_i(frame),
        .frame_i(frame_q),
        .detail_i(detail),
        .new_frame_i(new_frame),
        .sdram_o(sideband_o.sdram),
        .sdram_i(sideband_i.sdram)
    );

    qd_reply_arbiter u_replies (
        .clk_i,
        .rst_ni,
        .valid_i({deepen_valid, own_valid}),
        .ready_o({deepen_ready, own_ready}),
        .beats_i({deepen_reply, own_reply}),
        .valid_o(reply_valid_o),
        .ready_i(reply_ready_i),
        .beat_o(reply_o)
    );
  end else begin : g_no_deepen
    assign {job_valid, job_beat} = {request_valid_i, request_i};
    assign request_ready_o = job_ready;
    assign {reply_valid_o, reply_o} = {own_valid, own_reply};
    assign own_ready = reply_ready_i;
    assign {team_starts, team_whole, team_freed, guest, steer, sideband_o} = '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()

  // Whether the array's report is of a position that the job has reached.
  logic scanned, has_move;
  phase_e reporting;
  assign reporting = slots_q[ReportLatency].phase;
  assign scanned = reporting == ScanRoot || (reporting == MakeMove && report.choice.moved);
  assign has_move = new_frame.summary.noisy || new_frame.summary.quiet ||
      new_frame.summary.castles != '0;

  piece_t own_king, enemy_king;
  assign own_king = new_frame.position.board[new_frame.position.state.own_king];
  assign enemy_king = new_frame.position.board[new_frame.position.state.enemy_king];

  // The scan's summary is exact, so no pass is wasted on looking for captures or quiet moves.
  logic sweeping;
  assign sweeping = slots_q[6].phase == MakeMove &&
      u_array.u_picker.movegen_config_6.mode != ModeChecks &&
      (u_array.u_picker.pass_6.step[StepNoisy] || u_array.u_picker.pass_6.step[StepQuiet]);

  `QD_ASSERT_IF(ActiveContextIsBusy, slots_q[DecideStage].phase != Idle, busy_q[deciding])
  `QD_ASSERT_IF(StartsInIdleSlot, starts, slots_q[FetchStage].phase == Idle)
  `QD_ASSERT_IF(FreesBusyContext, free, busy_q[freed])
  `QD_ASSERT_IF(StepHasVictim, sweeping, u_array.u_picker.victim_6.found)
  `QD_ASSERT_IF(KingsInPlace, scanned, own_king == {1'b1, King} && enemy_king == {1'b0, King})
  `QD_ASSERT_IF(NoCastlingInCheck, scanned && report.checks.in_check,
                new_frame.summary.castles == '0)
  `QD_ASSERT_NEXT(MovesAreCounted, scanned && has_move, count != 0)
  `QD_ASSERT_NEXT(NoMovesCountZero, scanned && !has_move, count == 0)
`endif

endmodule
