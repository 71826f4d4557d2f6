// For every valid position, the scan offers a move if and only if it is legal, and its check flags
// are right. The registers of stage 7 are cut loose, so this holds whatever the picker has made.
module prove_scan
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import chess_rules::*;
  import array_meaning::*;
(
    input logic    clk_i,
    input move_t   move_i,   // any
    input square_t square_i  // any
);

  frame_t frame;
  report_t report;

  // An unconnected input is free.
  qd_array u_array (
      .clk_i,
      .steer_i('0),
      .report_o(report),
      .frame_o(frame)
  );

  square_t arrival;
  squares_t checkers;

  qd_delay #(
      .Width($bits(square_t)),
      .Clocks(ReportLatency - 7)
  ) u_arrival (
      .clk_i,
      .data_i(u_array.arrival_7),
      .data_o(arrival)
  );
  qd_delay #(
      .Width($bits(squares_t)),
      .Clocks(ReportLatency - 8)
  ) u_checkers (
      .clk_i,
      .data_i(u_array.scan_results.checkers_8),
      .data_o(checkers)
  );

  game_t game;
  play_t play;
  checks_t flags;
  logic valid, legal, offered, pseudo_legal, gives_check, agrees;
  logic castling, en_passant, by_king, ordinary;

  assign game = game_of(frame.position);
  assign play = play_of(move_i);
  assign flags = report.checks;
  assign valid = is_valid(frame.position);
  assign legal = is_legal(game, play);
  assign offered = offers(frame, move_i);
  assign pseudo_legal = is_pseudo_legal(game, play);
  assign gives_check = checks(game, only(square_i), game.white);
  assign agrees = !valid || offered == legal;

  // Every move is of one of these sorts.
  assign castling = castles(game, play);
  assign by_king = !castling && |(play.from & game.kings);
  assign en_passant = !castling && !by_king && takes_en_passant(game, play);
  assign ordinary = !castling && !by_king && !en_passant;

  // The solver takes far longer over these in one piece.
  for (genvar king = 0; king < 64; king++) begin : g_king
    always_comb if (ordinary && frame.position.state.own_king == king) OtherMoves : assert (agrees);
  end

  always_comb begin
    if (castling) Castling : assert (agrees);
    if (by_king) KingMoves : assert (agrees);
    if (en_passant) EnPassant : assert (agrees);
    // The other king may be in check too, as when the first null move tests a position.
    if (is_well_formed(frame.position)) begin
      Checkers : assert (checkers[square_i] == gives_check);
      InCheck : assert (flags.in_check == |checkers);
      DirectCheck : assert (flags.direct == checkers[arrival]);
      DiscoveredCheck : assert (flags.discovered == |(checkers & ~only(arrival)));
      DoubleCheck : assert (flags.double_check == !at_most_one(checkers));
    end
    if (valid) begin
      Summary : assert (is_summed_up(frame));

      StandardCastling : cover (legal && castling && move_i.from == 4 && move_i.to == 0);
      CastlingWithStillKing : cover (legal && castling && move_i.from == 6);
      CastlingRefused : cover (!legal && castling && may_castle(game, play));
      EnPassantOutOfCheck : cover (legal && en_passant && flags.in_check);
      EnPassantRefused : cover (!legal && en_passant && pseudo_legal && !flags.in_check);
      Underpromotion : cover (legal && move_i.promotion == Knight);
      AlongPin : cover (legal && ordinary && frame.by_piece[move_i.from]);
      OffPin : cover (!legal && ordinary && pseudo_legal && !flags.in_check);
      Discovery : cover (flags.discovered && !flags.direct);
      OutOfDoubleCheck : cover (legal && flags.double_check);
    end
  end

endmodule
