// Makes the planes of the position that a pass has scanned, and says what they hold. If the search
// enters it in quiescence, the captures that must lose or cannot matter are masked.
module qd_new_planes
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_stage_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
(
    input logic clk_i,

    input detail_t  detail_i,
    input pass_t    summary_i,
    input frame_t   frame_i,    // the admit stage
    input pass_t    decide_i,
    input verdict_t verdict_i,

    output survey_t survey_o,  // the enter stage
    output planes_t planes_o   // the operand stage
);

  // ---- Summary: the captures that must lose ----

  typedef squares_t [Queen:Knight] spoiled_t;

  planes_t scanned, scanned_q, captures;
  spoiled_t dearer, spoiled, spoiled_q;
  squares_t attacked, attacked_q, guarded, own, pawns, rooks, queens, reached, shared, lone;
  logic [Queen:Knight] threatened, threatened_q;

  assign guarded = guarded_squares(detail_i.board_10);
  assign own = own_squares(detail_i.board_10);
  assign pawns = squares_of(detail_i.board_10, Pawn);
  assign rooks = squares_of(detail_i.board_10, Rook);
  assign queens = squares_of(detail_i.board_10, Queen);
  // The squares where a capture by each kind gives more than it takes, if it is retaken.
  assign dearer = {~queens, ~(rooks | queens), pawns, pawns};

  always_comb begin
    for (int s = 0; s < 64; s++) begin
      attacked[s] = detail_i.squares[s].attacked_9;
      for (int k = int'(Pawn); k <= int'(King); k++)
      scanned[k][s] = detail_i.squares[s].movers_10[k];
    end
    captures = scanned & Reachable;
    for (int k = int'(Knight); k <= int'(Queen); k++) begin
      spoiled[k] = summary_i.job.uses.pawn_threats ? dearer[k] & guarded : '0;
      captures[k] &= ~spoiled[k];
      threatened[k] = (own & squares_of(detail_i.board_10, kind_t'(k)) &
                       (k == int'(Queen) ? attacked_q : guarded)) != '0;
    end
    {reached, shared} = '0;
    for (int k = int'(Pawn); k <= int'(King); k++) begin
      shared |= reached & captures[k];
      reached |= captures[k];
    end
    lone = summary_i.job.uses.exchanges ? attacked_q & ~shared : '0;
    for (int k = int'(Knight); k <= int'(Queen); k++) spoiled[k] |= dearer[k] & lone;
  end

  always_ff @(posedge clk_i) begin
    attacked_q <= attacked;
    {scanned_q, spoiled_q} <= {scanned & Reachable, spoiled};
    threatened_q <= summary_i.job.uses.escapes ? threatened : '0;
  end

  // ---- Admit: what the planes hold ----

  typedef squares_t [VictimClasses-1:0] victims_t;

  planes_t planes, quiet, sound;
  terrain_t terrain;
  victims_t victims;
  squares_t passed_pawn, promotions;
  survey_t survey;

  assign terrain = terrain_of(frame_i.position.board, frame_i.position.state.en_passant);
  assign passed_pawn = en_passant_square(
      {frame_i.summary.en_passant != '0, terrain.en_passant.file}
  );
  assign quiet = quiet_targets(terrain.vacant, terrain.en_passant);
  assign promotions = scanned_q[int'(Pawn)] & LastRankSquares;

  always_comb begin
    planes = scanned_q;
    planes[int'(Pawn)] |= passed_pawn;
    sound = scanned_q;
    sound[Queen:Knight] &= ~spoiled_q;
    for (int c = 0; c < VictimClasses; c++) begin
      victims[c] = squares_of(frame_i.position.board, ClassKinds[c]);
      if (ClassKinds[c] == Bishop) victims[c] |= squares_of(frame_i.position.board, Knight);
    end

    survey = '0;
    survey.order.remains.noisy = frame_i.summary.noisy;
    survey.order.remains.quiet = (scanned_q & quiet) != '0;
    survey.order.remains.escapes = (safe_kinds(scanned_q, terrain.vacant, terrain.guarded) &
                                    threatened_q) != '0;
    survey.order.threatened = threatened_q;
    survey.order.castles = frame_i.summary.castles;
    survey.promotes = promotions != '0;
    for (int c = 0; c < VictimClasses; c++) begin
      logic en_passant;
      en_passant = ClassKinds[c] == Pawn && frame_i.summary.en_passant != '0;
      survey.victims[c] = en_passant || (any_kind(scanned_q) & ~promotions & victims[c]) != '0;
      survey.sound_victims[c] = en_passant || (any_kind(sound) & victims[c]) != '0;
    end
  end

  always_ff @(posedge clk_i) survey_o <= survey;

  // ---- Decide: the masks of quiescence ----

  planes_t at_decide, masked;
  spoiled_t spoiled_at_decide;
  squares_t [VictimClasses-1:1] dear_at_decide;
  squares_t unworthy;

  qd_delay #(
      .Width($bits(planes_t) + $bits(spoiled_t) + $bits(dear_at_decide)),
      .Clocks(AtDecide - AtAdmit)
  ) u_planes (
      .clk_i,
      .data_i({planes, spoiled_q, victims[VictimClasses-1:1]}),
      .data_o({at_decide, spoiled_at_decide, dear_at_decide})
  );

  always_comb begin
    // A dearer victim is worthy if a cheaper one is.
    unworthy = verdict_i.worthy[0] ? '0 : '1;
    for (int c = 1; c < VictimClasses; c++) if (verdict_i.worthy[c]) unworthy &= ~dear_at_decide[c];
    masked = at_decide & ~{{5{unworthy}}, unworthy & ~LastRankSquares};
    masked[Queen:Knight] &= ~spoiled_at_decide;
  end

  always_ff @(posedge clk_i) begin
    planes_o <= decide_i.work.enters && verdict_i.stands_pat ? masked : at_decide;
  end

endmodule
