// Finds a node's next target. For a noisy move each square bids its victim, and for a quiet one the
// best history level among the kinds that still reach it.
module qd_bids
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_stage_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
(
    input logic clk_i,

    input pass_t           bid_i,
    input piece_t   [63:0] board_i,
    input terrain_t        terrain_i,
    input planes_t         planes_i,
    input levels_t         levels_i,

    // They mean nothing if the planes are empty.
    output square_t target_o,  // the target stage, and not from a register

    // The probe stage, for a quiet move.
    input  square_t target_i,
    output kind_t   kind_o,
    output level_t  level_o
);

  // ---- Bid ----

  remains_t remains;
  kinds_t threatened;
  planes_t quiet, bidders, heard, high, middle, low, leaders, leaders_q, best_q;
  squares_t [2:0] best;
  bids_t bids, bids_q;

  assign remains = bid_i.node.order.remains;
  assign threatened = {1'b0, bid_i.node.order.threatened, 1'b0};
  assign quiet = quiet_targets(terrain_i.vacant, terrain_i.en_passant);
  assign heard = {{5{bid_i.job.uses.pawn_threats ? ~terrain_i.guarded : ~64'b0}}, ~64'b0};
  assign {high, middle, low} = levels_i & {3{heard}};

  always_comb begin
    bidders = planes_i & quiet;
    for (int k = int'(Pawn); k <= int'(King); k++) begin
      if (remains.escapes) bidders[k] &= threatened[k] ? ~terrain_i.guarded : '0;
    end

    // Each bit of the level, from the highest, drops the kinds that lack it if one has it. The
    // first two are found side by side.
    best[2] = any_kind(bidders & high);
    best[1] = any_kind(bidders & high & middle) | (~best[2] & any_kind(bidders & middle));
    leaders = bidders & (high | {6{~best[2]}}) & (middle | {6{~best[1]}});
    best[0] = any_kind(leaders & low);

    bids = {any_kind(bidders), best};
    if (remains.noisy) begin
      bids.requests = any_kind(planes_i & ~quiet);
      for (int s = 0; s < 64; s++)
      for (int b = 0; b < 3; b++) bids.values[b][s] = board_i[s].kind[b];
      bids.values[0] |= en_passant_square(terrain_i.en_passant);
    end
  end

  always_ff @(posedge clk_i) {bids_q, leaders_q, best_q} <= {bids, leaders, leaders & low};

  // ---- Rank: the least valuable of each square's best kinds ----

  squares_t [2:0] kinds, kinds_at_probe;

  always_comb begin
    squares_t taken, here;
    {kinds, taken} = '0;
    for (int k = int'(Pawn); k <= int'(King); k++) begin
      here = best_q[k] | (leaders_q[k] & ~bids_q.values[0]);
      for (int b = 0; b < 3; b++) if (k[b]) kinds[b] |= here & ~taken;
      taken |= here;
    end
  end

  qd_delay #(
      .Width($bits(kinds)),
      .Clocks(AtProbe - AtRank)
  ) u_kinds (
      .clk_i,
      .data_i(kinds),
      .data_o(kinds_at_probe)
  );

  squares_t finalists;
  level_t level;
  logic [AtTarget:AtRank] escapes_q;

  /* verilator lint_off PINCONNECTEMPTY */
  qd_best_bids u_best (
      .clk_i,
      .bids_i(bids_q),
      .best_o(level),
      .requests_o(),
      .finalists_o(finalists)
  );

  qd_first_square u_first (
      .squares_i(finalists),
      .found_o(),
      .square_o(target_o)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always_ff @(posedge clk_i) begin
    escapes_q <= {escapes_q[AtRank], remains.escapes};
    level_o <= escapes_q[AtTarget] && level < UsualLevel ? UsualLevel : level;
  end

  assign kind_o = {
    kinds_at_probe[2][target_i], kinds_at_probe[1][target_i], kinds_at_probe[0][target_i]
  };

endmodule
