// Controls stages 0 to 6: staged move generation in MVV-LVA order. Each pass picks one move, makes
// it, and advances the node's cursor.
module qd_move_picker
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic clk_i,

    // Stage 0. The squares take the masks themselves.
    input command_t            command_i,
    input state_t              state_i,
    input move_summary_t       summary_i,
    input steps_t              done_i,
    input logic                masked_i,
    input logic          [1:0] promotion_i,
    input logic                any_blocker_i,

    input steer_t steer_i,

    output pick_bus_t pick_o,
    output selects_t  selects_o,
    input  winner_t   victim_i,    // stage 3
    input  winner_t   aggressor_i, // stage 6

    // Stage 7.
    output steps_t        done_o,
    output logic          masked_o,
    output logic    [1:0] promotion_o,
    output choice_t       choice_o,
    output state_t        state_o,      // of the new position
    output square_t       arrival_o     // in the new position: where a direct check would come from
);

  // What a pass carries from stage to stage. Each stage reads its own part.
  typedef struct packed {
    command_t   command;
    state_t     state;
    steps_t     step;         // one-hot, or zero when there is nothing to do
    steps_t     done;
    logic       later_steps;
    logic [1:0] promotion;
    logic [1:0] en_passant;
    logic       quiet;
    logic       hinted;
    move_t      named;        // the hint, or the destination of a castling step
    logic [1:0] castle;
    logic       steered;
  } pass_t;

  /* verilator lint_off UNUSEDSIGNAL */
  pass_t pass_0, pass_1, decoded_1, pass_2, pass_3, pass_4, pass_5, steered_5, pass_6;
  winner_t victim_3, victim_4, victim_5, victim_6, steered_6, aggressor_6;
  movegen_config_t movegen_config_6;
  state_t state_6;
  /* verilator lint_on UNUSEDSIGNAL */

  assign movegen_config_6 = pass_6.command.movegen_config;
  assign state_6 = pass_6.state;

  always_ff @(posedge clk_i) begin
    {pass_1, pass_2, pass_3} <= {pass_0, decoded_1, pass_2};
    {pass_4, pass_5, pass_6} <= {pass_3, pass_4, steered_5};
    {victim_4, victim_5, victim_6} <= {victim_3, victim_4, victim_5};
  end

  // ---- A search's move takes the place of the arbiters' ----

  always_comb begin
    victim_3 = victim_i;
    if (pass_3.steered) {victim_3.found, victim_3.square} = {steer_i.moves_3, steer_i.to_3};
    steered_5 = pass_5;
    if (pass_5.steered) begin
      steered_5.hinted = 1'b1;
      steered_5.named.promotion = steer_i.promotion_5;
      steered_5.castle = victim_5.found ? steer_i.castle_5 : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    steered_6 <= victim_5.found ? {2'b10, ~steer_i.kind_5, steer_i.from_5} : '0;
  end
  assign aggressor_6 = pass_6.steered ? steered_6 : aggressor_i;

  // ---- Stage 0: the first step that is not done ----

  movegen_config_t movegen_config_0;
  logic quiets_0;
  steps_t pending_0, step_0;

  assign movegen_config_0 = command_i.movegen_config;
  assign quiets_0 = movegen_config_0.mode != ModeCaptures;
  assign pending_0 = {7{!command_i.null_move}} & ~done_i & {
    quiets_0 && summary_i.quiet,
    {2{quiets_0}} & summary_i.castles,
    quiets_0 && movegen_config_0.killers[1] != '0,
    quiets_0 && movegen_config_0.killers[0] != '0,
    summary_i.noisy,
    movegen_config_0.hash != '0
  };

  always_comb begin
    for (int s = 0; s < $bits(steps_t); s++) begin
      step_0[s] = pending_0[s] && (pending_0 & steps_t'((1 << s) - 1)) == '0;
    end
    pass_0 = '0;
    pass_0.command = command_i;
    pass_0.state = state_i;
    pass_0.steered = steer_i.active_0;
    pass_0.step = step_0;
    pass_0.done = done_i;
    pass_0.later_steps = (pending_0 & ~step_0) != '0;
    pass_0.promotion = promotion_i;
    pass_0.en_passant = summary_i.en_passant;
    pass_0.quiet = step_0[StepHash] ? quiets_0 : step_0[StepQuiet:StepKiller] != '0;
    pass_0.hinted = step_0[StepHash] || step_0[StepKiller+:2] != '0;
    pass_0.castle = summary_i.castles;
    if (pending_0[StepHash]) pass_0.named = movegen_config_0.hash;
    else if (pending_0[StepKiller]) pass_0.named = movegen_config_0.killers[0];
    else if (pending_0[StepKiller+1]) pass_0.named = movegen_config_0.killers[1];
    else if (pending_0[StepCastle+Short]) pass_0.named.to.file = state_i.own_rooks[Short].file;
    else pass_0.named.to.file = state_i.own_rooks[Long].file;
  end

  // ---- Stage 1: which squares may bid as victims ----

  logic masked_1, any_victim_1, noisy_1, sweep_1;
  logic [7:0] promotions_1;

  always_ff @(posedge clk_i) begin
    masked_1 <= masked_i && !steer_i.active_0;
    any_victim_1 <= movegen_config_0.mode != ModeChecks || any_blocker_i;
    noisy_1 <= pending_0[StepHash] || pending_0[StepNoisy] || steer_i.active_0;
    sweep_1 <= step_0[StepNoisy] || step_0[StepQuiet];
    promotions_1 <= summary_i.promotions;
  end

  // From here on, `castle` says which castling this pass tries, not which are legal.
  always_comb begin
    decoded_1 = pass_1;
    for (int side = 0; side < 2; side++) begin
      decoded_1.castle[side] = pass_1.castle[side] && pass_1.quiet && !sweep_1 &&
          pass_1.named.to == {HomeRank, pass_1.state.own_rooks[side].file};
    end
  end

  assign pick_o.masked_1 = masked_1;
  assign pick_o.noisy_1 = noisy_1;
  assign pick_o.quiet_1 = pass_1.quiet;
  assign pick_o.castle_1 = decoded_1.castle != '0;
  assign pick_o.any_victim_1 = any_victim_1;
  assign selects_o.may_be_victim_1 = {64{sweep_1}} | square_mask(pass_1.named.to, 1'b1);

  square_t en_passant_1;
  squares_t en_passant_mask_1;
  assign en_passant_1 = {EnPassantRank, pass_1.state.en_passant.file};
  assign en_passant_mask_1 = square_mask(en_passant_1, noisy_1 && pass_1.en_passant != '0);
  assign selects_o.pawn_target_1 = {promotions_1 & {8{noisy_1}}, 56'b0} | en_passant_mask_1;

  // ---- Stage 3: the victim sends probe rays ----

  function automatic axes_t shared_axes(square_t a, square_t b);
    axes_t axes;
    axes[FileAxis] = a.file == b.file;
    axes[RankAxis] = a.rank == b.rank;
    axes[RisingAxis] = 4'(a.rank) - 4'(a.file) == 4'(b.rank) - 4'(b.file);
    axes[FallingAxis] = 4'(a.rank) + 4'(a.file) == 4'(b.rank) + 4'(b.file);
    return axes;
  endfunction

  square_t to_3;
  axes_t enemy_axes_3;
  logic straight_3, diagonal_3;
  logic [7:0] checkers_3, checkers_4;

  assign to_3 = victim_3.square;
  assign selects_o.victim_3 = square_mask(to_3, victim_3.found);
  assign pick_o.quiet_3 = pass_3.quiet || pass_3.steered;
  assign pick_o.castle_3 = pass_3.castle != '0;
  assign pick_o.en_passant_3 = pass_3.en_passant;
  assign pick_o.king_axes_3 = shared_axes(to_3, pass_3.state.own_king);

  // In checks-only mode, the victim's line to the enemy king says which kinds of piece would check
  // from there. A check square that is on no line is a knight's move from the king.
  assign enemy_axes_3 = shared_axes(to_3, pass_3.state.enemy_king);
  assign straight_3 = enemy_axes_3[FileAxis] || enemy_axes_3[RankAxis];
  assign diagonal_3 = enemy_axes_3[RisingAxis] || enemy_axes_3[FallingAxis];

  always_comb begin
    checkers_3 = '0;
    checkers_3[Pawn] = diagonal_3 || to_3.rank == LastRank ||
        to_3 == {EnPassantRank, pass_3.state.en_passant.file};
    checkers_3[Knight] = !straight_3 && !diagonal_3;
    checkers_3[Bishop] = diagonal_3;
    checkers_3[Rook] = straight_3;
    checkers_3[Queen] = straight_3 || diagonal_3;
    checkers_3[King] = pass_3.castle != '0;
    if (pass_3.command.movegen_config.mode != ModeChecks) checkers_3 = '1;
  end

  always_ff @(posedge clk_i) checkers_4 <= checkers_3;

  // ---- Stage 4: which squares may bid as aggressors ----

  assign pick_o.checkers_4 = checkers_4;
  assign selects_o.may_be_aggressor_4 = {64{!pass_4.hinted}} | square_mask(pass_4.named.from, 1'b1);

  // ---- Stage 6: make the move, and advance the cursor ----

  logic castle_6, on_en_passant_6, en_passant_6, promotes_6, finished_6, repeated_6;
  logic aggressor_spent_6, victim_spent_6;
  square_t land_6, rook_land_6, en_passant_victim_6;
  squares_t origin_mask_6, rook_mask_6, en_passant_mask_6;
  kind_t kind_6, promotion_6, landing_6;
  move_t move_6;

  always_ff @(posedge clk_i) begin
    castle_6 <= steered_5.castle != '0;
    on_en_passant_6 <= pass_5.en_passant != '0 &&
        victim_5.square == {EnPassantRank, pass_5.state.en_passant.file};
    land_6 <= steered_5.castle != '0 ? {HomeRank, CastledKingFile[steered_5.castle[Long]]}
                                     : victim_5.square;
  end

  assign kind_6 = ~aggressor_6.value;
  assign en_passant_6 = kind_6 == Pawn && on_en_passant_6;
  assign promotes_6 = kind_6 == Pawn && victim_6.square.rank == LastRank;
  assign promotion_6 = pass_6.hinted ? pass_6.named.promotion : Queen - kind_t'(pass_6.promotion);
  assign move_6 = '{
          from : aggressor_6.square,
          to: victim_6.square,
          promotion: promotes_6 ? promotion_6 : None
      };
  assign rook_land_6 = {HomeRank, CastledRookFile[pass_6.castle[Long]]};
  assign en_passant_victim_6 = {EnPassantVictimRank, move_6.to.file};

  assign landing_6 = promotes_6 ? move_6.promotion : kind_6;
  assign pick_o.landing_6 = landing_6;
  assign aggressor_spent_6 = !promotes_6 || pass_6.hinted || pass_6.promotion == 2'd3;
  assign victim_spent_6 = !aggressor_i.contested && aggressor_spent_6;
  assign pick_o.aggressor_spent_6 = aggressor_spent_6;
  assign pick_o.victim_spent_6 = victim_spent_6;
  assign selects_o.land_6 = square_mask(land_6, victim_6.found);
  assign selects_o.land_rook_6 = square_mask(rook_land_6, castle_6);
  assign origin_mask_6 = square_mask(move_6.from, aggressor_6.found);
  assign rook_mask_6 = square_mask({HomeRank, move_6.to.file}, castle_6);
  assign en_passant_mask_6 = square_mask(en_passant_victim_6, en_passant_6);
  assign selects_o.vacate_6 = origin_mask_6 | rook_mask_6 | en_passant_mask_6;

  assign finished_6 = victim_spent_6 && !victim_6.contested;

  // A legal hint has already been played by the time a later step finds it again.
  assign repeated_6 = (!pass_6.step[StepHash] && move_6 == movegen_config_6.hash) ||
      (pass_6.step[StepQuiet:StepKiller+1] != '0 && move_6 == movegen_config_6.killers[0]) ||
      (pass_6.step[StepQuiet:StepCastle] != '0 && move_6 == movegen_config_6.killers[1]);

  logic promotion_fits_6;
  assign promotion_fits_6 = !pass_6.hinted ||
      (promotes_6 ? pass_6.named.promotion >= Knight && pass_6.named.promotion <= Queen
                  : pass_6.named.promotion == None);

  state_t flipped_6;

  always_comb begin
    logic moves;
    moves = aggressor_6.found;
    flipped_6.own_king = mirrored(state_6.enemy_king);
    flipped_6.enemy_king = mirrored(kind_6 == King ? land_6 : state_6.own_king);
    flipped_6.en_passant = pass_6.command.null_move ? pass_6.command.en_passant : '0;
    if (kind_6 == Pawn && move_6.from.rank == 1 && move_6.to.rank == 3) begin
      flipped_6.en_passant = {1'b1, move_6.to.file};
    end
    flipped_6.own_rooks = state_6.enemy_rooks;
    flipped_6.enemy_rooks = state_6.own_rooks;
    for (int side = 0; side < 2; side++) begin
      if (moves && move_6.to == {LastRank, state_6.enemy_rooks[side].file}) begin
        flipped_6.own_rooks[side] = '0;
      end
      if (kind_6 == King ||
          (moves && move_6.from == {HomeRank, state_6.own_rooks[side].file})) begin
        flipped_6.enemy_rooks[side] = '0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    done_o <= pass_6.done | (finished_6 ? pass_6.step : '0);
    masked_o <= !finished_6;
    promotion_o <= aggressor_spent_6 ? '0 : pass_6.promotion + 2'd1;
    choice_o <= '{
        moved: aggressor_i.found && promotion_fits_6 && !repeated_6,
        more: !finished_6 || pass_6.later_steps,
        move: move_6,
        capture: en_passant_6 || (victim_6.value != None && !castle_6 && !on_en_passant_6),
        en_passant: en_passant_6,
        castle: castle_6
    };
    state_o <= flipped_6;
    arrival_o <= mirrored(castle_6 ? rook_land_6 : move_6.to);
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(6)
  `QD_ASSERT(OneStep, $onehot0(pass_6.step))
  `QD_ASSERT(StepNotYetDone, (pass_6.step & pass_6.done) == '0)
  `QD_ASSERT_IF(QuietStepIsLast, pass_6.step[StepQuiet], !pass_6.later_steps)
  `QD_ASSERT_IF(NullMoveTakesNoStep, pass_6.command.null_move, pass_6.step == '0)
`endif

endmodule
