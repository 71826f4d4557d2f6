// Runs deepen, exchange and network jobs as a guest in a lane: it uses the lane's contexts, its
// array and its stack of positions. Its requests have been validated.
module qd_deepen
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::beat_t;
  import qd_lane_pkg::tag_t;
  import qd_lane_pkg::guest_t;
  import qd_lane_pkg::age_t;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
#(
    parameter int SdramSlotBits = 0  // 0 for no SDRAM
) (
    input logic clk_i,
    input logic rst_ni,

    // The job queue, and what it leaves for the lane's own loader.
    input  logic  request_valid_i,
    output logic  request_ready_o,
    input  beat_t request_i,
    output logic  request_valid_o,
    input  logic  request_ready_i,
    output beat_t request_o,

    input  logic  exchange_valid_i,
    output logic  exchange_ready_o,
    input  beat_t exchange_i,
    input  age_t  age_i,             // of a shared job, as it arrives

    output logic  reply_valid_o,
    input  logic  reply_ready_i,
    output beat_t reply_o,

    // The lane's contexts.
    input  logic     [Contexts-1:0] busy_i,
    input  context_t                fetching_i,
    output logic                    starts_o,
    output logic                    starts_last_o,
    output logic     [Contexts-1:0] frees_o,
    input  logic                    aborted_i,

    output guest_t  guest_o,
    output steer_t  steer_o,
    input  frame_t  next_frame_i,
    input  frame_t  frame_i,
    input  detail_t detail_i,
    input  frame_t  new_frame_i,

    output sdram_pins_t        sdram_o,
    input  logic        [15:0] sdram_i
);

  // Only the first stage has a reset, so it is stretched until the others have drained.
  logic [5:0] draining_q;
  logic settled;

  assign settled = draining_q[5] && rst_ni;

  logic [3:0] age_q;
  logic odd_age_q, new_age;  // it changes with every age, whichever number that has

  assign new_age = age_i.valid && age_i.age != age_q;

  always_ff @(posedge clk_i) begin
    if (!settled) draining_q <= draining_q + 1'b1;
    if (new_age) {age_q, odd_age_q} <= {age_i.age, !odd_age_q};
    if (!rst_ni) {draining_q, age_q, odd_age_q} <= '0;
  end

  start_t start;
  list_word_t list;
  image_t image;
  logic sweeps, forgets, answer_valid, answer_ready, starts_q;
  logic [9:0] swept;
  status_t answer;

  qd_deepen_loader u_loader (
      .clk_i,
      .rst_ni(settled),
      .valid_i(request_valid_i),
      .ready_o(request_ready_o),
      .beat_i(request_i),
      .valid_o(request_valid_o),
      .ready_i(request_ready_i),
      .beat_o(request_o),
      .busy_i,
      .fetching_i,
      .starts_o,
      .starts_last_o,
      .start_o(start),
      .list_o(list),
      .image_o(image),
      .sweeps_o(sweeps),
      .swept_o(swept),
      .forgets_o(forgets),
      .answer_valid_o(answer_valid),
      .answer_ready_i(answer_ready),
      .answer_o(answer)
  );

  pass_t rank;
  pass_t enter;
  root_report_t report;
  logic has_news, told, replied, import_valid, imported, shares, wish_valid, wish_ready;
  context_t line_context;
  logic [3:0] line_index;
  move_t line_move;
  record_t imported_record, shared;
  tag_t wish_tag;
  wish_word_t wish;

  qd_barrel #(
      .SdramSlotBits(SdramSlotBits)
  ) u_barrel (
      .clk_i,
      .rst_ni(settled),
      .index_i(fetching_i - 1'b1),
      .starts_i(starts_q),
      .start_i(start),
      .sweeps_i(sweeps),
      .swept_i(swept),
      .odd_age_i(odd_age_q),
      .image_i(image),
      .list_i(list),
      .forgets_i(forgets),
      .aborted_i,
      .guest_o,
      .steer_o,
      .next_frame_i,
      .frame_i,
      .detail_i,
      .new_frame_i,
      .rank_o(rank),
      .report_o(report),
      .has_news_o(has_news),
      .told_i(told),
      .replied_i(replied),
      .line_context_i(line_context),
      .line_index_i(line_index),
      .line_move_o(line_move),
      .enter_o(enter),
      .import_valid_i(import_valid),
      .import_i(imported_record),
      .imported_o(imported),
      .shares_o(shares),
      .shared_o(shared),
      .sdram_o,
      .sdram_i
  );

  qd_importer u_importer (
      .clk_i,
      .rst_ni(settled),
      .valid_i(exchange_valid_i),
      .ready_o(exchange_ready_o),
      .beat_i(exchange_i),
      .wish_valid_o(wish_valid),
      .wish_ready_i(wish_ready),
      .tag_o(wish_tag),
      .wish_o(wish),
      .import_valid_o(import_valid),
      .imported_i(imported),
      .import_o(imported_record)
  );

  qd_deepen_replier u_replier (
      .clk_i,
      .rst_ni(settled),
      .new_age_i(new_age),
      .age_i(age_q),
      .rank_i(rank),
      .report_i(report),
      .has_news_i(has_news),
      .told_o(told),
      .replied_o(replied),
      .line_context_o(line_context),
      .line_index_o(line_index),
      .line_move_i(line_move),
      .enter_i(enter),
      .shares_i(shares),
      .shared_i(shared),
      .answer_valid_i(answer_valid),
      .answer_ready_o(answer_ready),
      .answer_tag_i(start.job.tag),
      .answer_i(answer),
      .wish_valid_i(wish_valid),
      .wish_ready_o(wish_ready),
      .wish_tag_i(wish_tag),
      .wish_i(wish),
      .valid_o(reply_valid_o),
      .ready_i(reply_ready_i),
      .beat_o(reply_o)
  );

  // ---- A team's contexts are freed together, once the replier has its report ----

  logic [Contexts-1:0] held_q;
  context_t teams_q[Contexts];

  always_ff @(posedge clk_i) begin
    starts_q <= starts_o;
    for (int c = 0; c < Contexts; c++)
    frees_o[c] <= replied && held_q[c] && teams_q[c] == rank.job.team;
    held_q <= held_q & ~frees_o;
    if (starts_o) {held_q[fetching_i], teams_q[fetching_i]} <= {1'b1, start.job.team};
    if (!rst_ni) {held_q, frees_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(HoldsOnlyBusyContexts, (held_q & ~busy_i) == '0)
  `QD_ASSERT_IF(RunsOnlyInItsOwn, settled && rank.thread.job_task != TaskIdle, held_q[rank.index])
`endif

endmodule
