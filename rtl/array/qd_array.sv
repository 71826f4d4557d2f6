// The legal move generator. Each clock it takes a node, picks the node's next move, makes it, and
// scans the new position. That trip through the pipeline is a *pass*. The array keeps no state
// between passes, so it needs no reset and never stalls.
module qd_array
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic clk_i,

    // A null move reads only the frame's position. check_info_i matters only in checks-only mode.
    input command_t    command_i,
    input frame_t      frame_i,
    input cursor_t     cursor_i,
    input check_info_t check_info_i,

    // For a search, which picks its own moves. Without one, steer_i is zero.
    input  steer_t  steer_i,
    output detail_t detail_o,

    // Each output follows the inputs by its latency in qd_array_pkg.
    output cursor_t     cursor_o,      // for the node's next pass
    output check_info_t check_info_o,  // after a null move: of frame_i
    output report_t     report_o,
    output frame_t      frame_o,       // the new position, with the report
    output count_t      count_o        // the new position's legal moves
);

  pick_bus_t pick;
  scan_bus_t scan;
  selects_t selects;
  bids_t victim_bids, aggressor_bids;
  winner_t victim, aggressor;
  local_t locals[64];
  scan_results_t scan_results;
  logic [4:0] moves[64];
  square_detail_t [63:0] details;
  choice_t choice_7, choice_11;
  checks_t checks_11;
  state_t state_7;
  square_t arrival_7;
  logic checks_only_11;

  qd_board u_board (
      .clk_i,
      .board_i(frame_i.position.board),
      .by_piece_i(frame_i.by_piece),
      .by_king_i(frame_i.by_king),
      .tried_i(cursor_i.tried),
      .check_square_i(check_info_i.squares),
      .pick_i(pick),
      .selects_i(selects),
      .victim_bids_o(victim_bids),
      .aggressor_bids_o(aggressor_bids),
      .tried_o(cursor_o.tried),
      .scan_i(scan),
      .locals_o(locals),
      .scan_results_o(scan_results),
      .moves_o(moves),
      .details_o(details)
  );

  assign detail_o = '{
          in_check_9: !scan.no_check_9,
          board_10: scan_results.board_10,
          squares: details
      };

  qd_arbiter u_victim (
      .clk_i,
      .bids_i(victim_bids),
      .winner_o(victim)
  );

  qd_arbiter u_aggressor (
      .clk_i,
      .bids_i(aggressor_bids),
      .winner_o(aggressor)
  );

  qd_move_picker u_picker (
      .clk_i,
      .command_i,
      .state_i(frame_i.position.state),
      .summary_i(frame_i.summary),
      .done_i(cursor_i.done),
      .masked_i(cursor_i.masked),
      .promotion_i(cursor_i.promotion),
      .any_blocker_i(check_info_i.any_blocker),
      .steer_i,
      .pick_o(pick),
      .selects_o(selects),
      .victim_i(victim),
      .aggressor_i(aggressor),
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
      .scan_results_i(scan_results),
      .moves_i(moves),
      .check_info_o,
      .frame_o,
      .checks_o(checks_11),
      .count_o
  );

  qd_delay #(
      .Width($bits(choice_t)),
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
      .data_i(command_i.movegen_config.mode == qd_wire_pkg::ModeChecks),
      .data_o(checks_only_11)
  );

  // Checks-only mode proposes a few moves that turn out not to check, such as some promotions.
  always_comb begin
    report_o = '{choice: choice_11, checks: checks_11};
    if (checks_only_11 && !checks_11.in_check) report_o.choice.moved = 1'b0;
  end

endmodule
