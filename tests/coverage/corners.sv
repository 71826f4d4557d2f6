// Functional coverage: counts the rare chess rules and states that a lane sees.
module corners
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  /* verilator lint_off UNUSEDSIGNAL */  // a corner reads a few fields of a struct

  `define PICKER qd_lane.u_array.u_picker
  `define SCANNER qd_lane.u_array.u_scanner
  `define CORNER(name, condition) name: cover property (@(posedge clk_i) running_q && (condition))

  // Until its first reset, a lane holds noise.
  logic running_q = 1'b0, reset_q = 1'b0;
  phase_e phases[Contexts];

  always_ff @(posedge clk_i) {running_q, reset_q} <= {running_q || (reset_q && rst_ni), !rst_ni};
  always_comb for (int s = 0; s < Contexts; s++) phases[s] = qd_lane.slots_q[s].phase;

  // ---- Hints ----

  piece_t named_0, target_0;
  logic hinted_0, no_castling_0, enemy_target_0, pinned_0, hinted_6, reached_6;

  assign hinted_0 = phases[0] == MakeMove && `PICKER.pass_0.hinted;
  assign named_0 = qd_lane.frame_q.position.board[`PICKER.pass_0.named.from];
  assign target_0 = qd_lane.frame_q.position.board[`PICKER.pass_0.named.to];
  assign no_castling_0 = qd_lane.frame_q.summary.castles == '0;
  assign enemy_target_0 = !target_0.own && target_0.kind != None;
  assign pinned_0 = qd_lane.frame_q.by_piece[`PICKER.pass_0.named.from];
  assign hinted_6 = phases[6] == MakeMove && `PICKER.pass_6.hinted;
  assign reached_6 = `PICKER.aggressor_i.found;

  `CORNER(hint_from_an_empty_square, hinted_0 && named_0.kind == None);
  `CORNER(hint_for_an_enemy_piece, hinted_0 && named_0.kind != None && !named_0.own);
  `CORNER(hint_onto_an_own_piece, hinted_0 && named_0.own && named_0.kind != King && target_0.own);
  `CORNER(hint_for_a_pinned_knight, hinted_0 && named_0 == {1'b1, Knight} && pinned_0);
  `CORNER(hint_to_castle_illegally,
          hinted_0 && named_0 == {1'b1, King} && target_0 == {1'b1, Rook} && no_castling_0);
  `CORNER(hint_of_a_capture_as_killer,
          hinted_0 && !`PICKER.step_0[StepHash] && named_0.own && enemy_target_0);
  `CORNER(hint_out_of_reach, hinted_6 && `PICKER.victim_6.found && !reached_6);
  `CORNER(hint_lacks_its_promotion,
          hinted_6 && reached_6 && `PICKER.promotes_6 && !`PICKER.promotion_fits_6);
  `CORNER(hint_has_a_false_promotion,
          hinted_6 && reached_6 && !`PICKER.promotes_6 && !`PICKER.promotion_fits_6);
  `CORNER(hint_repeated, hinted_6 && reached_6 && `PICKER.promotion_fits_6 && `PICKER.repeated_6);

  // ---- Pins, by their direction from the king ----

  logic legal_8, legal_9;  // the position being scanned is one that the job can reach
  axes_t above_8, below_8;

  always_ff @(posedge clk_i) begin
    legal_8 <= running_q &&
        (phases[7] == ScanRoot || (phases[7] == MakeMove && qd_lane.u_array.choice_7.moved));
    legal_9 <= running_q && legal_8;
  end

  always_comb begin
    {above_8, below_8} = '0;
    for (int s = 0; s < 64; s++) begin
      if (legal_8 && `SCANNER.locals_i[s].occupied_8 &&
          !`SCANNER.scan_results_i.blockers_8[s]) begin
        if (6'(s) > `SCANNER.state_8.own_king) above_8 |= `SCANNER.locals_i[s].lines_8;
        else below_8 |= `SCANNER.locals_i[s].lines_8;
      end
    end
  end

  `CORNER(pin_north, above_8[FileAxis]);
  `CORNER(pin_north_east, above_8[RisingAxis]);
  `CORNER(pin_east, above_8[RankAxis]);
  `CORNER(pin_south_east, below_8[FallingAxis]);
  `CORNER(pin_south, below_8[FileAxis]);
  `CORNER(pin_south_west, below_8[RisingAxis]);
  `CORNER(pin_west, below_8[RankAxis]);
  `CORNER(pin_north_west, above_8[FallingAxis]);

  // ---- Castling that is refused for one reason alone ----

  logic [1:0] blocked_8, in_check_8, crosses_8, lands_8, blocks_8;

  for (genvar side = 0; side < 2; side++) begin : g_side
    `define CASTLING `SCANNER.g_castling[side].u_castling
    logic [7:0] attacks;
    logic wanted, clear, pinned;
    assign attacks = `CASTLING.king_path & `SCANNER.attacked_8;
    assign wanted = legal_8 && `CASTLING.rook_i.valid;
    assign clear = ((`CASTLING.king_path | `CASTLING.rook_path) & `CASTLING.others) == '0;
    assign pinned = `SCANNER.pinned_8[`CASTLING.rook_i.file];
    assign blocked_8[side] = wanted && !clear && attacks == '0 && !pinned;
    assign in_check_8[side] = wanted && clear && attacks == 8'd1 << `CASTLING.king_i;
    assign lands_8[side] = wanted && clear && attacks == 8'd1 << CastledKingFile[side];
    assign crosses_8[side] = wanted && clear && attacks != '0 && !attacks[`CASTLING.king_i] &&
        !attacks[CastledKingFile[side]];
    assign blocks_8[side] = wanted && clear && attacks == '0 && pinned;
  end

  `CORNER(short_castling_blocked, blocked_8[Short]);
  `CORNER(short_castling_out_of_check, in_check_8[Short]);
  `CORNER(short_castling_through_check, crosses_8[Short]);
  `CORNER(short_castling_into_check, lands_8[Short]);
  `CORNER(long_castling_blocked, blocked_8[Long]);
  `CORNER(long_castling_out_of_check, in_check_8[Long]);
  `CORNER(long_castling_through_check, crosses_8[Long]);
  `CORNER(long_castling_into_check, lands_8[Long]);
  // On the short side, the king or the rook needs the square of the piece that pins.
  `CORNER(long_castling_with_a_pinned_rook, blocks_8[Long]);

  // ---- En passant that would uncover a check on the mover's king ----

  `define PASSANT `SCANNER.u_en_passant
  logic refused_9, diagonal_9;

  assign refused_9 = legal_9 && `SCANNER.state_9.en_passant.valid &&
      (`PASSANT.captures_9[`PASSANT.file_9] & ~`PASSANT.safe_9) != '0;
  always_ff @(posedge clk_i) diagonal_9 <= `PASSANT.blocks_8[`PASSANT.file_i.file];

  `CORNER(en_passant_opens_own_rank, refused_9 && !diagonal_9);
  `CORNER(en_passant_opens_own_diagonal, refused_9 && diagonal_9);

  // ---- Checks ----

  choice_t choice;
  checks_t checks;

  assign choice = phases[ReportLatency] == MakeMove && qd_lane.report.choice.moved ?
      qd_lane.report.choice : '0;
  assign checks = choice.moved ? qd_lane.report.checks : '0;

  `CORNER(en_passant_uncovers_check, choice.en_passant && checks.discovered);
  `CORNER(en_passant_uncovers_two_checks,
          choice.en_passant && checks.double_check && !checks.direct);
  `CORNER(promotion_checks, choice.move.promotion != None && checks.direct);
  `CORNER(promotion_uncovers_check, choice.move.promotion != None && checks.discovered);
  `CORNER(castling_checks, choice.castle && checks.in_check);
  `CORNER(double_check, checks.double_check);

  // ---- Stacks and aborts ----

  slot_t slot;
  assign slot = qd_lane.slots_q[DecideStage];

  `CORNER(full_stack_in_perft, slot.phase == MakeMove && slot.ply == ply_t'(MaxPerftDepth - 2));
  `CORNER(abort_in_enemy_scan, qd_lane.aborted && slot.phase == ScanEnemy);
  `CORNER(abort_in_root_scan, qd_lane.aborted && slot.phase == ScanRoot);
  `CORNER(abort_in_move, qd_lane.aborted && slot.phase == MakeMove);
  `CORNER(abort_in_store_low, qd_lane.aborted && slot.phase == StoreLow);
  `CORNER(abort_in_store_high, qd_lane.aborted && slot.phase == StoreHigh);

endmodule

bind qd_lane corners u_corners (.*);
