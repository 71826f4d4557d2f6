// On every board, a ray arrives at a square exactly if a piece that sends it stands back along the
// line, with nothing between that stops it.
module prove_rays
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic            clk_i,
    input piece_t   [63:0] board_i,
    input squares_t        victims_i
);

  localparam int Files[8] = '{0, 1, 1, 1, 0, -1, -1, -1};
  localparam int Ranks[8] = '{1, 1, 0, -1, -1, -1, 0, 1};

  function automatic logic arrives(int square, int d, squares_t senders, squares_t clear);
    logic open, found;
    {open, found} = 2'b10;
    for (int steps = 1; steps < 8; steps++) begin
      int file, rank;
      file = square % 8 - steps * Files[d];
      rank = square / 8 - steps * Ranks[d];
      if (file >= 0 && file < 8 && rank >= 0 && rank < 8) begin
        found = found || (open && senders[(8*rank+file)%64]);
        open = open && clear[(8*rank+file)%64];
      end
    end
    return found;
  endfunction

  // With no move made, the array scans the flipped board.
  piece_t [63:0] board_0, board_3, board_7, board_8, flipped_0;
  for (genvar s = 0; s < 64; s++) begin : g_turn
    assign board_0[s] = board_i[s].kind == None ? '0 : board_i[s];
    assign flipped_0[s^56] = board_i[s].kind == None ? '0 : {!board_i[s].own, board_i[s].kind};
  end

  qd_delay #(
      .Width($bits(board_i)),
      .Clocks(3)
  ) u_board_3 (
      .clk_i,
      .data_i(board_0),
      .data_o(board_3)
  );
  qd_delay #(
      .Width($bits(board_i)),
      .Clocks(7)
  ) u_board_7 (
      .clk_i,
      .data_i(flipped_0),
      .data_o(board_7)
  );
  qd_delay #(
      .Width($bits(board_i)),
      .Clocks(8)
  ) u_board_8 (
      .clk_i,
      .data_i(flipped_0),
      .data_o(board_8)
  );

  qd_board u_board (
      .clk_i,
      .board_i(board_0),
      .by_piece_i('1),
      .by_king_i('0),
      .tried_i('0),
      .check_square_i('0),
      .pick_i('{quiet_3: 1'b1, default: '0}),
      .selects_i('{victim_3: victims_i, default: '0}),
      .scan_i('0),
      .victim_bids_o(),
      .aggressor_bids_o(),
      .tried_o(),
      .locals_o(),
      .scan_results_o(),
      .moves_o()
  );

  // By axis, for those that depend on it.
  squares_t empty_3, probing_3, empty_7, king_7, empty_8;
  squares_t [3:0] threatening_7, lines_7, lines_8, reaching_8;
  logic [63:0][7:0] wrong_probe, wrong_threat, wrong_sight, wrong_reach;
  logic [63:0][7:0] threats, sights, reaches, probes;

  always_ff @(posedge clk_i) lines_8 <= lines_7;

  for (genvar s = 0; s < 64; s++) begin : g_square
    assign empty_3[s] = board_3[s] == '0;
    assign probing_3[s] = victims_i[s] && !board_3[s].own;
    assign empty_7[s] = board_7[s] == '0;
    assign king_7[s] = board_7[s] == {1'b1, King};
    assign empty_8[s] = board_8[s] == '0;

    for (genvar axis = 0; axis < 4; axis++) begin : g_axis
      localparam kind_t Slider = axis % 2 == 0 ? Rook : Bishop;
      assign threatening_7[axis][s] = board_7[s] inside {{1'b0, Slider}, {1'b0, Queen}};
      assign lines_7[axis][s] =
          (sights[s][axis] && threats[s][axis+4]) || (sights[s][axis+4] && threats[s][axis]);
      assign reaching_8[axis][s] = board_8[s] inside {{1'b1, Slider}, {1'b1, Queen}} &&
          (lines_8[axis][s] || !(lines_8[0][s] || lines_8[1][s] || lines_8[2][s] || lines_8[3][s]));
    end

    for (genvar d = 0; d < 8; d++) begin : g_direction
      ray_t wires;
      assign wires = u_board.g_square[s].u_square.in[d];
      assign probes[s][d] = arrives(s, d, probing_3, empty_3);
      assign threats[s][d] = arrives(s, d, threatening_7[d%4], empty_7 | king_7);
      assign sights[s][d] = arrives(s, d, king_7, empty_7);
      assign reaches[s][d] = arrives(s, d, reaching_8[d%4], empty_8);
      assign wrong_probe[s][d] = wires.probe != probes[s][d];
      assign wrong_threat[s][d] = wires.threat != threats[s][d];
      assign wrong_sight[s][d] = wires.sight != sights[s][d];
      assign wrong_reach[s][d] = wires.reach != reaches[s][d];
    end
  end

  logic [7:0] filled_q = '0;
  always_ff @(posedge clk_i) filled_q <= {filled_q[6:0], 1'b1};

  always_comb begin
    if (filled_q[7]) begin
      assert (wrong_probe == '0);
      assert (wrong_threat == '0);
      assert (wrong_sight == '0);
      assert (wrong_reach == '0);
      cover (probing_3 == 1 && probes[63][NorthEast]);
      cover (threatening_7[RisingAxis] == 1 && king_7[27] && threats[63][NorthEast]);
      cover (lines_8[FileAxis][12] && !empty_8[12] && reaches[20][North]);
    end
  end

endmodule
