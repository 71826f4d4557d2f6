// qd_array with its structs as plain ports. Each bit of late_i adds a register to one output.
module tb_array
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic       clk_i,
    input logic [4:0] late_i,

    input logic        null_move_i,
    input logic [ 3:0] en_passant_i,
    input logic [ 1:0] mode_i,
    input logic [14:0] hash_i,
    input logic [29:0] killers_i,

    input logic [255:0] board_i,
    input logic [ 31:0] state_i,
    input logic [ 63:0] by_piece_i,
    input logic [ 63:0] by_king_i,
    input logic [ 13:0] summary_i,
    input logic [  9:0] steps_i,
    input logic [ 63:0] tried_i,
    input logic         any_blocker_i,
    input logic [ 63:0] check_square_i,

    output logic [  9:0] steps_o,
    output logic [ 63:0] tried_o,
    output logic         any_blocker_o,
    output logic [ 63:0] check_square_o,
    output logic         moved_o,
    output logic         more_o,
    output logic         in_check_o,
    output logic [ 31:0] move_o,
    output logic [255:0] board_o,
    output logic [ 31:0] state_o,
    output logic [ 63:0] by_piece_o,
    output logic [ 63:0] by_king_o,
    output logic [ 13:0] summary_o,
    output logic [  8:0] count_o
);

  cursor_t cursor, cursor_q;
  check_info_t check_info, check_info_q;
  report_t report, report_q, shown;
  frame_t frame, frame_q;
  count_t count, count_q;

  qd_array u_array (
      .clk_i,
      .command_i({null_move_i, en_passant_i, killers_i, hash_i, mode_i}),
      .frame_i({summary_i, by_king_i, by_piece_i, board_i, state_i}),
      .cursor_i({steps_i, tried_i}),
      .check_info_i({any_blocker_i, check_square_i}),
      .steer_i('0),
      /* verilator lint_off PINCONNECTEMPTY */  // searches test it
      .detail_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .cursor_o(cursor),
      .check_info_o(check_info),
      .report_o(report),
      .frame_o(frame),
      .count_o(count)
  );

  always_ff @(posedge clk_i) begin
    {cursor_q, check_info_q, report_q, frame_q, count_q} <= {
      cursor, check_info, report, frame, count
    };
  end

  assign {steps_o, tried_o} = late_i[0] ? cursor_q : cursor;
  assign {any_blocker_o, check_square_o} = late_i[1] ? check_info_q : check_info;
  assign shown = late_i[2] ? report_q : report;
  assign {summary_o, by_king_o, by_piece_o, board_o, state_o} = late_i[3] ? frame_q : frame;
  assign count_o = late_i[4] ? count_q : count;

  move_word_t move;
  assign move = '{
          move: shown.choice.move,
          capture: shown.choice.capture,
          en_passant: shown.choice.en_passant,
          castle: shown.choice.castle,
          direct_check: shown.checks.direct,
          discovered_check: shown.checks.discovered,
          double_check: shown.checks.double_check,
          default: '0
      };
  assign move_o = move;
  assign {moved_o, more_o, in_check_o} = {
    shown.choice.moved, shown.choice.more, shown.checks.in_check
  };

endmodule
