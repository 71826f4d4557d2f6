// What a lane needs to search, as docs/jobs.md defines it. A pass works at a *node*, and makes one
// of its *children*. A signal's name ends in its stage of the lane.
package qd_search_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;

  typedef logic signed [15:0] score_t;
  typedef logic [3:0] depth_t;
  typedef logic [21:0] nodes_t;
  typedef logic [4:0] pruned_t;

  localparam score_t Infinity = score_t'(MateScore + 1);
  localparam score_t LeastMate = score_t'(LeastMateScore);

  function automatic logic uses(pruned_t pruning, pruning_t kind);
    return (pruning_t'(pruning) & kind) != '0;
  endfunction

  // ---- The weights ----

  typedef logic signed [12:0] value_t;

  typedef struct packed {
    value_t opening;
    value_t ending;
  } weight_t;

  typedef struct packed {
    logic whole;
    logic [23:0] id;
  } held_t;

  // Sent to every lane, each of which keeps its own copies of the tables.
  typedef struct packed {
    held_t held;
    value_t tempo;
    logic write;
    placement_t placement;
    weight_t weight;
  } weights_t;

  // ---- A request, but for its position and hints ----

  typedef struct packed {
    score_t  alpha;
    score_t  beta;
    depth_t  depth;
    nodes_t  node_limit;
    pruned_t pruning;
  } brief_t;

  typedef struct packed {
    logic signed [9:0] bias;
    logic grade_draws;
  } outlook_t;

  typedef struct packed {
    logic [6:0] clock;
    logic [2:0] plies;
  } past_t;

  typedef struct packed {
    brief_t brief;
    outlook_t outlook;
    past_t past;
    word_t [MaxPastKeys-1:0] past_keys;
  } search_t;

  // ---- A node ----

  // Written once, when the node is entered.
  typedef struct packed {
    score_t alpha;
    score_t beta;
    score_t floor;       // its score before any move; -Infinity unless it skips the quiet ones
    depth_t depth;
    depth_t full_depth;
    logic   in_check;
    logic   leads;       // its evaluation is beta or more
    logic   may_pass;    // if its depth allows
    logic   promoting;   // a pawn of the mover's is on the seventh rank
  } setting_t;

  // Written after each of its passes.
  typedef struct packed {
    score_t best;
    depth_t depth;
    logic [2:0] scored;  // moves, up to seven
    logic passed;  // the last move was a null move
    logic quiet;  // the last move could be a killer
    move_t move;
    move_t [1:0] killers;  // of its children
  } tally_t;

  // One for each job.
  typedef struct packed {
    nodes_t nodes;
    logic   spent;      // the node limit has ended it
    move_t  root_move;
    // Of the node that ended last.
    score_t score;
    move_t  killer;
  } progress_t;

  // All that a pass carries from stage to stage.
  typedef struct packed {
    setting_t setting;
    tally_t tally;
    progress_t progress;
    pruned_t pruning;
    logic root;
    logic at_limit;
    logic cut;
  } node_t;

  // The node, once its last move has scored `score`.
  function automatic node_t with_score(node_t node, score_t score);
    node_t next;
    next = node;
    next.cut = score >= node.setting.beta;
    if (node.tally.passed) begin
      // A mate that begins with a pass proves nothing.
      if (next.cut) next.tally.best = score >= LeastMate ? node.setting.beta : score;
    end else begin
      if (node.tally.scored != '1) next.tally.scored = node.tally.scored + 1'b1;
      if (score > node.tally.best) next.tally.best = score;
      if (score > node.tally.best && score > node.setting.alpha && node.root) begin
        next.progress.root_move = node.tally.move;
      end
    end
    return next;
  endfunction

  // ---- A child ----

  // What the node wants done with it.
  typedef struct packed {
    logic   visit;
    logic   last;        // the node ends here, unless it goes down into the child
    logic   after_pass;
    score_t alpha;
    score_t beta;
    depth_t depth;
    depth_t full_depth;
  } plan_t;

  typedef struct packed {
    logic dead;       // no series of moves can mate
    logic pieces;     // the mover has more than pawns
    logic promoting;
  } census_t;

endpackage
