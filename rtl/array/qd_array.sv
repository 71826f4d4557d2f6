// The move generator. Each clock it takes a node, picks the node's next legal move, makes it, and
// scans the new position. It keeps nothing between passes, so it needs no reset and never stalls.
module qd_array
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic clk_i,

    // A pass reads only the frame's position. The survey matters only when asking for checks.
    input command_t command_i,
    input frame_t   frame_i,
    input cursor_t  cursor_i,
    input survey_t  survey_i,

    // Each output follows the inputs by its latency in qd_array_pkg.
    output touch_t  touch_o,
    output cursor_t cursor_o,  // for the node's next pass
    output survey_t survey_o,  // after a pass: of frame_i
    output report_t report_o,
    output frame_t  frame_o,   // the new position, with the report
    output count_t  count_o    // the new position's legal moves
);

  pick_bus_t pick;
  scan_bus_t scan;
  selects_t selects;
  bids_t victim_bids, aggressor_bids;
  winner_t victim, aggressor;
  local_t locals[64];
  findings_t findings;
  logic [4:0] moves[64];
  choice_t choice_7, choice_11;
  checks_t checks_11;
  state_t state_7;
  square_t arrival_7;
  logic exposed_11, checks_only_11;

  qd_board u_board (
      .clk_i,
      .board_i(frame_i.position.board),
      .by_piece_i(frame_i.by_piece),
      .by_king_i(frame_i.by_king),
      .tried_i(cursor_i.tried),
      .surveyed_i(survey_i.squares),
      .pick_i(pick),
      .selects_i(selects),
      .victim_bids_o(victim_bids),
      .aggressor_bids_o(aggressor_bids),
      .tried_o(cursor_o.tried),
      .scan_i(scan),
      .locals_o(locals),
      .findings_o(findings),
      .moves_o(moves)
  );

  qd_arbiter u_victim (
      .clk_i,
      .bids_i  (victim_bids),
      .winner_o(victim)
  );

  qd_arbiter u_aggressor (
      .clk_i,
      .bids_i  (aggressor_bids),
      .winner_o(aggressor)
  );

  qd_picker u_picker (
      .clk_i,
      .command_i,
      .state_i(frame_i.position.state),
      .options_i(frame_i.options),
      .done_i(cursor_i.done),
      .masked_i(cursor_i.masked),
      .promotion_i(cursor_i.promotion),
      .any_discoverer_i(survey_i.any_discoverer),
      .pick_o(pick),
      .selects_o(selects),
      .victim_i(victim),
      .aggressor_i(aggressor),
      .touch_o,
      .done_o(cursor_o.done),
      .masked_o(cursor_o.masked),
      .promotion_o(cursor_o.promotion),
      .choice_o(choice_7),
      .state_o(state_7),
      .arrival_o(arrival_7)
  );

  qd_scanner u_scanner (
      .clk_i,
      .state_i(state_7),
      .arrival_i(arrival_7),
      .scan_o(scan),
      .locals_i(locals),
      .findings_i(findings),
      .moves_i(moves),
      .survey_o,
      .frame_o,
      .checks_o(checks_11),
      .exposed_o(exposed_11),
      .count_o
  );

  qd_delay #(
      .Width ($bits(choice_t)),
      .Clocks(ReportLatency - CursorLatency)
  ) u_choice (
      .clk_i,
      .data_i(choice_7),
      .data_o(choice_11)
  );

  qd_delay #(
      .Clocks(ReportLatency)
  ) u_checks_only (
      .clk_i,
      .data_i(command_i.wishes.mode == qd_wire_pkg::ModeChecks),
      .data_o(checks_only_11)
  );

  // The survey proposes a few moves that turn out not to check, such as some promotions.
  always_comb begin
    report_o = '{choice: choice_11, checks: checks_11, exposed: exposed_11};
    if (checks_only_11 && !checks_11.in_check) report_o.choice.moved = 1'b0;
  end

endmodule
