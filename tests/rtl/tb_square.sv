// One qd_square, holding the same piece in every stage, with a byte for each plane of its wires:
// bit d is the wire that travels in direction d.
module tb_square
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic       clk_i,
    input logic [2:0] rank_i,
    input logic [3:0] piece_i,
    input logic       by_piece_i,
    input logic       tried_i,
    input logic       is_victim_i,
    input logic [3:0] king_axes_i,
    input logic       in_check_i,

    input  logic [7:0] probe_i,
    input  logic [7:0] threat_i,
    input  logic [7:0] sight_i,
    input  logic [7:0] reach_i,
    input  logic [7:0] knight_reach_i,
    output logic [7:0] probe_o,
    output logic [7:0] threat_o,
    output logic [7:0] threat_step_o,
    output logic [7:0] sight_o,
    output logic [7:0] reach_o,
    output logic [7:0] reach_pawn_o,
    output logic       knight_threat_o,
    output logic       knight_reach_o,

    output logic [3:0] victim_bid_o,
    output logic [3:0] aggressor_bid_o,
    input  logic [2:0] landing_i,        // a rook lands, a queen lands, the piece leaves
    output logic [3:0] flipped_o,
    output logic       checker_o,
    output logic       by_piece_o,
    output logic [4:0] moves_o
);

  ray_t in[8]  /*verilator split_var*/;
  hop_t [7:0] hops;
  pick_bus_t pick;
  select_t select;

  // The array's testbench covers the outputs that are left unread.
  /* verilator lint_off UNUSEDSIGNAL */
  ray_t out[8]  /*verilator split_var*/;
  hop_t hop;
  scan_result_t scan_result;
  local_t locals;
  square_detail_t detail;
  logic tried;
  /* verilator lint_on UNUSEDSIGNAL */

  for (genvar d = 0; d < 8; d++) begin : g_wire
    assign in[d] = '{
            probe: probe_i[d],
            threat: threat_i[d],
            sight: sight_i[d],
            reach: reach_i[d],
            default: 1'b0
        };
    assign hops[d] = '{reach: knight_reach_i[d], default: 1'b0};
    assign probe_o[d] = out[d].probe;
    assign threat_o[d] = out[d].threat;
    assign threat_step_o[d] = out[d].threat_step;
    assign sight_o[d] = out[d].sight;
    assign reach_o[d] = out[d].reach;
    assign reach_pawn_o[d] = out[d].reach_pawn;
  end

  always_comb begin
    pick = '0;
    {pick.masked_1, pick.noisy_1, pick.quiet_1, pick.any_victim_1, pick.quiet_3} = '1;
    pick.checkers_4 = '1;
    pick.king_axes_3 = king_axes_i;
    select = '0;
    {select.may_be_victim_1, select.may_be_aggressor_4} = '1;
    select.victim_3 = is_victim_i;
    {select.land_rook_6, select.land_6, select.vacate_6} = landing_i;
    pick.landing_6 = Queen;
  end

  qd_square u_square (
      .clk_i,
      .rank_i,
      .north_i(in[0]),
      .north_east_i(in[1]),
      .east_i(in[2]),
      .south_east_i(in[3]),
      .south_i(in[4]),
      .south_west_i(in[5]),
      .west_i(in[6]),
      .north_west_i(in[7]),
      .north_o(out[0]),
      .north_east_o(out[1]),
      .east_o(out[2]),
      .south_east_o(out[3]),
      .south_o(out[4]),
      .south_west_o(out[5]),
      .west_o(out[6]),
      .north_west_o(out[7]),
      .hops_i(hops),
      .hop_o(hop),
      .state_i({piece_i, by_piece_i, 1'b0, tried_i, 1'b0}),
      .pick_i(pick),
      .select_i(select),
      .victim_bid_o,
      .aggressor_bid_o,
      .tried_o(tried),
      .flipped_o,
      .flipped_i(piece_i),
      .scan_i({!in_check_i, 1'b1}),
      .local_o(locals),
      .detail_o(detail),
      .scan_result_o(scan_result)
  );

  assign {knight_threat_o, knight_reach_o} = {hop.threat, hop.reach};
  assign {checker_o, by_piece_o, moves_o} = {
    scan_result.checker_8, scan_result.by_piece_10, scan_result.moves_10
  };

endmodule
