// A node of the search, and the steps on it that more than one stage takes. The model's is in
// sim/lane/node.hpp. Moves here are absolute: only the picker mirrors them for Black.
package qd_node_pkg;
  import qd_chess_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;

  localparam int MalusMoves = 8;  // quiet moves that a node remembers
  localparam int DeferredMoves = 64;  // that a context holds, for all its plies

  typedef logic [2:0] level_t;  // of a history counter
  localparam level_t UsualLevel = 4;
  typedef logic [11:0] quiet_move_t;  // a move_t with no promotion
  typedef logic [$clog2(DeferredMoves):0] deferred_t;  // a place in the context's list

  typedef enum logic [1:0] {
    PvNode,
    CutNode,
    AllNode
  } node_type_e;

  typedef struct packed {
    score_t     alpha;
    score_t     beta;
    depth_t     depth;      // 0 in quiescence
    node_type_e node_type;
  } goal_t;

  // Each is followed by the next only if it beats alpha.
  typedef enum logic [1:0] {
    LastSearch,
    NullWindowSearch,
    ReducedSearch
  } search_e;

  // The move that a node is searching. A null move has only a depth and a reduction.
  typedef struct packed {
    move_t      move;
    kind_t      piece;
    logic       noisy;
    logic       takes_on_target;  // a capture, but not en passant
    search_e    search;
    level_t     level;
    logic [5:0] place;            // moves tried before it
    depth_t     depth;            // of the child, unreduced
    depth_t     reduction;
    logic       hint;
    logic       from_hash;
    logic       deferred;
    logic       doubly_extended;
    logic       marked;           // the child sets a busy mark
  } attempt_t;

  // The kind and target whose pieces are still to move, as the mover sees the board.
  typedef struct packed {
    logic       valid;
    logic       noisy;
    kind_t      kind;
    square_t    target;
    logic [5:0] first_place;  // in the ranking of squares: pieces before it have moved
    logic [1:0] promotions;   // given for the piece there
    level_t     level;
  } latch_t;

  // What is left in a node's planes of targets.
  typedef struct packed {
    logic noisy;
    logic quiet;
    logic escapes;
  } remains_t;

  typedef struct packed {
    remains_t            remains;
    logic [Queen:Knight] threatened;
    logic [1:0]          castles;
    logic                quiet_dropped;
    latch_t              latch;
  } order_t;

  // A null move and a singular search come before the node's own moves.
  typedef enum logic [1:0] {
    InMoves,
    InSingular,
    InNullMove
  } node_phase_e;

  // A survey is the pass that finds the check squares.
  typedef enum logic [2:0] {
    NoFilter,
    SurveyDue,
    QuietChecks,
    ChecksOnly,
    NoChecks
  } filter_e;

  // The pawns, White's other men, Black's other men, and the last two moves.
  localparam int CorrectionTables = 4;
  typedef logic [CorrectionTables-1:0][9:0] correction_keys_t;

  // A pass reads one node, so this is what it keeps of its parent.
  typedef struct packed {
    quiet_move_t move;
    kind_t       piece;
    logic        noisy;
    score_t      eval;
    logic        closes_too;       // if this node's score ends it
    logic        exhausted;
    score_t      bound;            // in a proof, its beta; else its best score. Negated
    deferred_t   end_of_deferred;
    depth_t      marked_depth;     // 0 if this node has no busy mark
  } parent_t;

  typedef struct packed {
    key_t               key;
    correction_keys_t   correction_keys;
    parent_t            parent;
    order_t             order;
    goal_t              goal;               // the singular search has its own
    score_t             best;
    score_t             eval;               // -Infinity in check
    logic signed [11:0] table_score;
    attempt_t           attempt;
    move_t              hash_move;
    move_t              best_move;
    logic               best_takes;
    logic               cut_off;
    quiet_move_t [1:0]  killers;
    quiet_move_t [1:0]  child_killers;
    logic [9:0]         nodes_before;
    way_e               way;
    node_phase_e        phase;
    filter_e            filter;
    logic               in_check;
    logic               improving;
    logic               singular;
    logic               hash_due;
    logic [1:0]         killers_due;
    logic signed [2:0]  hash_extension;
    logic [1:0]         double_extensions;
    logic [2:0]         quiescence_plies;   // saturates
    logic [4:0]         plies_since_null;
    logic [6:0]         clock;              // the halfmove clock
    logic [5:0]         moves_tried;
    logic [3:0]         quiet_count;
    deferred_t          next_deferred;
    deferred_t          end_of_deferred;
    logic [3:0]         line_length;
  } node_t;

  // How a score stands to a node.
  typedef struct packed {
    logic above_best;
    logic above_alpha;
    logic cuts_off;
  } standing_t;

  /* verilator lint_off UNUSEDSIGNAL */  // for designs that have no waivers
  function automatic logic has_noisy(order_t order);
    return order.remains.noisy || (order.latch.valid && order.latch.noisy);
  endfunction

  function automatic logic has_quiet(order_t order);
    return !order.quiet_dropped &&
        (order.remains.quiet || order.castles != '0 || (order.latch.valid && !order.latch.noisy));
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // The final score of the node's attempt or null move. `line_length` counts the move.
  function automatic node_t with_score(node_t node, score_t score, standing_t standing,
                                       logic [3:0] line_length);
    node_t next;
    next = node;
    next.cut_off = standing.cuts_off;
    if (node.phase == InNullMove) begin
      // A mate that begins with a null move proves nothing.
      if (standing.cuts_off) next.best = score >= Certain ? node.goal.beta : score;
      else next.phase = node.singular ? InSingular : InMoves;
    end else begin
      if (standing.above_best) next.best = score;
      if (standing.above_alpha) begin
        next.best_move = node.attempt.move;
        next.best_takes = node.attempt.takes_on_target;
      end
      if (standing.above_alpha && !standing.cuts_off) begin
        next.goal.alpha = score;
        next.line_length = line_length;
      end
      if (!standing.cuts_off && !node.attempt.noisy && node.quiet_count != 4'(MalusMoves)) begin
        next.quiet_count = node.quiet_count + 1'b1;
      end
    end
    return next;
  endfunction

  // All of them go, or after a survey all but the checks.
  function automatic node_t without_quiet_moves(node_t node, logic keeps_checks);
    node_t next;
    next = node;
    if (!keeps_checks) next.order.quiet_dropped = 1'b1;
    else if (node.filter == NoFilter) begin
      next.filter = SurveyDue;
      {next.killers, next.killers_due} = '0;
    end
    return next;
  endfunction

  typedef struct packed {
    logic   proves;
    logic   all_checks;    // a proof's attacker checks at every move
    logic   listed;        // it is the root, with a list of moves
    logic   futile;        // no quiet move can raise alpha
    score_t futile_bound;
    logic   keeps_checks;
  } outlook_t;

  // Starts the moves of a full-width node that has just been scanned, or its singular search.
  function automatic node_t at_first_move(node_t node, outlook_t outlook);
    node_t next;
    next = node;
    next.phase = node.singular ? InSingular : InMoves;
    next.hash_due = node.hash_move != '0 && !node.singular;
    for (int k = 0; k < 2; k++) begin
      next.killers_due[k] = node.killers[k] != '0 && move_t'(node.killers[k]) != node.hash_move;
    end
    {next.moves_tried, next.quiet_count} = '0;
    if (outlook.proves && node.goal.depth[0]) begin
      next.best = '0;
      if (node.goal.alpha < 0) next.goal.alpha = '0;
      next.cut_off = node.goal.beta <= 0;
      if (node.goal.depth == 1 || outlook.all_checks) next.filter = SurveyDue;
    end else if (outlook.proves) begin
      if (node.goal.depth >= ChecksFirstDepth && !outlook.listed && node.filter == NoFilter) begin
        next.filter = SurveyDue;
      end
    end else if (outlook.futile) begin
      next.best = outlook.futile_bound;
      next = without_quiet_moves(next, outlook.keeps_checks);
    end
    return next;
  endfunction

endpackage
