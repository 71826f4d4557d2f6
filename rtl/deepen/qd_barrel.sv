// The search of a deepen job: 16 contexts, one in each stage, around the square array. The model's
// is sim/lane/context.hpp, and docs/lane.md is the manual of both.
module qd_barrel
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::guest_t;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
#(
    parameter int SdramSlotBits = 0
) (
    input logic clk_i,
    input logic rst_ni, // for 32 clocks, in which the pipeline drains

    // The operand stage.
    input context_t       index_i,
    input logic           starts_i,
    input start_t         start_i,   // holds a clock longer
    input logic           sweeps_i,  // every context must be idle
    input logic     [9:0] swept_i,
    input logic           odd_age_i,

    input image_t     image_i,
    input list_word_t list_i,
    input logic       forgets_i,
    input logic       aborted_i,  // the enter stage

    // The lane's array and its stack of positions.
    output guest_t  guest_o,
    output steer_t  steer_o,
    input  frame_t  next_frame_i,  // the operand stage
    input  frame_t  frame_i,       // the bid stage
    input  detail_t detail_i,
    input  frame_t  new_frame_i,   // the admit stage

    // The rank stage, for the replier.
    output pass_t              rank_o,
    output root_report_t       report_o,
    output logic               has_news_o,
    input  logic               told_i,
    input  logic               replied_i,
    input  context_t           line_context_i,
    input  logic         [3:0] line_index_i,
    output move_t              line_move_o,
    output pass_t              enter_o,

    input  logic    import_valid_i,
    input  record_t import_i,
    output logic    imported_o,
    output logic    shares_o,
    output record_t shared_o,

    output sdram_pins_t        sdram_o,
    input  logic        [15:0] sdram_i
);

  pass_t passes[Stages]  /*verilator split_var*/;
  pass_t next, starting, bid_q;
  logic import_offered;

  assign passes[AtBid] = bid_q;
  assign {rank_o, enter_o} = {passes[AtRank], passes[AtEnter]};

  always_comb begin
    starting = next;
    if (starts_i) begin
      starting = '0;
      starting.job = start_i.job;
      starting.thread.job_task = TaskLoad;
      starting.thread.status = start_i.other_weights ? StatusOtherWeights : StatusOk;
      starting.node.key = start_i.key;
      starting.node.clock = start_i.clock;
      starting.node.parent.eval = Infinity;  // so that its children are not improving
    end
    starting.index = index_i;
    starting.work.sweeps = sweeps_i;
    starting.work.odd_age = odd_age_i;
    starting.work.import_offered = import_offered;
    starting.work.clears_slice =
        !starts_i && next.thread.job_task == TaskPrepare && next.job.isolated;
    if (sweeps_i) starting.thread.count = swept_i;
    if (!rst_ni) {starting.thread.job_task, starting.work} = {TaskIdle, work_t'('0)};
  end

  always_ff @(posedge clk_i) bid_q <= starting;

  // ---- The pass ----

  logic replays, rewards, vindicates, defers, busy, drawn, has_pieces, root_ends;
  logic imports_next, imports;
  entry_t entry;
  logic fetch_taken;
  logic [3:0] fetch_passes;
  logic [6:0] clock;
  fate_t fate;
  goal_t iteration;
  move_t root_move;
  delta_t delta;
  rights_t rights;
  remains_t remains;
  survey_t survey;
  key_t early_key, key, key_at_decide;
  correction_keys_t correction_keys, correction_keys_at_decide;
  entry_t fetched;
  found_t found;
  way_e way;
  score_t draw_score, eval, settled_score;
  verdict_t verdict;
  node_t child;
  closing_t closing;

  qd_receive u_receive (
      .clk_i,
      .rst_ni,
      .bid_i(passes[AtBid]),
      .rank_o(passes[AtRank]),
      .target_o(passes[AtTarget]),
      .probe_o(passes[AtProbe]),
      .replied_i,
      .replays_o(replays)
  );

  qd_resolve u_resolve (
      .clk_i,
      .probe_i(passes[AtProbe]),
      .origin_o(passes[AtOrigin]),
      .lookup_o(passes[AtLookup]),
      .iteration_i(iteration),
      .root_move_i(root_move),
      .rewards_o(rewards),
      .vindicates_o(vindicates)
  );

  qd_order u_order (
      .clk_i,
      .passes_i(passes),
      .next_i(next),
      .next_frame_i,
      .frame_i,
      .list_i,
      .make_o(passes[AtMake]),
      .steer_o,
      .detail_i,
      .new_frame_i,
      .replays_i(replays),
      .rewards_i(rewards),
      .vindicates_i(vindicates),
      .defers_i(defers),
      .verdict_i(verdict),
      .next_ply_i(fate.ply),
      .scanned_i(fate.descends || passes[AtDecide].thread.job_task == TaskFlipBack),
      .delta_o(delta),
      .rights_o(rights),
      .remains_o(remains),
      .survey_o(survey)
  );

  qd_admit u_admit (
      .clk_i,
      .make_i(passes[AtMake]),
      .threats_o(passes[AtThreats]),
      .reach_o(passes[AtReach]),
      .legal_o(passes[AtLegal]),
      .summary_o(passes[AtSummary]),
      .admit_o(passes[AtAdmit]),
      .enter_o(passes[AtEnter]),
      .detail_i,
      .correction_keys_i(correction_keys),
      .busy_i(busy),
      .remains_i(remains),
      .crossed_i(new_frame_i.summary.en_passant != '0),
      .defers_o(defers)
  );

  qd_enter u_enter (
      .clk_i,
      .admit_i(passes[AtAdmit]),
      .enter_i(passes[AtEnter]),
      .prune_i(passes[AtPrune]),
      .decide_i(passes[AtDecide]),
      .frame_i(new_frame_i),
      .found_i(found),
      .clock_i(clock),
      .drawn_i(drawn),
      .has_pieces_i(has_pieces),
      .draw_score_i(draw_score),
      .survey_i(survey),
      .way_i(way),
      .eval_i(eval),
      .settled_score_o(settled_score),
      .key_i(key_at_decide),
      .correction_keys_i(correction_keys_at_decide),
      .verdict_o(verdict),
      .child_o(child)
  );

  qd_fate u_fate (
      .clk_i,
      .prune_i(passes[AtPrune]),
      .settled_score_i(settled_score),
      .verdict_i(verdict),
      .fetch_taken_i(fetch_taken),
      .fate_o(fate)
  );

  qd_decide u_decide (
      .clk_i,
      .enter_i(passes[AtEnter]),
      .prune_o(passes[AtPrune]),
      .decide_o(passes[AtDecide]),
      .operand_o(passes[AtOperand]),
      .next_o(next),
      .aborted_i,
      .order_i(survey.order),
      .draw_score_i(draw_score),
      .eval_i(eval),
      .fate_i(fate),
      .child_i(child),
      .root_ends_i(root_ends),
      .fetch_passes_i(fetch_passes),
      .closing_o(closing)
  );

  // A flip back restores the right to en passant.
  assign guest_o = '{
          fetches: passes[AtDecide].thread.job_task != TaskIdle,
          fetched_ply: fate.frame_ply,
          en_passant: next.thread.job_task == TaskFlipBack ? next.thread.en_passant : '0,
          makes: passes[AtAdmit].thread.job_task != TaskIdle,
          made_ply: passes[AtAdmit].ply + 5'(passes[AtAdmit].thread.job_task != TaskFlipBack)
      };

  // ---- Beside it ----

  qd_root u_root (
      .clk_i,
      .start_i,
      .bid_i(passes[AtBid]),
      .probe_i(passes[AtProbe]),
      .origin_i(passes[AtOrigin]),
      .lookup_i(passes[AtLookup]),
      .make_i(passes[AtMake]),
      .threats_i(passes[AtThreats]),
      .report_o,
      .has_news_o,
      .told_i,
      .iteration_o(iteration),
      .first_move_o(root_move),
      .ends_o(root_ends)
  );

  qd_lines u_lines (
      .clk_i,
      .rank_i(passes[AtRank]),
      .target_i(passes[AtTarget]),
      .probe_i(passes[AtProbe]),
      .reporter_i(line_context_i),
      .index_i(line_index_i),
      .move_o(line_move_o)
  );

  qd_keys u_keys (
      .clk_i,
      .delta_i(delta),
      .make_i(passes[AtMake]),
      .rights_i(rights),
      .threats_i(passes[AtThreats]),
      .early_key_o(early_key),
      .key_o(key),
      .correction_keys_o(correction_keys)
  );

  qd_delay #(
      .Width($bits(key_t) + $bits(correction_keys_t)),
      .Clocks(AtDecide - AtReach)
  ) u_child_keys (
      .clk_i,
      .data_i({key, correction_keys}),
      .data_o({key_at_decide, correction_keys_at_decide})
  );

  qd_draws u_draws (
      .clk_i,
      .list_i,
      .make_i(passes[AtMake]),
      .threats_i(passes[AtThreats]),
      .reach_i(passes[AtReach]),
      .key_i(key),
      .board_i(new_frame_i.position.board),
      .clock_o(clock),
      .drawn_o(drawn),
      .has_pieces_o(has_pieces)
  );

  qd_static_eval u_eval (
      .clk_i,
      .rst_ni,
      .image_i,
      .passes_i(passes),
      .delta_i(delta),
      .correction_keys_i(correction_keys),
      .closing_i(closing),
      .draw_score_o(draw_score),
      .eval_o(eval)
  );

  // ---- What the contexts share ----

  qd_table u_table (
      .clk_i,
      .rst_ni,
      .passes_i(passes),
      .key_i(early_key),
      .fetched_i(fetched),
      .closing_i(closing),
      .found_o(found),
      .way_o(way),
      .import_valid_i,
      .import_i,
      .import_offered_o(import_offered),
      .imports_o({imports, imports_next}),
      .imported_o,
      .entry_o(entry),
      .shares_o,
      .record_o(shared_o)
  );

  qd_busy_marks u_marks (
      .clk_i,
      .reach_i(passes[AtReach]),
      .key_i(key),
      .operand_i(passes[AtOperand]),
      .bid_i(passes[AtBid]),
      .closing_i(closing),
      .busy_o(busy)
  );

  if (SdramSlotBits != 0) begin : g_sdram
    qd_sdram_table #(
        .SlotBits(SdramSlotBits)
    ) u_sdram (
        .clk_i,
        .rst_ni,
        .forgets_i,
        .read_depth_i(passes[AtPrune].work.goal.depth),
        .write_depth_i(imports_next ? import_i.depth : passes[AtPrune].node.goal.depth),
        .reads_i(verdict.wants_fetch),
        .writes_i(imports || (fate.stores && passes[AtDecide].job.shared)),
        .reader_i(passes[AtDecide].index),
        .read_key_i(key_at_decide),
        .write_key_i(imports ? import_i.key : passes[AtDecide].node.key),
        .read_admitted_o(fetch_taken),
        .passes_o(fetch_passes),
        .entry_i(entry),
        .context_i(passes[AtSummary].index),
        .fetched_o(fetched),
        .sdram_o,
        .sdram_i
    );
  end else begin : g_no_sdram
    logic unused;
    assign unused = ^{forgets_i, imports_next, imports, entry, sdram_i};
    assign {fetch_taken, fetch_passes, fetched} = '0;
    assign sdram_o = {SdramNop, {$bits(sdram_pins_t) - $bits(sdram_command_e) {1'b0}}};
  end

endmodule
