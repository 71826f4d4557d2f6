// All that goes round the barrel pipeline with a context that runs a deepen job, and what the
// stages tell each other. Synthesis keeps a field only as far as the last stage that reads it.
package qd_pass_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::ply_t;
  import qd_lane_pkg::tag_t;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;

  // A context clears a history counter in each of these, and its share of the other memories.
  localparam int SweepPasses = 2 * 6 * 64;
  // One for the biases, and one for each square of the root.
  localparam int RefreshPasses = 65;

  typedef struct packed {
    logic table_cutoffs;
    logic null_move;
    logic reductions;
    logic futility;
    logic late_moves;
    logic exchanges;
    logic check_extension;
    logic singular_extension;
    logic escapes;
    logic history;
    logic killers;
    logic deferring;
    logic quiet_checks;
    logic pawn_threats;
    logic catching_up;
    logic correction;
  } uses_t;

  typedef struct packed {
    tag_t       tag;
    context_t   team;            // its first context, which names its lists
    uses_t      uses;
    logic       shared;
    logic       isolated;
    logic       proves;
    logic       all_checks;
    logic       grades_draws;
    logic       black;           // moves at the root
    logic [3:0] age;
    depth_t     last_depth;
    logic [7:0] margin;
    logic [3:0] game_keys;
    logic [6:0] root_moves;
    logic       limited;
    word_t      limit_less_one;
  } deepen_job_t;

  // What a context starts with.
  typedef struct packed {
    deepen_job_t job;
    logic        other_weights;
    key_t        key;
    logic [6:0]  clock;
    score_t      alpha;
    score_t      beta;
    depth_t      first_depth;
  } start_t;

  // What a context's next pass does.
  typedef enum logic [3:0] {
    TaskIdle,
    TaskLoad,        // flips the loader's position
    TaskPrepare,     // adds a square of the root to its accumulators; may sweep
    TaskOpenRoot,    // evaluates the root, and flips it
    TaskFlip,        // the array scans only after a move, so a rescan is two null moves
    TaskFlipBack,
    TaskPick,
    TaskNullMove,
    TaskReceive,     // takes a child's score, and goes on as TaskPick or TaskWiden
    TaskWiden,       // a re-search
    TaskFinishMove,
    TaskAwait,       // the SDRAM
    TaskLine,        // copies a move of the PV
    TaskMalus,
    TaskEnd,         // ends the team
    TaskReply        // waits for the replier
  } task_e;

  // What the root's report must next take from the node.
  typedef enum logic [1:0] {
    NoNote,
    NoteMove,
    NoteNoMoves
  } note_e;

  typedef struct packed {
    task_e       job_task;
    task_e       resume;           // after a rescan, a line or the maluses
    logic [9:0]  count;            // more passes of this task
    score_t      returned;         // by the last child, for its own mover
    logic [3:0]  returned_length;
    quiet_move_t returned_killer;
    logic [5:0]  malus;
    ply_t        malus_ply;
    logic        repeats;          // the move has been made before
    logic        halfway;          // through a move that takes two passes
    logic        crossed;          // after the last pass's move, en passant was legal
    logic        fetched;          // the SDRAM has been asked for this child
    maybe_file_t en_passant;       // for the flip back
    logic [6:0]  next_root_move;
    depth_t      iteration;
    word_t       nodes;
    logic        nodes_wrapped;
    logic        at_limit;
    note_e       note;
    logic        aborted;
    status_t     status;
  } thread_t;

  // Worked out afresh in each pass.
  typedef struct packed {
    logic      sweeps;          // an idle context's share of emptying the lane
    logic      clears_slice;    // an isolated job's
    logic      import_offered;
    logic      odd_age;
    score_t    score;           // the last child's, for this node
    score_t    singular_alpha;
    score_t    singular_beta;
    standing_t standing;
    logic      extends_line;
    logic      widens;
    logic      picks;
    logic      replays;         // the attempt's move
    logic      nulls;
    logic      closes;          // with no move
    logic      reopens;         // after its singular search
    logic      punishes;
    goal_t     window;          // the node's goal, or its singular search's
    logic      moves;           // a move or a null move is made, and finished
    logic      first_half;
    kind_t     victim;
    logic      even_exchange;   // castling or a promotion
    logic      futile;
    score_t    futile_bound;
    goal_t     goal;            // the child's
    logic      in_check;        // the new position
    logic      enters;
    logic      counted;
  } work_t;

  typedef struct packed {
    context_t    index;
    ply_t        ply;
    deepen_job_t job;
    thread_t     thread;
    node_t       node;
    work_t       work;
  } pass_t;

  // A piece on a square, as White sees the board. It is an input of the network.
  typedef struct packed {
    logic    valid;
    kind_t   kind;
    logic    black;
    square_t square;
  } feature_t;

  // Castling adds its rook in one pass, and does the rest in the next.
  typedef struct packed {
    feature_t removed;
    feature_t added;
    feature_t captured;  // in castling, the own rook
    logic     resumes;   // the second pass of castling
    logic     restarts;  // from nothing. `added` has no kind, and names the biases
  } delta_t;

  // The rights that a move ends or makes, by file.
  typedef struct packed {
    maybe_file_t [1:0] own_rooks;
    maybe_file_t       enemy_rook;
    maybe_file_t       old_en_passant;
    maybe_file_t       new_en_passant;
    logic [1:0]        castle;
  } rights_t;

  // Victims that delta pruning tells apart: a pawn, a minor piece, a rook and a queen.
  localparam int VictimClasses = 4;
  localparam kind_t ClassKinds[VictimClasses] = '{Pawn, Bishop, Rook, Queen};
  typedef logic [VictimClasses-1:0] classes_t;

  // What the planes of a new position hold.
  typedef struct packed {
    order_t   order;
    classes_t victims;        // of captures that do not promote
    classes_t sound_victims;  // of those that quiescence would try
    logic     promotes;
  } survey_t;

  // What becomes of the child.
  typedef struct packed {
    logic     leaf;
    logic     above_alpha;  // a leaf's score, at its parent
    logic     cuts_off;
    logic     wants_fetch;  // a fetch comes first, whatever the rest says
    logic     stands_pat;   // it is in quiescence, and not in check
    classes_t worthy;
  } verdict_t;

  // What becomes of the node.
  typedef struct packed {
    logic descends;
    logic fetches;
    logic stops;         // at the node limit
    logic widens;
    logic takes;         // a leaf's score
    logic raises;
    logic cuts_off;
    logic extends_line;
    logic defends;       // starts on a defender's other moves
    logic ends;
    logic has_result;    // from moves at full width
    logic stores;
    logic leaves;
    logic leaves_two;    // its parent closes too
    ply_t ply;           // of the next pass
    ply_t frame_ply;     // the same, but a flip back takes its position from the next ply
  } fate_t;

  // A node that the pass has left, in the close stage.
  typedef struct packed {
    logic             stores;
    logic             corrects;
    logic             clears_mark;
    logic             sets_mark;        // of the node that the next pass is at
    record_t          record;
    way_e             way;
    depth_t           marked_depth;
    score_t           eval;
    correction_keys_t correction_keys;
    logic             black;
  } closing_t;

  // What a context knows of the root. The rest of its line is in qd_lines.
  typedef struct packed {
    bound_t     bound;
    score_t     score;
    depth_t     depth;
    logic       whole;
    logic [3:0] length;
    move_t      move;
  } root_report_t;

  // A word of the evaluation's image.
  typedef struct packed {
    logic        write;
    logic [12:0] address;
    word_t       word;
  } image_t;

  // A word of a job's game keys or root moves.
  typedef struct packed {
    logic       game_key;
    logic       root_moves;
    context_t   team;
    logic [4:0] index;
    word_t      word;
  } list_word_t;

  function automatic logic is_exhausted(order_t order, logic none_deferred, logic listed,
                                        logic list_done);
    return none_deferred && (listed ? list_done : !has_noisy(order) && !has_quiet(order));
  endfunction

  // These evaluate or scan the node itself, not a child.
  function automatic logic stays_in_place(task_e job_task);
    return job_task inside {TaskPrepare, TaskOpenRoot, TaskFlipBack};
  endfunction

  function automatic square_t seen_by(logic black, square_t square);
    return black ? mirrored(square) : square;
  endfunction

  function automatic move_t move_seen_by(logic black, move_t move);
    return {move.promotion, seen_by(black, move.to), seen_by(black, move.from)};
  endfunction

endpackage
