// The search's move order: all that stands between a node and the move that the array makes.
module qd_order
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::ply_t;
  import qd_stage_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
  import qd_pick_pkg::*;
(
    input logic clk_i,

    input  pass_t      passes_i    [Stages],
    input  pass_t      next_i,
    input  frame_t     next_frame_i,          // the operand stage
    input  frame_t     frame_i,               // the bid stage
    input  list_word_t list_i,
    output pass_t      make_o,

    output steer_t  steer_o,
    input  detail_t detail_i,
    input  frame_t  new_frame_i,

    // Each in the stage that its maker gives.
    input logic     replays_i,
    input logic     rewards_i,
    input logic     vindicates_i,
    input logic     defers_i,
    input verdict_t verdict_i,
    input ply_t     next_ply_i,
    input logic     scanned_i,

    output delta_t   delta_o,
    output rights_t  rights_o,
    output remains_t remains_o,
    output survey_t  survey_o
);

  terrain_t terrain_q;
  state_t state_at_rank, state_at_probe;
  piece_t [63:0] board_at_probe;
  logic [1:0] en_passant_at_probe;

  always_ff @(posedge clk_i) begin
    terrain_q <= terrain_of(next_frame_i.position.board, next_frame_i.position.state.en_passant);
    state_at_rank <= frame_i.position.state;
  end

  qd_delay #(
      .Width($bits(position_t) + 2),
      .Clocks(AtProbe - AtBid)
  ) u_position (
      .clk_i,
      .data_i({frame_i.summary.en_passant, frame_i.position}),
      .data_o({en_passant_at_probe, board_at_probe, state_at_probe})
  );

  levels_t levels;
  planes_t planes_at_bid, planes_at_probe, new_planes;
  square_t best_target;
  kind_t best_kind;
  level_t best_level;
  named_t named;
  crossing_t crossing;
  steer_t steer;
  logic surveys;
  squares_t movers;

  always_comb for (int s = 0; s < 64; s++) movers[s] = detail_i.squares[s].mover_4;

  qd_history u_history (
      .clk_i,
      .target_i(passes_i[AtTarget]),
      .origin_i(passes_i[AtOrigin]),
      .make_i(passes_i[AtMake]),
      .operand_i(next_i),
      .rewards_i,
      .vindicates_i,
      .levels_o(levels)
  );

  qd_bids u_bids (
      .clk_i,
      .bid_i(passes_i[AtBid]),
      .board_i(frame_i.position.board),
      .terrain_i(terrain_q),
      .planes_i(planes_at_bid),
      .levels_i(levels),
      .target_o(best_target),
      .target_i(steer.to_3),
      .kind_o(best_kind),
      .level_o(best_level)
  );

  qd_staged_order u_steps (
      .clk_i,
      .list_i,
      .bid_i(passes_i[AtBid]),
      .rank_i(passes_i[AtRank]),
      .state_i(state_at_rank),
      .admit_i(passes_i[AtAdmit]),
      .defers_i,
      .named_o(named)
  );

  qd_ordered_picker u_picker (
      .clk_i,
      .target_i(passes_i[AtTarget]),
      .named_i(named),
      .replays_i,
      .best_target_i(best_target),
      .probe_i(passes_i[AtProbe]),
      .board_i(board_at_probe),
      .state_i(state_at_probe),
      .en_passant_i(en_passant_at_probe),
      .planes_i(planes_at_probe),
      .best_kind_i(best_kind),
      .best_level_i(best_level),
      .origin_i(passes_i[AtOrigin]),
      .movers_i(movers),
      .lookup_i(passes_i[AtLookup]),
      .delta_o,
      .steer_o(steer),
      .make_o,
      .crossing_o(crossing),
      .surveys_o(surveys),
      .rights_o
  );

  always_comb begin
    steer_o = steer;
    steer_o.active_0 = passes_i[AtBid].thread.job_task != TaskIdle;
  end

  qd_plane_stack u_planes (
      .clk_i,
      .index_i(passes_i[AtDecide].index),
      .ply_i(next_ply_i),
      .scanned_i,
      .new_planes_i(new_planes),
      .terrain_i(terrain_q),
      .at_bid_o(planes_at_bid),
      .at_probe_o(planes_at_probe),
      .crossing_i(crossing),
      .surveys_i(surveys),
      .detail_i,
      .legal_i(passes_i[AtLegal]),
      .summary_i(passes_i[AtSummary]),
      .remains_o
  );

  qd_new_planes u_new_planes (
      .clk_i,
      .detail_i,
      .summary_i(passes_i[AtSummary]),
      .frame_i(new_frame_i),
      .decide_i(passes_i[AtDecide]),
      .verdict_i,
      .survey_o,
      .planes_o(new_planes)
  );

endmodule
