// One square of the array. It holds a different position in each pipeline stage, and is wired only
// to its eight neighbours and to the squares a knight's move away.
module qd_square
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic  clk_i,
    input rank_t rank_i, // constant

    // Named by the direction of travel: north_i arrives from the square to the south. They are
    // separate ports because a simulator would take one array of them for a loop.
    input  ray_t       north_i,
    input  ray_t       north_east_i,
    input  ray_t       east_i,
    input  ray_t       south_east_i,
    input  ray_t       south_i,
    input  ray_t       south_west_i,
    input  ray_t       west_i,
    input  ray_t       north_west_i,
    output ray_t       north_o,
    output ray_t       north_east_o,
    output ray_t       east_o,
    output ray_t       south_east_o,
    output ray_t       south_o,
    output ray_t       south_west_o,
    output ray_t       west_o,
    output ray_t       north_west_o,
    input  hop_t [7:0] hops_i,
    output hop_t       hop_o,

    // Picking a move, stages 0 to 6.
    input  square_state_t state_i,
    input  pick_bus_t     pick_i,
    input  select_t       select_i,
    output bid_t          victim_bid_o,     // stage 1
    output bid_t          aggressor_bid_o,  // stage 4
    output logic          tried_o,          // stage 7
    output piece_t        flipped_o,        // stage 6: after the move, as the next mover sees it

    // Scanning the new position, stages 7 to 10. turned_i is the mirror square's turned_o.
    input  piece_t         flipped_i,
    input  scan_bus_t      scan_i,
    output local_t         local_o,
    output scan_result_t   scan_result_o,
    output square_detail_t detail_o
);

  function automatic logic slides(kind_t kind, int direction);
    return kind == Queen || kind == (direction % 2 == 0 ? Rook : Bishop);
  endfunction

  ray_t in[8]  /*verilator split_var*/;
  ray_t out[8]  /*verilator split_var*/;
  assign in[North] = north_i;
  assign in[NorthEast] = north_east_i;
  assign in[East] = east_i;
  assign in[SouthEast] = south_east_i;
  assign in[South] = south_i;
  assign in[SouthWest] = south_west_i;
  assign in[West] = west_i;
  assign in[NorthWest] = north_west_i;
  assign north_o = out[North];
  assign north_east_o = out[NorthEast];
  assign east_o = out[East];
  assign south_east_o = out[SouthEast];
  assign south_o = out[South];
  assign south_west_o = out[SouthWest];
  assign west_o = out[West];
  assign north_west_o = out[NorthWest];

  // All planes are merged at once, though not all are read that way.
  /* verilator lint_off UNUSEDSIGNAL */
  ray_t straight, diagonal, any_ray;
  hop_t any_hop;
  /* verilator lint_on UNUSEDSIGNAL */
  assign straight = in[North] | in[East] | in[South] | in[West];
  assign diagonal = in[NorthEast] | in[SouthEast] | in[SouthWest] | in[NorthWest];
  assign any_ray = straight | diagonal;
  assign any_hop = hops_i[0] | hops_i[1] | hops_i[2] | hops_i[3] |
                   hops_i[4] | hops_i[5] | hops_i[6] | hops_i[7];

  // ---- Stage 1: bid to be the victim ----

  /* verilator lint_off UNUSEDSIGNAL */  // only the piece and `tried` reach stage 6
  square_state_t at_1, at_2, at_3, at_4, at_5, at_6;
  /* verilator lint_on UNUSEDSIGNAL */
  logic pawn_target_2, pawn_target_3;
  logic tried_1, empty_1, wanted_1, may_check_1;

  assign tried_1 = at_1.tried && pick_i.masked_1;
  assign empty_1 = at_1.piece.kind == None;
  assign wanted_1 = (at_1.by_piece || at_1.by_king) && (empty_1 ? pick_i.quiet_1 : pick_i.noisy_1);
  // A promoted piece can check through the square that the pawn left, so a promotion's target need
  // not be a check square.
  assign may_check_1 = pick_i.any_victim_1 || at_1.check_square || (rank_i == LastRank && !empty_1);

  assign victim_bid_o.request = select_i.may_be_victim_1 && !tried_1 &&
      (at_1.piece.own ? pick_i.castle_1 && rank_i == HomeRank
                      : select_i.pawn_target_1 || (wanted_1 && may_check_1));
  assign victim_bid_o.value =
      at_1.piece.kind | (select_i.pawn_target_1 && rank_i == EnPassantRank ? Pawn : None);

  always_ff @(posedge clk_i) begin
    at_1 <= state_i;
    at_2 <= {at_1.piece, at_1.by_piece, at_1.by_king, tried_1, at_1.check_square};
    at_3 <= at_2;
    at_4 <= at_3;
    at_5 <= at_4;
    at_6 <= at_5;
    pawn_target_2 <= select_i.pawn_target_1;
    pawn_target_3 <= pawn_target_2;
  end

  // ---- Stage 3: the victim sends probe rays, as every kind of piece that may move to it ----

  logic empty_3, victim_3, open_3, probe_3, probe_king_3, probe_push_3, hit_3, hit_4;
  logic [1:0] probe_capture_3;
  axes_t free_3, probed_3;

  assign empty_3 = at_3.piece.kind == None;
  assign victim_3 = select_i.victim_3 && !at_3.piece.own;
  assign open_3 = victim_3 && (!empty_3 || pick_i.quiet_3);
  assign probe_3 = open_3 && at_3.by_piece;
  assign probe_king_3 = open_3 && at_3.by_king;
  assign probe_push_3 = rank_i == LastRank ? victim_3 && pawn_target_3 : probe_3 && empty_3;
  assign probe_capture_3 = {2{probe_3 && !empty_3}} |
      ({2{victim_3 && pawn_target_3 && rank_i == EnPassantRank}} & pick_i.en_passant_3);

  assign free_3 = at_3.by_piece ? pick_i.king_axes_3 : '1;
  assign probed_3 = free_3 & {
    in[SouthEast].probe || in[NorthWest].probe,
    in[East].probe || in[West].probe,
    in[NorthEast].probe || in[SouthWest].probe,
    in[North].probe || in[South].probe
  };

  logic [7:0] hit_by_kind_3;
  assign hit_by_kind_3[None] = 1'b0;
  assign hit_by_kind_3[Pawn] = (in[South].probe_pawn && free_3[FileAxis]) ||
                               (in[SouthWest].probe_pawn && free_3[RisingAxis]) ||
                               (in[SouthEast].probe_pawn && free_3[FallingAxis]);
  assign hit_by_kind_3[Knight] = any_hop.probe && !at_3.by_piece;
  assign hit_by_kind_3[Bishop] = probed_3[RisingAxis] || probed_3[FallingAxis];
  assign hit_by_kind_3[Rook] = probed_3[FileAxis] || probed_3[RankAxis];
  assign hit_by_kind_3[Queen] = |probed_3;
  assign hit_by_kind_3[King] = any_ray.probe_king || (pick_i.castle_3 && rank_i == HomeRank);
  assign hit_by_kind_3[7] = 1'b0;
  assign hit_3 = at_3.piece.own && !at_3.tried && hit_by_kind_3[at_3.piece.kind];

  always_ff @(posedge clk_i) hit_4 <= hit_3;

  // ---- Stage 4: bid to be the aggressor; the least valuable piece bids highest ----

  assign aggressor_bid_o.request = hit_4 && select_i.may_be_aggressor_4 &&
      (at_4.check_square || pick_i.checkers_4[at_4.piece.kind]);
  assign aggressor_bid_o.value = ~at_4.piece.kind;

  // ---- Stage 6: make the move, and mark the victim or the aggressor as tried ----

  always_comb begin
    if (select_i.land_rook_6) flipped_o = {1'b0, Rook};
    else if (select_i.land_6) flipped_o = {1'b0, pick_i.landing_6};
    else if (select_i.vacate_6) flipped_o = '0;
    else flipped_o = {!at_6.piece.own && at_6.piece.kind != None, at_6.piece.kind};
  end

  always_ff @(posedge clk_i) begin
    tried_o <= at_6.piece.own
        ? !pick_i.victim_spent_6 && (at_6.tried || (select_i.vacate_6 && pick_i.aggressor_spent_6))
        : at_6.tried || (select_i.land_6 && pick_i.victim_spent_6);
  end

  // ---- Stage 7: enemy attacks meet rays from the own king at each check and pin ----

  piece_t piece_7, piece_8, piece_9, piece_10;
  logic empty_7, king_7, attacked_7, checker_7;
  kind_t enemy_7;
  axes_t lines_7;

  assign empty_7 = piece_7.kind == None;
  assign king_7 = piece_7 == {1'b1, King};
  assign enemy_7 = piece_7.own ? None : piece_7.kind;
  assign attacked_7 = any_ray.threat || any_ray.threat_step || any_hop.threat;

  for (genvar axis = 0; axis < 4; axis++) begin : g_line
    assign lines_7[axis] = (in[axis].sight && in[axis+4].threat) ||
                           (in[axis+4].sight && in[axis].threat);
  end

  logic straight_check_7, diagonal_check_7;
  assign straight_check_7 = slides(enemy_7, North) && straight.sight;
  assign diagonal_check_7 = slides(enemy_7, NorthEast) && diagonal.sight;
  assign checker_7 = straight_check_7 || diagonal_check_7 ||
      (enemy_7 == Knight && any_hop.sight) || (enemy_7 == King && any_ray.sight_step) ||
      (enemy_7 == Pawn && (in[NorthEast].sight_step || in[NorthWest].sight_step));

  logic attacked_8, checker_8, seen_8, by_king_8;
  logic [1:0] sight_8, threat_8;
  axes_t lines_8;

  always_ff @(posedge clk_i) begin
    piece_7 <= flipped_i;
    piece_8 <= piece_7;
    attacked_8 <= attacked_7;
    checker_8 <= checker_7;
    lines_8 <= lines_7;
    seen_8 <= any_ray.sight || any_hop.sight;
    by_king_8 <= any_ray.sight_step && !attacked_7 && !piece_7.own;
    sight_8 <= {in[West].sight, in[East].sight};
    threat_8 <= {in[West].threat, in[East].threat};
  end

  // ---- Stage 8: own pieces send their attacks; each wire that arrives is one move ----

  logic empty_8, enemy_8, on_line_8;
  kind_t own_8;
  axes_t free_8;
  logic [7:0] pawns_8, slid_8, hopped_8;

  assign empty_8 = piece_8.kind == None;
  assign enemy_8 = !empty_8 && !piece_8.own;
  assign own_8 = piece_8.own ? piece_8.kind : None;
  assign on_line_8 = |lines_8;
  assign free_8 = on_line_8 ? lines_8 : '1;

  for (genvar d = 0; d < 8; d++) begin : g_arrival
    assign pawns_8[d] = in[d].reach_pawn && (d == North ? empty_8 : enemy_8);
    assign slid_8[d] = in[d].reach;
    assign hopped_8[d] = hops_i[d].reach;
  end

  logic [15:0] arrivals_9;
  logic [2:0] promoting_9;
  logic [1:0] pawn_capture_9;
  logic pinned_9, evasion_9, by_king_9;

  always_ff @(posedge clk_i) begin
    piece_9 <= piece_8;
    arrivals_9 <= {hopped_8, slid_8 | pawns_8};
    promoting_9 <=
        rank_i == LastRank ? {pawns_8[NorthWest], pawns_8[NorthEast], pawns_8[North]} : '0;
    pawn_capture_9 <= {in[NorthWest].reach_pawn, in[NorthEast].reach_pawn};
    pinned_9 <= on_line_8;
    evasion_9 <= checker_8 || (empty_8 && on_line_8);
    by_king_9 <= by_king_8;
  end

  // ---- Stage 9: check evasions must capture or block a single checker ----

  logic open_9, by_piece_10, by_king_10, promotion_10, target_10;
  logic [4:0] moves_10;

  assign open_9 = !piece_9.own && (scan_i.no_check_9 || (scan_i.single_check_9 && evasion_9));

  always_ff @(posedge clk_i) begin
    piece_10 <= piece_9;
    by_piece_10 <= piece_9.own ? pinned_9 : open_9 && arrivals_9 != '0;
    by_king_10 <= by_king_9;
    promotion_10 <= open_9 && promoting_9[0];
    moves_10 <= open_9 ? arrival_count(arrivals_9, promoting_9) : '0;
  end

  assign target_10 = !piece_10.own && (by_piece_10 || by_king_10);

  assign local_o = '{
          occupied_8: !empty_8,
          attacked_8: attacked_8,
          lines_8: lines_8,
          sight_8: sight_8,
          threat_8: threat_8,
          pawn_capture_9: pawn_capture_9,
          evasion_9: evasion_9,
          promotion_10: promotion_10
      };
  assign scan_result_o = '{
          checker_8: checker_8,
          check_square_8: enemy_8 ? on_line_8 : seen_8,
          blocker_8: enemy_8 && on_line_8,
          piece_10: piece_10,
          by_piece_10: by_piece_10,
          by_king_10: by_king_10,
          victim_10: target_10 && piece_10.kind != None,
          vacancy_10: target_10 && piece_10.kind == None,
          moves_10: moves_10
      };

  // ---- Stages 7 to 9 again, by kind ----

  logic [7:0] by_queen_8;
  logic [3:0] by_other_8;  // by axis
  logic near_king_8;

  for (genvar d = 0; d < 8; d++) begin : g_queen
    assign by_queen_8[d] = in[d].reach_queen;
  end
  assign by_other_8 = (slid_8[3:0] & ~by_queen_8[3:0]) | (slid_8[7:4] & ~by_queen_8[7:4]);

  logic [Rook:Pawn] checks_8;
  kinds_t attackers_9, movers_10;
  logic attacked_9;

  always_ff @(posedge clk_i) begin
    checks_8[Pawn] <= in[NorthEast].sight_step || in[NorthWest].sight_step;
    checks_8[Knight] <= any_hop.sight;
    checks_8[Bishop] <= diagonal.sight;
    checks_8[Rook] <= straight.sight;
    near_king_8 <= any_ray.sight_step;

    attackers_9[Pawn] <= pawns_8 != '0;
    attackers_9[Knight] <= any_hop.reach;
    attackers_9[Bishop] <= by_other_8[RisingAxis] || by_other_8[FallingAxis];
    attackers_9[Rook] <= by_other_8[FileAxis] || by_other_8[RankAxis];
    attackers_9[Queen] <= any_ray.reach_queen;
    attackers_9[King] <= near_king_8;
    attacked_9 <= attacked_8;

    movers_10 <= {by_king_9, open_9 ? attackers_9[Queen:Pawn] : 5'b0};
  end

  assign detail_o = '{
          mover_4: hit_4,
          checks_8: checks_8,
          blocker_8: enemy_8 && on_line_8 ? piece_8.kind : None,
          attackers_9: attackers_9,
          attacked_9: attacked_9,
          movers_10: movers_10
      };

  // ---- The wires: each direction propagates what arrives, and adds what the square sends ----

  for (genvar d = 0; d < 8; d++) begin : g_ray
    localparam bit Forward = d == North || d == NorthEast || d == NorthWest;
    localparam bit BackwardDiagonal = d == SouthWest || d == SouthEast;
    localparam int Side = d == SouthWest ? FromWest : FromEast;
    ray_t sent, propagated;

    assign sent = '{
            probe: probe_3,
            probe_king: probe_king_3,
            probe_pawn: d == South ? probe_push_3 : BackwardDiagonal && probe_capture_3[Side],
            threat: slides(enemy_7, d),
            threat_step: enemy_7 == King || (enemy_7 == Pawn && BackwardDiagonal),
            sight: king_7,
            sight_step: king_7,
            reach: slides(own_8, d) && free_8[d%4],
            reach_pawn: Forward && own_8 == Pawn && free_8[d%4],
            reach_queen: own_8 == Queen && free_8[d%4]
        };
    // Enemy rays x-ray the own king, so that it cannot step back along a checking line.
    assign propagated = '{
            probe: empty_3,
            probe_pawn: empty_3 && d == South && rank_i == SkippedRank,
            threat: empty_7 || king_7,
            sight: empty_7,
            reach: empty_8,
            reach_queen: empty_8,
            reach_pawn: empty_8 && d == North && rank_i == SkippedRank,
            default: 1'b0
        };
    assign out[d] = sent | (in[d] & propagated);
  end

  assign hop_o = '{
          probe: probe_3,
          threat: enemy_7 == Knight,
          sight: king_7,
          reach: own_8 == Knight && !on_line_8
      };

endmodule
