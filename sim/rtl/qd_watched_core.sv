// qd_core for waveforms, with some of its array's signals brought out for `explain`.
module qd_watched_core
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [31:0] request_word_i,
    input  logic        request_last_i,
    output logic        reply_valid_o,
    input  logic        reply_ready_i,
    output logic [31:0] reply_word_o,
    output logic        reply_last_o,

    /* verilator tracing_off */
    // By stage: whether it holds a job's scan of the enemy's side, or of the root.
    output logic [15:0] scanning_enemy_o,
    output logic [15:0] scanning_root_o,

    // By square, and then by the direction in which a ray arrives, or by axis.
    output logic [ 7:0] threats_7_o     [64],
    output logic [ 7:0] sights_7_o      [64],
    output logic [ 7:0] reaches_8_o     [64],
    output logic [ 3:0] lines_8_o       [64],
    output logic [63:0] attacked_8_o,
    output logic [63:0] checkers_8_o,
    output logic [63:0] check_square_9_o,
    output logic [63:0] by_piece_11_o,
    output logic [63:0] by_king_11_o
);

  /* verilator tracing_on */
  qd_core u_core (
      .sdram_i('0),
      /* verilator lint_off PINCONNECTEMPTY */
      .sdram_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .*
  );
  /* verilator tracing_off */

  `define LANE u_core.g_lane[0].u_lane
  `define SQUARE `LANE.u_array.u_board.g_square[s].u_square
  `define ARRIVING(plane) \
      {`SQUARE.north_west_i.plane, `SQUARE.west_i.plane, `SQUARE.south_west_i.plane, \
       `SQUARE.south_i.plane, `SQUARE.south_east_i.plane, `SQUARE.east_i.plane, \
       `SQUARE.north_east_i.plane, `SQUARE.north_i.plane}

  for (genvar stage = 0; stage < Contexts; stage++) begin : g_stage
    assign scanning_enemy_o[stage] = `LANE.slots_q[stage].phase == ScanEnemy;
    assign scanning_root_o[stage] = `LANE.slots_q[stage].phase == ScanRoot;
  end

  for (genvar s = 0; s < 64; s++) begin : g_square
    assign threats_7_o[s] = `ARRIVING(threat);
    assign sights_7_o[s] = `ARRIVING(sight);
    assign reaches_8_o[s] = `ARRIVING(reach);
    assign lines_8_o[s] = `SQUARE.lines_8;
    assign attacked_8_o[s] = `SQUARE.attacked_8;
  end

  assign checkers_8_o = `LANE.u_array.scan_results.checkers_8;
  assign check_square_9_o = `LANE.new_check_info.squares;
  assign by_piece_11_o = `LANE.new_frame.by_piece;
  assign by_king_11_o = `LANE.new_frame.by_king;

endmodule
