// What the pass that makes a node decides about it, from its scan, its evaluation and one probe.
// The evaluation comes last, so the admit and enter stages work out what to compare it with. The
// model's is sim/lane/enter.cpp.
module qd_enter
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::ply_t;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input pass_t admit_i,
    input pass_t enter_i,
    input pass_t prune_i,
    input pass_t decide_i,

    // The admit stage.
    input frame_t       frame_i,
    input found_t       found_i,
    input logic   [6:0] clock_i,

    // The enter stage.
    input logic    drawn_i,
    input logic    has_pieces_i,
    input score_t  draw_score_i,
    input survey_t survey_i,
    input way_e    way_i,

    // The prune stage.
    input  score_t eval_i,
    output score_t settled_score_o, // if the child needs no evaluation

    // The decide stage. A leaf's score is its `best`.
    input  key_t             key_i,
    input  correction_keys_t correction_keys_i,
    output verdict_t         verdict_o,
    output node_t            child_o
);

  // ---- Admit: the table's cutoffs, and the thresholds ----

  typedef struct packed {
    logic                           stuck;
    logic                           mated_too_soon;  // mate distance pruning
    logic                           mates_too_late;
    logic [1:0]                     table_cuts;      // the deep entry, and the recent one
    logic [1:0][11:0]               scores;
    bound_t                         bound;           // these three are of the entry that guides
    logic signed [11:0]             score;
    depth_t                         depth;
    logic [11:0]                    hash_move;
    logic                           known;
    squares_t                       pawns;
    logic [6:0]                     clock;
    logic [1:0][15:0]               rfp;             // by whether it is improving
    score_t                         razoring;
    logic [VictimClasses-1:0][16:0] delta;
  } probed_t;

  probed_t probed, at_enter;
  goal_t asked;
  ply_t ply;
  entry_t [1:0] entries;

  assign asked = admit_i.work.goal;
  assign ply = admit_i.ply + 1'b1;
  assign entries = admit_i.job.proves ? '0 : {found_i.recent, found_i.deep};

  always_comb begin
    logic may_cut, guide;
    may_cut = admit_i.job.uses.table_cutoffs && asked.node_type != PvNode &&
        clock_i <= LastTableClock;
    probed.stuck =
        !frame_i.summary.noisy && !frame_i.summary.quiet && frame_i.summary.castles == '0;
    probed.mated_too_soon = score_t'(ply) - Mate >= asked.beta;
    probed.mates_too_late = Mate - 16'sd1 - score_t'(ply) <= asked.alpha;
    for (int e = 0; e < 2; e++) begin
      score_t score;
      score = score_t'(entries[e].score);
      probed.scores[e] = entries[e].score;
      probed.table_cuts[e] = may_cut && entries[e].depth >= asked.depth &&
          settles(entries[e].bound, score <= asked.alpha, score >= asked.beta);
    end
    guide = entries[0].bound == BoundNone;
    probed.bound = admit_i.job.uses.table_cutoffs ? entries[guide].bound : BoundNone;
    {probed.score, probed.depth} = {entries[guide].score, entries[guide].depth};
    probed.hash_move = entries[entries[0].move=='0].move;
    probed.known = entries[0].depth >= LeastSdramDepth || entries[1].depth >= LeastSdramDepth;
    for (int s = 0; s < 64; s++) probed.pawns[s] = frame_i.position.board[s].kind == Pawn;
    probed.clock = clock_i;
    probed.rfp[0] = asked.beta + per_ply(0, RfpPerPly, asked.depth[2:0]);
    probed.rfp[1] = asked.beta + per_ply(-RfpImproving, RfpPerPly, asked.depth[2:0]);
    probed.razoring = asked.beta - per_ply(0, RazoringPerPly, asked.depth[2:0]);
    for (int c = 0; c < VictimClasses; c++) begin
      probed.delta[c] = wide_t'(asked.alpha) - wide_t'(see_value(ClassKinds[c]) + Delta);
    end
  end

  // ---- Enter: all that needs no evaluation ----

  typedef struct packed {
    logic       decided;
    score_t     score;            // if it is decided
    logic       may_rfp;
    logic       may_razor;
    logic       may_null;
    logic       may_fetch;
    logic       may_be_futile;
    logic       singular;
    depth_t     depth;            // after any internal iterative reduction
    score_t     futility_margin;
    wide_t      futility;
    move_t      hash_move;
    logic [1:0] entry_rfp;        // the same tests, of the entry's score
    logic       entry_razors;
    logic       entry_high;
    survey_t    survey;
    way_e       way;
  } entered_t;

  entered_t entered, at_prune, at_decide;
  probed_t probed_at_prune, probed_at_decide;
  goal_t goal;
  uses_t uses;
  logic proves, in_check, pv, prunable, black, promotes;
  square_t hash_from;
  depth_t futile_depth;
  score_t entry_score, futile_alpha;

  assign goal = enter_i.work.goal;
  assign uses = enter_i.job.uses;
  assign proves = enter_i.job.proves;
  assign in_check = enter_i.work.in_check;
  assign pv = goal.node_type == PvNode;
  assign prunable = !pv && !in_check && !is_certain(goal.beta) && goal.depth != 0;
  assign black = enter_i.job.black ^ !enter_i.ply[0];
  assign hash_from = seen_by(black, at_enter.hash_move[5:0]);
  assign entry_score = score_t'(at_enter.score);
  // An entry keeps no promotion, so a pawn is taken to become a queen.
  assign promotes =
      at_enter.hash_move[11:9] inside {HomeRank, LastRank} && at_enter.pawns[hash_from];

  always_comb begin
    entered.decided = 1'b1;
    // In a proof, the attacker's own mate is only a failure.
    if (at_enter.stuck && in_check && !(proves && goal.depth[0])) begin
      entered.score = score_t'(enter_i.ply) + 16'sd1 - Mate;
    end else if (at_enter.stuck || drawn_i) begin
      entered.score = enter_i.job.grades_draws ? draw_score_i : '0;
    end else if (at_enter.mated_too_soon || at_enter.mates_too_late) begin
      entered.score = at_enter.mated_too_soon ? goal.beta : goal.alpha;
    end else if (at_enter.table_cuts != '0) begin
      entered.score = score_t'(signed'(at_enter.scores[!at_enter.table_cuts[0]]));
    end else begin
      entered.score = '0;
      entered.decided = proves && (goal.depth == 0 || (goal.depth[0] && goal.beta <= 0));
    end

    entered.may_rfp = prunable && uses.futility && goal.depth <= PruningDepth;
    entered.may_razor = prunable && uses.futility && goal.depth <= RazoringDepth;
    entered.may_null = prunable && uses.null_move && goal.depth >= NullMoveDepth &&
        !enter_i.work.nulls && has_pieces_i;
    entered.may_fetch = enter_i.job.shared && !enter_i.thread.fetched && !at_enter.known &&
        goal.depth >= LeastSdramDepth;

    entered.hash_move = {promotes ? Queen : None, at_enter.hash_move};
    entered.singular = at_enter.hash_move != '0 && uses.singular_extension &&
        at_enter.bound inside {BoundLower, BoundExact} && goal.depth >= SingularDepth &&
        at_enter.depth >= goal.depth - SingularSlack &&
        6'(enter_i.ply) + 1'b1 < {enter_i.thread.iteration, 1'b0};
    entered.depth = goal.depth - depth_t'(at_enter.hash_move == '0 && uses.reductions &&
        goal.depth >= IirDepth && goal.node_type != AllNode);

    futile_depth = entered.singular ? singular_depth(goal.depth) : entered.depth;
    entered.may_be_futile = uses.futility && futile_depth <= PruningDepth && !in_check &&
        (entered.singular || (!pv && goal.alpha < Certain));
    entered.futility_margin = futility_margin(futile_depth[2:0]);
    futile_alpha = entered.singular ? entry_score - singular_margin(goal.depth) - 16'sd1 :
        goal.alpha;
    entered.futility = wide_t'(futile_alpha) - wide_t'(entered.futility_margin);

    for (int i = 0; i < 2; i++) entered.entry_rfp[i] = entry_score >= score_t'(at_enter.rfp[i]);
    entered.entry_razors = entry_score < at_enter.razoring;
    entered.entry_high = entry_score >= goal.beta;
    entered.survey = survey_i;
    entered.way = way_i;
  end

  // ---- Prune: stand pat, delta pruning, RFP, razoring, the null move and futility ----

  typedef struct packed {
    logic   improving;
    logic   refined;    // the entry's score stands for the evaluation
    logic   rfp;
    logic   quiescent;
    logic   null_move;
    logic   futile;
    logic   raises;     // the evaluation is above alpha
    score_t margin;     // from the evaluation to the node's first `best`
    score_t eval;
  } pruned_t;

  pruned_t pruned, pruned_q;
  verdict_t verdict;
  goal_t window;
  score_t table_score;
  logic high, last_ply, razors, bare, starved, rests;

  assign settled_score_o = at_prune.score;
  assign window = prune_i.work.goal;
  assign table_score = score_t'(probed_at_prune.score);
  assign high = eval_i >= window.beta;
  assign last_ply = int'(prune_i.ply) == MaxSearchPly - 1;

  always_comb begin
    logic [1:0] eval_rfp;
    for (int i = 0; i < 2; i++) eval_rfp[i] = eval_i >= score_t'(probed_at_prune.rfp[i]);
    pruned.eval = eval_i;
    pruned.raises = eval_i > window.alpha;
    pruned.improving = eval_i > prune_i.node.parent.eval;
    pruned.refined = settles(probed_at_prune.bound, table_score <= eval_i, table_score >= eval_i);
    pruned.rfp = at_prune.may_rfp && !last_ply &&
        (pruned.refined ? at_prune.entry_rfp[pruned.improving] : eval_rfp[pruned.improving]);
    razors = at_prune.may_razor && !high &&
        (pruned.refined ? at_prune.entry_razors : eval_i < probed_at_prune.razoring);
    pruned.quiescent = window.depth == 0 || razors;
    pruned.null_move = at_prune.may_null && (pruned.refined ? at_prune.entry_high : high);
    pruned.futile = at_prune.may_be_futile && wide_t'(eval_i) <= at_prune.futility;

    // A capture that delta pruning drops counts at the most that it was expected to score.
    verdict.stands_pat = pruned.quiescent && !prune_i.work.in_check;
    pruned.margin = pruned.quiescent || last_ply ? '0 : at_prune.futility_margin;
    for (int c = 0; c < VictimClasses; c++) begin
      verdict.worthy[c] = !prune_i.job.uses.futility ||
          wide_t'(eval_i) > wide_t'(probed_at_prune.delta[c]);
      if (verdict.stands_pat && !last_ply && at_prune.survey.victims[c] && !verdict.worthy[c]) begin
        pruned.margin = score_t'(see_value(ClassKinds[c]) + Delta);
      end
    end
    bare = !at_prune.survey.promotes && (at_prune.survey.sound_victims & verdict.worthy) == '0;
    rests = last_ply || (verdict.stands_pat && (high || bare));
    starved = !pruned.quiescent && !pruned.null_move && !at_prune.singular && pruned.futile &&
        !prune_i.job.uses.quiet_checks && !at_prune.survey.order.remains.noisy;

    verdict.leaf = at_prune.decided || rests || pruned.rfp || starved;
    verdict.wants_fetch =
        prune_i.work.enters && at_prune.may_fetch && !at_prune.decided && !last_ply && !pruned.rfp;
    if (at_prune.decided) begin
      verdict.above_alpha = at_prune.score < window.beta;
      verdict.cuts_off = at_prune.score <= window.alpha;
    end else if (rests) begin
      {verdict.above_alpha, verdict.cuts_off} = {!high, !pruned.raises};
    end else begin
      {verdict.above_alpha, verdict.cuts_off} = {2{!pruned.rfp}};
    end
  end

  always_ff @(posedge clk_i) begin
    {at_enter, probed_at_prune, probed_at_decide} <= {probed, at_enter, probed_at_prune};
    {at_prune, at_decide} <= {entered, at_prune};
    {pruned_q, verdict_o} <= {pruned, verdict};
  end

  // ---- Decide: the child, as a node ----

  node_t parent;
  node_t child;
  score_t estimate, bound;
  wide_t lead;
  depth_t null_reduction;

  assign parent = decide_i.node;
  assign estimate = pruned_q.refined ? score_t'(probed_at_decide.score) : pruned_q.eval;
  assign lead = wide_t'(estimate) - wide_t'(decide_i.work.goal.beta);
  assign bound = pruned_q.eval + pruned_q.margin;
  assign null_reduction = NullMoveReduction + (decide_i.work.goal.depth >> 2) +
      (lead >= wide_t'(2 * NullMoveLeadPerPly) ? 5'd2 : 5'(lead >= wide_t'(NullMoveLeadPerPly)));

  always_comb begin
    child = '0;
    child.key = key_i;
    child.correction_keys = correction_keys_i;
    child.parent.move = quiet_move_t'(parent.attempt.move);
    child.parent.piece = parent.attempt.piece;
    child.parent.noisy = parent.attempt.noisy;
    child.parent.eval = parent.eval;
    // A parent that has nothing to store can close in its child's pass.
    child.parent.closes_too = decide_i.ply != 0 && (decide_i.job.proves ? !parent.goal.depth[0] :
        parent.goal.depth == 0 && parent.goal.node_type != PvNode &&
            parent.parent.marked_depth == 0);
    child.parent.exhausted = !has_noisy(parent.order) && !has_quiet(parent.order);
    child.parent.bound = -(decide_i.job.proves ? parent.goal.beta : parent.best);
    child.parent.end_of_deferred = parent.end_of_deferred;
    child.parent.marked_depth = parent.attempt.marked ? decide_i.work.window.depth : '0;
    child.order = at_decide.survey.order;
    child.goal = decide_i.work.goal;
    child.best = -Infinity;
    child.eval = pruned_q.eval;
    child.table_score = probed_at_decide.score;
    child.hash_move = at_decide.hash_move;
    child.killers = parent.child_killers;
    child.nodes_before = decide_i.thread.nodes[9:0];
    child.way = at_decide.way;
    child.in_check = decide_i.work.in_check;
    child.improving = pruned_q.improving;
    child.double_extensions = parent.double_extensions + 2'(parent.attempt.doubly_extended);
    if (parent.goal.depth == 0) begin
      child.quiescence_plies = parent.quiescence_plies + 3'(parent.quiescence_plies != '1);
    end
    child.plies_since_null = decide_i.work.nulls ? '0 : parent.plies_since_null + 1'b1;
    child.clock = probed_at_decide.clock;
    {child.next_deferred, child.end_of_deferred} = {2{parent.end_of_deferred}};

    child_o = child;
    if (pruned_q.quiescent) begin
      child_o.goal.depth = '0;
      if (pruned_q.raises) child_o.goal.alpha = pruned_q.eval;
      if (verdict_o.stands_pat) {child_o.order.remains.noisy, child_o.order.quiet_dropped} = 2'b11;
    end else begin
      child.goal.depth = at_decide.depth;
      child.singular = at_decide.singular;
      child_o = at_first_move(
        child,
        '{
            proves: decide_i.job.proves,
            all_checks: decide_i.job.all_checks,
            listed: 1'b0,
            futile: pruned_q.futile,
            futile_bound: bound,
            keeps_checks: decide_i.job.uses.quiet_checks
        }
      );
      // A null move that fails leaves the node as it is now.
      if (pruned_q.null_move) child_o.phase = InNullMove;
      child_o.attempt.depth = at_decide.depth - 1'b1;
      child_o.attempt.reduction = null_reduction;
    end

    if (at_decide.decided) child_o.best = at_decide.score;
    else if (pruned_q.rfp) child_o.best = decide_i.work.goal.beta + lead[16:1];
    else if (pruned_q.quiescent || verdict_o.leaf) child_o.best = bound;
  end

endmodule
