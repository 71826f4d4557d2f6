// One array and the 16 contexts that take turns on it, each running a job of its own.
module qd_lane
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
#(
    parameter bit Search = 1,
    parameter bit BulkCounter = 1
) (
    input logic clk_i,
    input logic rst_ni,

    // Requests that the intake has passed. A job's tag must be unmarked before the job arrives.
    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  beat_t request_i,
    output logic  vacant_o,         // a request sent now would not wait for a job to end
    input  mark_t mark_i,

    // The weights may change only while the lane is idle.
    output logic     idle_o,
    input  weights_t weights_i,

    output logic  reply_valid_o,
    input  logic  reply_ready_i,
    output beat_t reply_o
);

  // ---- The ring ----

  context_t fetching_q, deciding;
  logic [Contexts-1:0] busy_q;
  turn_t turns_q[Contexts];
  turn_t decided, searched;
  logic loaded, searches, appraised, starts, free;
  context_t freed;
  job_t job;
  /* verilator lint_off UNUSEDSIGNAL */  // without Search
  search_t search;
  touch_t touch;
  /* verilator lint_on UNUSEDSIGNAL */

  assign searches = Search && job.orders.opcode == OpcodeSearch;
  assign starts   = loaded && (appraised || !searches) && !busy_q[fetching_q];
  assign idle_o   = !loaded && busy_q == '0;
  assign vacant_o = !loaded && busy_q != '1;
  assign deciding = in_stage(fetching_q, DecideStage);

  qd_loader u_loader (
      .clk_i,
      .rst_ni,
      .valid_i(request_valid_i),
      .ready_o(request_ready_o),
      .beat_i(request_i),
      .held_i(weights_i.held),
      .loaded_o(loaded),
      .take_i(starts),
      .job_o(job),
      .search_o(search)
  );

  logic from_loader_q;

  always_ff @(posedge clk_i) begin
    for (int stage = 0; stage < Contexts; stage++) turns_q[(stage+1)%Contexts] <= turns_q[stage];
    turns_q[DecideStage+1] <= decided;
    turns_q[FetchStage] <= searched;
    if (starts) turns_q[CatchStage] <= '{phase: Survey, fresh: 1'b1, search: searches, default: '0};
    from_loader_q <= starts;

    fetching_q <= fetching_q + 1'b1;
    if (starts) busy_q[fetching_q] <= 1'b1;
    if (free) busy_q[freed] <= 1'b0;

    if (!rst_ni) begin
      for (int stage = 0; stage < Contexts; stage++) turns_q[stage].phase <= Idle;
      fetching_q <= '0;
      busy_q <= '0;
    end
  end

  // ---- Stages 0 to 11: the array ----

  hints_t hints;
  wishes_t wishes;
  frame_t frame, frame_q, new_frame;
  cursor_t cursor, cursor_q, new_cursor;
  survey_t survey, survey_q, new_survey;
  command_t command_q;
  report_t report;
  count_t count;

  // A job's first pass reads this as it is written, and uses none of it.
  qd_ram #(
      .Width($bits(hints_t)),
      .AddressBits($bits(context_t))
  ) u_hints (
      .clk_i,
      .write_i(starts),
      .write_address_i(fetching_q),
      .write_data_i({job.position.state.en_passant, job.wishes}),
      .read_i(1'b1),
      .read_address_i(fetching_q),
      .read_data_o(hints)
  );

  qd_stacks u_stacks (
      .clk_i,
      .fetching_i(fetching_q),
      .turns_i(turns_q),
      .frame_o(frame),
      .cursor_o(cursor),
      .survey_o(survey),
      .frame_i(new_frame),
      .cursor_i(new_cursor),
      .survey_i(new_survey)
  );

  always_ff @(posedge clk_i) begin
    {frame_q, cursor_q, survey_q} <= {frame, cursor, survey};
    if (from_loader_q) frame_q.position <= job.position;
    command_q <= '{
        pass: turns_q[CatchStage].phase != Walk,
        en_passant: turns_q[CatchStage].phase == Enter ? hints.en_passant : '0,
        wishes: wishes
    };
  end

  qd_array u_array (
      .clk_i,
      .command_i(command_q),
      .frame_i(frame_q),
      .cursor_i(cursor_q),
      .survey_i(survey_q),
      .touch_o(touch),
      .cursor_o(new_cursor),
      .survey_o(new_survey),
      .report_o(report),
      .frame_o(new_frame),
      .count_o(count)
  );

  // ---- Stages 5 to 14: the search ----

  word_t [1:0] verdict;

  if (Search) begin : g_search
    qd_search u_search (
        .clk_i,
        .weights_i,
        .waiting_i(loaded && searches),
        .board_i(job.position.board),
        .search_i(search),
        .appraised_o(appraised),
        .starts_i(starts),
        .fetching_i(fetching_q),
        .turns_i(turns_q),
        .wishes_i(hints.wishes),
        .wishes_o(wishes),
        .touch_i(touch),
        .report_i(report),
        .frame_i(new_frame),
        .verdict_o(verdict),
        .turn_o(searched)
    );
  end else begin : g_no_search
    assign {appraised, verdict} = '0;
    assign wishes = hints.wishes;
    assign searched = turns_q[FetchStage-1];
  end

  // ---- Stage 12: decide ----

  orders_t next_orders, orders_q;
  report_t report_q;
  logic aborted, finished, finished_q;
  store_t store, store_q;
  outcome_t outcome, outcome_q;

  // Read a stage early, so that the tag can address its abort mark.
  qd_ram #(
      .Width($bits(orders_t)),
      .AddressBits($bits(context_t))
  ) u_orders (
      .clk_i,
      .write_i(starts),
      .write_address_i(fetching_q),
      .write_data_i(job.orders),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_q, DecideStage - 2)),
      .read_data_o(next_orders)
  );

  // Read as it is written, a mark may give either value: the next pass sees the abort.
  qd_ram #(
      .Width(1),
      .AddressBits($bits(tag_t))
  ) u_marks (
      .clk_i,
      .write_i(mark_i.valid),
      .write_address_i(mark_i.tag),
      .write_data_i(mark_i.aborted),
      .read_i(1'b1),
      .read_address_i(next_orders.tag),
      .read_data_o(aborted)
  );

  qd_walker #(
      .BulkCounter(BulkCounter)
  ) u_walker (
      .clk_i,
      .context_i(deciding),
      .turn_i(turns_q[DecideStage]),
      .orders_i(orders_q),
      .aborted_i(aborted),
      .report_i(report_q),
      .count_i(count),
      .verdict_i(verdict),
      .turn_o(decided),
      .store_o(store),
      .finished_o(finished),
      .outcome_o(outcome)
  );

  always_ff @(posedge clk_i) begin
    orders_q <= next_orders;
    report_q <= report;
    store_q <= store;
    outcome_q <= outcome;
    finished_q <= finished && rst_ni;
  end

  qd_replier u_replier (
      .clk_i,
      .rst_ni,
      .store_i(store_q),
      .finished_i(finished_q),
      .outcome_i(outcome_q),
      .free_o(free),
      .freed_o(freed),
      .valid_o(reply_valid_o),
      .ready_i(reply_ready_i),
      .beat_o(reply_o)
  );

endmodule
