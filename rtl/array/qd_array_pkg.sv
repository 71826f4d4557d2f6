// Types that flow into, through and out of the square array.
//
// A pass enters at stage 0 and advances one stage a clock:
//   0       choose the step of the move list
//   1, 2    find the most valuable victim (MVV)
//   3       the victim sends probe rays
//   4, 5    find the least valuable aggressor (LVA)
//   6       make the move and flip the board
//   7       enemy attacks, checkers and pins
//   8       own attacks, limited by pins
//   9       legal targets
//   10, 11  count the moves
package qd_array_pkg;
  import qd_chess_pkg::*;

  // Clocks from the array's inputs to each output.
  localparam int CursorLatency = 7;
  localparam int CheckInfoLatency = 9;
  localparam int ReportLatency = 11;
  localparam int CountLatency = 12;

  // ---- A node: its frame (the position and its scan), and its cursor in the move list ----

  localparam int FromWest = 0;
  localparam int FromEast = 1;

  typedef struct packed {
    logic       noisy;       // there is a capture or a promotion
    logic       quiet;       // a legal move reaches an empty square, castling and en passant apart
    logic [1:0] castles;
    logic [1:0] en_passant;
    logic [7:0] promotions;  // files where a pawn can promote without capturing
  } move_summary_t;

  typedef struct packed {
    move_summary_t summary;
    squares_t      by_king;   // the king can move here
    squares_t      by_piece;  // another piece can move here; on an own piece, that it is pinned
    position_t     position;
  } frame_t;

  // The steps of staged move generation, in order. A step that names one move takes one pass. The
  // hash move and the killers are *hints*: the array checks that they are legal.
  localparam int StepHash = 0;
  localparam int StepNoisy = 1;
  localparam int StepKiller = 2;  // and 3
  localparam int StepCastle = 4;  // and 5
  localparam int StepQuiet = 6;
  typedef logic [6:0] steps_t;

  // The move picker's state. A new node starts with `done`, `masked` and `promotion` zero.
  typedef struct packed {
    steps_t done;
    logic masked;  // `tried` is valid
    logic [1:0] promotion;  // promotion pieces already given for this origin and destination
    squares_t tried;  // exhausted victims; on own pieces, aggressors tried on the current victim
  } cursor_t;

  // Check squares and blockers, for checks-only mode. A null move computes them.
  typedef struct packed {
    logic     any_blocker;
    squares_t squares;      // check squares; on own pieces, blockers that can give discovered check
  } check_info_t;

  typedef struct packed {
    move_t [1:0]        killers;
    move_t              hash;
    qd_wire_pkg::mode_t mode;
  } movegen_config_t;

  typedef struct packed {
    logic            null_move;       // make no move: only flip the board and scan it
    maybe_file_t     en_passant;      // the en passant file after a null move
    movegen_config_t movegen_config;
  } command_t;

  typedef struct packed {
    logic  moved;       // a move was made; if not, only `more` is valid
    logic  more;        // a further pass may find another move
    move_t move;
    logic  capture;
    logic  en_passant;
    logic  castle;
  } choice_t;

  typedef struct packed {
    logic in_check;
    logic direct;
    logic discovered;
    logic double_check;
  } checks_t;

  typedef struct packed {
    choice_t choice;
    checks_t checks;  // of the new position, so also valid after a null move
  } report_t;

  typedef logic [8:0] count_t;

  // ---- A search orders moves itself. A name's suffix is its stage ----

  // Takes the place of the arbiters, in a pass whose command is a null move. The move need not be
  // legal, but only a legal one gives a position.
  typedef struct packed {
    logic       active_0;
    logic       moves_3;
    square_t    to_3;
    square_t    from_5;
    kind_t      kind_5;
    kind_t      promotion_5;
    logic [1:0] castle_5;
  } steer_t;

  typedef logic [King:Pawn] kinds_t;

  // What a square finds in the probe, and by kind of piece in the scan.
  typedef struct packed {
    logic             mover_4;      // the piece here can move to the target
    logic [Rook:Pawn] checks_8;     // an enemy piece here would give check
    kind_t            blocker_8;    // the enemy piece here, if it can give discovered check
    kinds_t           attackers_9;  // own pieces that can take here, were there no check
    logic             attacked_9;
    kinds_t           movers_10;    // own pieces that can move here, castling and en passant apart
  } square_detail_t;

  typedef struct packed {
    logic                  in_check_9;
    piece_t [63:0]         board_10;
    square_detail_t [63:0] squares;
  } detail_t;

  // ---- Wires between squares ----

  // Opposite directions differ by four, so a direction modulo four is its axis.
  localparam int North = 0;
  localparam int NorthEast = 1;
  localparam int East = 2;
  localparam int SouthEast = 3;
  localparam int South = 4;
  localparam int SouthWest = 5;
  localparam int West = 6;
  localparam int NorthWest = 7;
  localparam int FileAxis = 0;
  localparam int RisingAxis = 1;
  localparam int RankAxis = 2;
  localparam int FallingAxis = 3;
  typedef logic [3:0] axes_t;

  // The wires to the next square in one direction. A *plane* is one field of this, across the
  // board.
  typedef struct packed {
    logic probe;        // stage 3: from the victim, as a slider
    logic probe_king;   // as a king
    logic probe_pawn;   // as a pawn moving backwards
    logic threat;       // stage 7: attacks of enemy sliders
    logic threat_step;  // attacks of the enemy king and pawns
    logic sight;        // from the own king, as a slider
    logic sight_step;   // the own king
    logic reach;        // stage 8: moves of own sliders, limited by pins
    logic reach_pawn;   // moves of own pawns, limited by pins
    logic reach_queen;  // the slider is a queen
  } ray_t;

  // The same planes, to every square a knight's move away.
  typedef struct packed {
    logic probe;
    logic threat;
    logic sight;
    logic reach;
  } hop_t;

  // ---- Between the squares and their controllers. A name's suffix is its stage ----

  // Sent to every square.
  typedef struct packed {
    logic       masked_1;
    logic       noisy_1;
    logic       quiet_1;
    logic       castle_1;
    logic       any_victim_1;       // victims need not be check squares
    logic       quiet_3;
    logic       castle_3;
    logic [1:0] en_passant_3;
    axes_t      king_axes_3;        // lines through both the victim and the own king
    logic [7:0] checkers_4;         // by kind: may move to the victim even if it is no blocker
    kind_t      landing_6;
    logic       aggressor_spent_6;
    logic       victim_spent_6;
  } pick_bus_t;

  typedef struct packed {
    logic no_check_9;
    logic single_check_9;
  } scan_bus_t;

  // One square's bits of a frame, a cursor and the check info.
  typedef struct packed {
    piece_t piece;
    logic   by_piece;
    logic   by_king;
    logic   tried;
    logic   check_square;
  } square_state_t;

  // Sent to one square.
  typedef struct packed {
    logic may_be_victim_1;
    logic pawn_target_1;       // empty, and wanted for en passant or a promotion
    logic victim_3;
    logic may_be_aggressor_4;
    logic vacate_6;
    logic land_6;
    logic land_rook_6;
  } select_t;

  // The same, for all squares.
  typedef struct packed {
    squares_t may_be_victim_1;
    squares_t pawn_target_1;
    squares_t victim_3;
    squares_t may_be_aggressor_4;
    squares_t vacate_6;
    squares_t land_6;
    squares_t land_rook_6;
  } selects_t;

  typedef struct packed {
    logic  request;
    kind_t value;
  } bid_t;

  // An arbiter's input: value bit `b` of square `s` is `values[b][s]`.
  typedef struct packed {
    squares_t       requests;
    squares_t [2:0] values;
  } bids_t;

  typedef struct packed {
    logic    found;
    logic    contested;  // more than one square requested
    kind_t   value;
    square_t square;
  } winner_t;

  // What a square knows for the rules that span a rank: castling and en passant.
  typedef struct packed {
    logic       occupied_8;
    logic       attacked_8;
    axes_t      lines_8;         // between the own king and an enemy slider
    logic [1:0] sight_8;         // from the west, from the east
    logic [1:0] threat_8;
    logic [1:0] pawn_capture_9;
    logic       evasion_9;
    logic       promotion_10;
  } local_t;

  typedef struct packed {
    logic       checker_8;
    logic       check_square_8;
    logic       blocker_8;
    piece_t     piece_10;
    logic       by_piece_10;
    logic       by_king_10;
    logic       victim_10;
    logic       vacancy_10;      // empty, and a legal target
    logic [4:0] moves_10;        // legal moves to this square, except the king's
  } scan_result_t;

  // The same, for all squares.
  typedef struct packed {
    squares_t      checkers_8;
    squares_t      check_square_8;
    squares_t      blockers_8;
    piece_t [63:0] board_10;
    squares_t      by_piece_10;
    squares_t      by_king_10;
    squares_t      victims_10;
    squares_t      vacancies_10;
  } scan_results_t;

  // A 4-bit population count, as a table: an adder here would be mapped to a slow carry chain.
  function automatic logic [2:0] ones_in_four(logic [3:0] bits);
    localparam logic [63:0] Ones = 64'h4332_3221_3221_2110;
    return Ones[{bits, 2'b00}+:3];
  endfunction

  // A promotion is four moves.
  function automatic logic [4:0] arrival_count(logic [15:0] arrivals, logic [2:0] promoting);
    logic [4:0] promotions, low, high;
    promotions = 5'(ones_in_four({1'b0, promoting}));
    low = 5'(ones_in_four(arrivals[3:0])) + 5'(ones_in_four(arrivals[7:4]));
    high = 5'(ones_in_four(arrivals[11:8])) + 5'(ones_in_four(arrivals[15:12]));
    return low + high + promotions + (promotions << 1);
  endfunction

endpackage
