// Types for the search job, which docs/jobs.md defines. A pass works at a *node*, and makes one of
// its *children*. A signal's suffix is its stage of the lane.
package qd_search_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;

  typedef logic signed [15:0] score_t;
  typedef logic [3:0] depth_t;
  typedef logic [21:0] nodes_t;
  typedef logic [4:0] pruning_set_t;

  localparam score_t Infinity = score_t'(MateScore + 1);
  localparam score_t LeastMate = score_t'(LeastMateScore);

  function automatic logic uses(pruning_set_t pruning, pruning_t kind);
    return (pruning_t'(pruning) & kind) != '0;
  endfunction

  // ---- The weights ----

  typedef logic signed [12:0] value_t;

  typedef struct packed {
    value_t opening;
    value_t ending;
  } weight_t;

  typedef struct packed {
    logic        complete;
    logic [23:0] id;
  } held_t;

  // Sent to every lane, each of which keeps its own copies of the tables.
  typedef struct packed {
    held_t         held;
    value_t        tempo;
    logic          write;
    piece_square_t piece_square;
    weight_t       weight;
  } weights_t;

  // ---- A search's job configuration, apart from its position and hints ----

  typedef struct packed {
    score_t       alpha;
    score_t       beta;
    depth_t       depth;
    nodes_t       node_limit;
    pruning_set_t pruning;
  } search_config_t;

  typedef struct packed {
    logic signed [9:0] bias;
    logic              grade_draws;
  } eval_config_t;

  typedef struct packed {
    logic [6:0] clock;
    logic [2:0] plies;
  } past_t;

  typedef struct packed {
    search_config_t          search_config;
    eval_config_t            eval_config;
    past_t                   past;
    word_t [MaxPastKeys-1:0] past_keys;
  } search_t;

  // ---- A node ----

  // Written once, when the node is entered.
  typedef struct packed {
    score_t alpha;
    score_t beta;
    score_t initial_best;  // the stand-pat or futility value, or else -Infinity
    depth_t depth;
    depth_t full_depth;
    logic   in_check;
    logic   eval_ge_beta;  // its static evaluation is beta or more
    logic   null_move_ok;  // if its depth allows
    logic   promoting;     // a pawn of the mover's is on the seventh rank
  } node_setup_t;

  // Written after each of its passes.
  typedef struct packed {
    score_t      best;
    depth_t      depth;
    logic [2:0]  move_count;  // moves searched, saturating at seven
    logic        null_move;   // the last move was a null move
    logic        quiet;       // the last move could be a killer
    move_t       move;
    move_t [1:0] killers;     // of its children
  } node_state_t;

  // One for each job.
  typedef struct packed {
    nodes_t nodes;
    logic   out_of_nodes;  // the node limit has ended it
    move_t  root_move;
    // Of the node that ended last.
    score_t score;
    move_t  killer;
  } progress_t;

  // All that a pass carries from stage to stage.
  typedef struct packed {
    node_setup_t  setup;
    node_state_t  state;
    progress_t    progress;
    pruning_set_t pruning;
    logic         root;
    logic         at_limit;
    logic         cut;
  } node_t;

  // The node, once its last move has scored `score`.
  function automatic node_t with_score(node_t node, score_t score);
    node_t next;
    next = node;
    next.cut = score >= node.setup.beta;
    if (node.state.null_move) begin
      // A mate found after a null move is unproven.
      if (next.cut) next.state.best = score >= LeastMate ? node.setup.beta : score;
    end else begin
      if (node.state.move_count != '1) next.state.move_count = node.state.move_count + 1'b1;
      if (score > node.state.best) next.state.best = score;
      if (score > node.state.best && score > node.setup.alpha && node.root) begin
        next.progress.root_move = node.state.move;
      end
    end
    return next;
  endfunction

  // ---- A child ----

  // How the node wants it searched.
  typedef struct packed {
    logic   visit;
    logic   last;        // the node ends here, unless it goes down into the child
    logic   after_null;
    score_t alpha;
    score_t beta;
    depth_t depth;
    depth_t full_depth;
  } plan_t;

  typedef struct packed {
    logic insufficient;  // insufficient material
    logic non_pawn;      // the mover has non-pawn material
    logic promoting;
  } material_flags_t;

endpackage
