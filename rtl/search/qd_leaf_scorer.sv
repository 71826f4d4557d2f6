// Stage 12: scores a child that is a leaf, or sets it up as a node. Mate, draws, stand pat, reverse
// futility pruning and futility pruning are here, with the conditions for null move pruning.
module qd_leaf_scorer
  import qd_wire_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,

    // Stage 11.
    input logic          in_check_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input move_summary_t summary_i,

    // Stage 12.
    input plan_t           plan_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input pruning_set_t    pruning_i,
    input ply_t            ply_i,
    input score_t          static_eval_i,
    input score_t          draw_i,
    input logic            drawn_i,
    input material_flags_t material_i,

    // Stage 13.
    output logic        leaf_o,
    output score_t      score_o,       // of a leaf, for its parent
    output logic        noisy_only_o,  // it tries only captures and promotions
    output node_setup_t setup_o
);

  // As tables, since a product would be given a multiplier.
  function automatic score_t margin_at(depth_t depth, int base, int step);
    score_t margin;
    margin = '0;
    for (int plies = 1; plies <= MaxSearchDepth; plies++) begin
      if (depth == depth_t'(plies)) margin = score_t'(base + step * plies);
    end
    return margin;
  endfunction

  logic in_check, no_moves, noisy;

  always_ff @(posedge clk_i) begin
    in_check <= in_check_i;
    noisy <= summary_i.noisy;
    no_moves <= !summary_i.noisy && !summary_i.quiet && summary_i.castles == '0;
  end

  score_t reverse_futility_value, futility_value;
  logic futility, eval_cutoff, noisy_only, eval_ge_beta;

  assign reverse_futility_value = static_eval_i - margin_at(plan_i.depth, 0, LeadAPly);
  assign futility_value = static_eval_i + margin_at(plan_i.full_depth, QuietGain, GainAPly);
  assign futility = uses(pruning_i, PruningFutility);
  assign eval_ge_beta = static_eval_i >= plan_i.beta;
  // Stand pat, or reverse futility pruning.
  assign eval_cutoff = !in_check && reverse_futility_value >= plan_i.beta &&
      (plan_i.depth == 0 || (futility && plan_i.beta > -LeastMate));
  // Quiescence, or futility pruning.
  assign noisy_only = !in_check && (plan_i.depth == 0 ||
      (futility && futility_value <= plan_i.alpha && plan_i.alpha < LeastMate));

  logic null_move, null_move_ok;
  assign null_move = uses(pruning_i, PruningNullMove);
  assign null_move_ok = null_move && eval_ge_beta && material_i.non_pawn && !in_check &&
      !plan_i.after_null && plan_i.beta > -LeastMate;

  logic drawn, at_max_ply;
  assign drawn = drawn_i || material_i.insufficient;
  assign at_max_ply = ply_i == ply_t'(MaxSearchPly);

  always_ff @(posedge clk_i) begin
    leaf_o <= no_moves || drawn || at_max_ply || eval_cutoff || (noisy_only && !noisy);
    if (no_moves && in_check) score_o <= score_t'(MateScore) - score_t'(ply_i);
    else if (no_moves || drawn) score_o <= -draw_i;
    else if (at_max_ply) score_o <= -static_eval_i;
    else score_o <= eval_ge_beta ? -reverse_futility_value : -futility_value;

    noisy_only_o <= noisy_only;
    setup_o <= '{
        alpha: plan_i.alpha,
        beta: plan_i.beta,
        initial_best: noisy_only ? futility_value : -Infinity,
        depth: plan_i.depth,
        full_depth: plan_i.full_depth,
        in_check: in_check,
        eval_ge_beta: eval_ge_beta,
        null_move_ok: null_move_ok,
        promoting: material_i.promoting
    };
  end

endmodule
