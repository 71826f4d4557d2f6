// Stage 12: scores a child that needs no search, and sets up one that does.
module qd_judge
  import qd_wire_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,

    // Stage 11.
    input logic     in_check_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input options_t options_i,

    // Stage 12.
    input plan_t   plan_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input pruned_t pruning_i,
    input ply_t    ply_i,
    input score_t  standing_i,
    input score_t  draw_i,
    input logic    drawn_i,
    input census_t census_i,

    // Stage 13.
    output logic     leaf_o,
    output score_t   score_o,    // of a leaf, for its parent
    output logic     narrow_o,   // it tries only captures and promotions
    output setting_t setting_o
);

  // As tables, since a product would be given a multiplier.
  function automatic score_t for_depth(depth_t depth, int base, int step);
    score_t margin;
    margin = '0;
    for (int plies = 1; plies <= MaxSearchDepth; plies++) begin
      if (depth == depth_t'(plies)) margin = score_t'(base + step * plies);
    end
    return margin;
  endfunction

  logic in_check, stuck, noisy;

  always_ff @(posedge clk_i) begin
    in_check <= in_check_i;
    noisy <= options_i.noisy;
    stuck <= !options_i.noisy && !options_i.quiet && options_i.castles == '0;
  end

  score_t assured, hope;
  logic futility, stands, narrow, leads;

  assign assured = standing_i - for_depth(plan_i.depth, 0, LeadAPly);
  assign hope = standing_i + for_depth(plan_i.full_depth, QuietGain, GainAPly);
  assign futility = uses(pruning_i, PruningFutility);
  assign leads = standing_i >= plan_i.beta;
  assign stands = !in_check && assured >= plan_i.beta &&
      (plan_i.depth == 0 || (futility && plan_i.beta > -LeastMate));
  assign narrow = !in_check &&
      (plan_i.depth == 0 || (futility && hope <= plan_i.alpha && plan_i.alpha < LeastMate));

  logic drawn, deepest;
  assign drawn   = drawn_i || census_i.dead;
  assign deepest = ply_i == ply_t'(MaxSearchPly);

  always_ff @(posedge clk_i) begin
    leaf_o <= stuck || drawn || deepest || stands || (narrow && !noisy);
    if (stuck && in_check) score_o <= score_t'(MateScore) - score_t'(ply_i);
    else if (stuck || drawn) score_o <= -draw_i;
    else if (deepest) score_o <= -standing_i;
    else score_o <= leads ? -assured : -hope;

    narrow_o <= narrow;
    setting_o <= '{
        alpha: plan_i.alpha,
        beta: plan_i.beta,
        floor: narrow ? hope : -Infinity,
        depth: plan_i.depth,
        full_depth: plan_i.full_depth,
        in_check: in_check,
        leads: leads,
        may_pass: uses(pruning_i, PruningNullMove) && leads && census_i.pieces && !in_check &&
            !plan_i.after_pass && plan_i.beta > -LeastMate,
        promoting: census_i.promoting
    };
  end

endmodule
