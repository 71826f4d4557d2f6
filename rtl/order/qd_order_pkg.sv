// The search orders a node's moves from planes: for each kind of piece, the legal targets that it
// has still to try. The model's are in sim/lane/cursor.hpp.
package qd_order_pkg;
  import qd_chess_pkg::*;
  import qd_node_pkg::*;

  typedef squares_t [King:Pawn] planes_t;
  typedef planes_t [$bits(level_t)-1:0] levels_t;  // of the history, a bit at a time

  localparam squares_t LastRankSquares = 64'hff << 56;
  // No pawn can move to the first two ranks, so nothing is kept for those.
  localparam planes_t Reachable = {{5 * 64{1'b1}}, 64'hffff_ffff_ffff_0000};

  // What the order needs of a board.
  typedef struct packed {
    squares_t    vacant;
    squares_t    guarded;     // by an enemy pawn
    maybe_file_t en_passant;
  } terrain_t;

  // A kind and a target that a pick takes out of the planes.
  typedef struct packed {
    logic    valid;
    kind_t   kind;
    square_t square;
  } crossing_t;

  function automatic squares_t squares_of(piece_t [63:0] board, kind_t kind);
    squares_t squares;
    for (int s = 0; s < 64; s++) squares[s] = board[s].kind == kind;
    return squares;
  endfunction

  function automatic squares_t own_squares(piece_t [63:0] board);
    squares_t squares;
    for (int s = 0; s < 64; s++) squares[s] = board[s].own;
    return squares;
  endfunction

  function automatic squares_t guarded_squares(piece_t [63:0] board);
    localparam squares_t FileA = 64'h0101_0101_0101_0101;
    squares_t ahead;
    ahead = (squares_of(board, Pawn) & ~own_squares(board)) >> 8;
    return ((ahead & ~FileA) >> 1) | ((ahead << 1) & ~FileA);
  endfunction

  function automatic terrain_t terrain_of(piece_t [63:0] board, maybe_file_t en_passant);
    return {squares_of(board, None), guarded_squares(board), en_passant};
  endfunction

  function automatic squares_t en_passant_square(maybe_file_t en_passant);
    return square_mask({EnPassantRank, en_passant.file}, en_passant.valid);
  endfunction

  // The targets that make a move quiet.
  function automatic planes_t quiet_targets(squares_t vacant, maybe_file_t en_passant);
    return {{5{vacant}}, vacant & ~LastRankSquares & ~en_passant_square(en_passant)};
  endfunction

  function automatic squares_t any_kind(planes_t planes);
    squares_t squares;
    squares = '0;
    for (int k = int'(Pawn); k <= int'(King); k++) squares |= planes[k];
    return squares;
  endfunction

  // Which kinds have a quiet move to a square that no pawn guards.
  function automatic logic [Queen:Knight] safe_kinds(planes_t planes, squares_t vacant,
                                                     squares_t guarded);
    logic [Queen:Knight] kinds;
    for (int k = int'(Knight); k <= int'(Queen); k++)
    kinds[k] = (planes[k] & vacant & ~guarded) != '0;
    return kinds;
  endfunction

endpackage
