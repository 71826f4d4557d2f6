// Controls stages 7 to 11, the scan: gathers the new position's checks, pins and legal targets from
// the squares into a frame, and adds castling and en passant.
module qd_scanner
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic clk_i,

    // Stage 7.
    input state_t  state_i,
    input square_t arrival_i,

    output scan_bus_t           scan_o,
    input  local_t              locals_i      [64],
    input  scan_results_t       scan_results_i,
    input  logic          [4:0] moves_i       [64],

    output check_info_t check_info_o,  // stage 9, of the position before the flip
    output frame_t      frame_o,       // stage 11
    output checks_t     checks_o,      // stage 11
    output count_t      count_o        // stage 12
);

  state_t state_8, state_9, state_10;
  square_t arrival_8;
  logic [7:0] occupied_8, attacked_8, pinned_8, promotions_10;
  logic [1:0] castles_8, castles_9, castles_10, en_passant_10;
  logic in_check_9, double_check_9, direct_9;
  checks_t checks_10;

  for (genvar f = 0; f < 8; f++) begin : g_file
    assign occupied_8[f] = locals_i[8*HomeRank+f].occupied_8;
    assign attacked_8[f] = locals_i[8*HomeRank+f].attacked_8;
    assign pinned_8[f] = locals_i[8*HomeRank+f].lines_8[RankAxis];
    assign promotions_10[f] = locals_i[8*LastRank+f].promotion_10;
  end

  for (genvar side = 0; side < 2; side++) begin : g_castling
    qd_castling #(
        .Side(side)
    ) u_castling (
        .king_i(state_8.own_king.file),
        .rook_i(state_8.own_rooks[side]),
        .occupied_i(occupied_8),
        .attacked_i(attacked_8),
        .pinned_i(pinned_8),
        .legal_o(castles_8[side])
    );
  end

  qd_en_passant u_en_passant (
      .clk_i,
      .file_i(state_8.en_passant),
      .scan_i(scan_o),
      .locals_i,
      .legal_o(en_passant_10)
  );

  qd_move_counter u_counter (
      .clk_i,
      .arrivals_i(moves_i),
      .by_king_i(scan_results_i.by_king_10),
      .special_i({castles_10, en_passant_10}),
      .count_o
  );

  assign scan_o = '{no_check_9: !in_check_9, single_check_9: !double_check_9};

  always_ff @(posedge clk_i) begin
    {state_8, state_9, state_10} <= {state_i, state_8, state_9};
    {castles_9, castles_10} <= {castles_8, castles_9};
    arrival_8 <= arrival_i;

    in_check_9 <= scan_results_i.checkers_8 != '0;
    double_check_9 <= more_than_one(scan_results_i.checkers_8);
    direct_9 <= scan_results_i.checkers_8[arrival_8];
    check_info_o <= '{
        any_blocker: scan_results_i.blockers_8 != '0,
        squares: mirrored_squares(scan_results_i.check_square_8)
    };

    checks_10 <= '{
        in_check: in_check_9,
        direct: direct_9,
        discovered: double_check_9 || (in_check_9 && !direct_9),
        double_check: double_check_9
    };

    checks_o <= checks_10;
    frame_o.position <= '{board: scan_results_i.board_10, state: state_10};
    frame_o.by_piece <= scan_results_i.by_piece_10;
    frame_o.by_king <= scan_results_i.by_king_10;
    frame_o.summary <= '{
        noisy: scan_results_i.victims_10 != '0 || promotions_10 != '0 || en_passant_10 != '0,
        quiet: scan_results_i.vacancies_10 != '0,
        castles: castles_10,
        en_passant: en_passant_10,
        promotions: promotions_10
    };
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(4)
  `QD_ASSERT(CheckHasAKind, checks_o.in_check == (checks_o.direct || checks_o.discovered))
  `QD_ASSERT_IF(DoubleCheckIsDiscovered, checks_o.double_check, checks_o.discovered)
  `QD_ASSERT_IF(NoPromotionInDoubleCheck, checks_o.double_check, frame_o.summary.promotions == '0)
  `QD_ASSERT_IF(NoEnPassantInDoubleCheck, checks_o.double_check, frame_o.summary.en_passant == '0)
`endif

endmodule
