// Checks a position word by word against the protocol's rules. The lane checks the last rule, that
// the enemy king is not in check, since that needs the array.
module qd_position_check
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
(
    input logic  clk_i,
    input word_t word_i,
    input logic  state_valid_i,  // starts a position
    input logic  rank_valid_i,   // the ranks follow in order

    output logic bad_o  // valid from the second clock after the last rank
);

  state_t state_q;
  rank_t rank_q;
  piece_t [7:0] pieces;
  logic [7:0] own, enemy, errors;

  assign pieces = word_i;

  function automatic logic names(maybe_file_t maybe, file_t file);
    return maybe == {1'b1, file};
  endfunction

  function automatic logic malformed(maybe_file_t maybe);
    return !maybe.valid && maybe.file != 0;
  endfunction

  function automatic logic bad_rights(maybe_file_t [1:0] rooks, square_t king, rank_t home);
    return malformed(rooks[Short]) || malformed(rooks[Long]) ||
        (rooks[Short].valid && (king.rank != home || rooks[Short].file <= king.file)) ||
        (rooks[Long].valid && (king.rank != home || rooks[Long].file >= king.file));
  endfunction

  for (genvar f = 0; f < 8; f++) begin : g_file
    piece_t piece;
    square_t square;
    logic own_rook, enemy_rook, en_passant_file;

    assign piece = pieces[f];
    assign square = {rank_q, file_t'(f)};
    assign own[f] = piece.own;
    assign enemy[f] = !piece.own && piece.kind != None;
    assign own_rook = names(state_q.own_rooks[Short], f) || names(state_q.own_rooks[Long], f);
    assign enemy_rook = names(state_q.enemy_rooks[Short], f) || names(state_q.enemy_rooks[Long], f);
    assign en_passant_file = names(state_q.en_passant, f);

    assign errors[f] = piece.kind > King || piece == {1'b1, None} ||
        (piece.kind == Pawn && (rank_q == HomeRank || rank_q == LastRank)) ||
        (piece == {1'b1, King}) != (square == state_q.own_king) ||
        (piece == {1'b0, King}) != (square == state_q.enemy_king) ||
        (own_rook && rank_q == HomeRank && piece != {1'b1, Rook}) ||
        (enemy_rook && rank_q == LastRank && piece != {1'b0, Rook}) ||
        (en_passant_file && rank_q == EnPassantVictimRank && piece != {1'b0, Pawn}) ||
        (en_passant_file && rank_q inside {EnPassantRank, EnPassantRank + 3'd1} && piece != '0);
  end

  logic error_q, bad_own_rights, bad_enemy_rights, bad_state;
  logic [6:0] own_men_q, enemy_men_q;

  assign bad_own_rights = bad_rights(state_q.own_rooks, state_q.own_king, HomeRank);
  assign bad_enemy_rights = bad_rights(state_q.enemy_rooks, state_q.enemy_king, LastRank);
  assign bad_state = malformed(state_q.en_passant) || bad_own_rights || bad_enemy_rights;

  always_ff @(posedge clk_i) begin
    if (state_valid_i) begin
      state_q <= word_i;
      {rank_q, error_q, own_men_q, enemy_men_q} <= '0;
    end else if (rank_valid_i) begin
      rank_q <= rank_q + 1'b1;
      error_q <= error_q || errors != '0;
      own_men_q <= own_men_q + 7'($countones(own));
      enemy_men_q <= enemy_men_q + 7'($countones(enemy));
    end
    bad_o <= error_q || own_men_q > 7'(MaxMen) || enemy_men_q > 7'(MaxMen) || bad_state;
  end

endmodule
