// Pieces, squares, moves and positions. All are relative to the side to move (the *mover*), which
// always plays up the board.
package qd_chess_pkg;

  typedef logic [2:0] file_t;
  typedef logic [2:0] rank_t;
  typedef struct packed {
    rank_t rank;
    file_t file;
  } square_t;
  typedef logic [63:0] squares_t;

  localparam rank_t HomeRank = 0;
  localparam rank_t SkippedRank = 2;  // skipped by the mover's double pawn push
  localparam rank_t EnPassantVictimRank = 4;  // where an enemy double pawn push ends
  localparam rank_t EnPassantRank = 5;
  localparam rank_t LastRank = 7;

  typedef logic [2:0] kind_t;
  localparam kind_t None = 0;
  localparam kind_t Pawn = 1;
  localparam kind_t Knight = 2;
  localparam kind_t Bishop = 3;
  localparam kind_t Rook = 4;
  localparam kind_t Queen = 5;
  localparam kind_t King = 6;

  // An empty square is all zeros.
  typedef struct packed {
    logic  own;
    kind_t kind;
  } piece_t;

  // Zero is no move. Castling is the king taking its own rook.
  typedef struct packed {
    kind_t         promotion;
    square_t       to;
    square_t from;
  } move_t;

  // Zero when absent.
  typedef struct packed {
    logic  valid;
    file_t file;
  } maybe_file_t;

  localparam int Short = 0;
  localparam int Long = 1;
  localparam file_t CastledKingFile[2] = '{6, 2};
  localparam file_t CastledRookFile[2] = '{5, 3};

  // Has the layout of the wire's state word.
  typedef struct packed {
    square_t           enemy_king;
    square_t           own_king;
    maybe_file_t       en_passant;
    maybe_file_t [1:0] enemy_rooks;
    maybe_file_t [1:0] own_rooks;
  } state_t;

  typedef struct packed {
    piece_t [63:0] board;
    state_t        state;
  } position_t;

  function automatic square_t mirrored(square_t square);
    return {~square.rank, square.file};
  endfunction

  function automatic squares_t mirrored_squares(squares_t squares);
    squares_t result;
    for (int rank = 0; rank < 8; rank++) result[8*rank+:8] = squares[8*(7-rank)+:8];
    return result;
  endfunction

  // Decodes file and rank apart, which takes one gate a square.
  function automatic squares_t square_mask(square_t square, logic enable);
    logic [7:0] files;
    squares_t result;
    files = 8'd1 << square.file;
    for (int rank = 0; rank < 8; rank++) begin
      result[8*rank+:8] = files & {8{enable && square.rank == rank_t'(rank)}};
    end
    return result;
  endfunction

  // Halves the set six times, so the depth is logarithmic.
  function automatic logic more_than_one(squares_t squares);
    squares_t one, two;
    one = squares;
    two = '0;
    for (int half = 32; half > 0; half /= 2) begin
      two = two | (two >> half) | (one & (one >> half));
      one = one | (one >> half);
    end
    return two[0];
  endfunction

endpackage
