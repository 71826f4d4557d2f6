// The 64 squares and the wires between them. There is no logic here.
module qd_board
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic clk_i,

    // Stage 0.
    input piece_t   [63:0] board_i,
    input squares_t        by_piece_i,
    input squares_t        by_king_i,
    input squares_t        tried_i,
    input squares_t        check_square_i,

    input  pick_bus_t pick_i,
    input  selects_t  selects_i,
    output bids_t     victim_bids_o,
    output bids_t     aggressor_bids_o,
    output squares_t  tried_o,

    input  scan_bus_t             scan_i,
    output local_t                locals_o      [64],
    output scan_results_t         scan_results_o,
    output logic           [ 4:0] moves_o       [64],
    output square_detail_t [63:0] details_o
);

  localparam int RayFiles[8] = '{0, 1, 1, 1, 0, -1, -1, -1};
  localparam int RayRanks[8] = '{1, 1, 0, -1, -1, -1, 0, 1};
  localparam int HopFiles[8] = '{1, 2, 2, 1, -1, -2, -2, -1};
  localparam int HopRanks[8] = '{2, 1, -1, -2, -2, -1, 1, 2};

  // The square from which a step of this size leads to `square`, or -1 off the board.
  function automatic int source(int square, int files, int ranks);
    int file, rank;
    file = square % 8 - files;
    rank = square / 8 - ranks;
    return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? 8 * rank + file : -1;
  endfunction

  // Rays that leave the board go nowhere.
  /* verilator lint_off UNUSEDSIGNAL */
  ray_t rays[64][8]  /*verilator split_var*/;
  /* verilator lint_on UNUSEDSIGNAL */
  hop_t hops[64]  /*verilator split_var*/;
  piece_t flipped[64]  /*verilator split_var*/;

  for (genvar s = 0; s < 64; s++) begin : g_square
    ray_t rays_in[8]  /*verilator split_var*/;
    hop_t [7:0] hops_in;
    bid_t victim_bid, aggressor_bid;
    scan_result_t scan_result;

    for (genvar d = 0; d < 8; d++) begin : g_wire
      localparam int RaySource = source(s, RayFiles[d], RayRanks[d]);
      localparam int HopSource = source(s, HopFiles[d], HopRanks[d]);
      if (RaySource < 0) begin : g_no_ray
        assign rays_in[d] = '0;
      end else begin : g_ray
        assign rays_in[d] = rays[RaySource][d];
      end
      if (HopSource < 0) begin : g_no_hop
        assign hops_in[d] = '0;
      end else begin : g_hop
        assign hops_in[d] = hops[HopSource];
      end
    end

    qd_square u_square (
        .clk_i,
        .rank_i(rank_t'(s / 8)),
        .north_i(rays_in[North]),
        .north_east_i(rays_in[NorthEast]),
        .east_i(rays_in[East]),
        .south_east_i(rays_in[SouthEast]),
        .south_i(rays_in[South]),
        .south_west_i(rays_in[SouthWest]),
        .west_i(rays_in[West]),
        .north_west_i(rays_in[NorthWest]),
        .north_o(rays[s][North]),
        .north_east_o(rays[s][NorthEast]),
        .east_o(rays[s][East]),
        .south_east_o(rays[s][SouthEast]),
        .south_o(rays[s][South]),
        .south_west_o(rays[s][SouthWest]),
        .west_o(rays[s][West]),
        .north_west_o(rays[s][NorthWest]),
        .hops_i(hops_in),
        .hop_o(hops[s]),
        .state_i({board_i[s], by_piece_i[s], by_king_i[s], tried_i[s], check_square_i[s]}),
        .pick_i,
        .select_i({
          selects_i.may_be_victim_1[s],
          selects_i.pawn_target_1[s],
          selects_i.victim_3[s],
          selects_i.may_be_aggressor_4[s],
          selects_i.vacate_6[s],
          selects_i.land_6[s],
          selects_i.land_rook_6[s]
        }),
        .victim_bid_o(victim_bid),
        .aggressor_bid_o(aggressor_bid),
        .tried_o(tried_o[s]),
        .flipped_o(flipped[s]),
        .flipped_i(flipped[s^56]),
        .scan_i,
        .local_o(locals_o[s]),
        .scan_result_o(scan_result),
        .detail_o(details_o[s])
    );

    assign victim_bids_o.requests[s] = victim_bid.request;
    assign aggressor_bids_o.requests[s] = aggressor_bid.request;
    for (genvar b = 0; b < 3; b++) begin : g_value
      assign victim_bids_o.values[b][s] = victim_bid.value[b];
      assign aggressor_bids_o.values[b][s] = aggressor_bid.value[b];
    end

    assign scan_results_o.checkers_8[s] = scan_result.checker_8;
    assign scan_results_o.check_square_8[s] = scan_result.check_square_8;
    assign scan_results_o.blockers_8[s] = scan_result.blocker_8;
    assign scan_results_o.board_10[s] = scan_result.piece_10;
    assign scan_results_o.by_piece_10[s] = scan_result.by_piece_10;
    assign scan_results_o.by_king_10[s] = scan_result.by_king_10;
    assign scan_results_o.victims_10[s] = scan_result.victim_10;
    assign scan_results_o.vacancies_10[s] = scan_result.vacancy_10;
    assign moves_o[s] = scan_result.moves_10;
  end

endmodule
