// The picker gives each offered move exactly once, in the protocol's order, and makes it rightly.
//
// This is the step of an induction over a node's passes. A new cursor has crossed off no move. A
// pass gives only a move that is not crossed off, and crosses off that one alone. The passes end,
// and by then all are crossed off. It holds with any hints, for all moves or for captures.
module prove_picker
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import chess_rules::*;
  import array_meaning::*;
(
    input logic              clk_i,
    input frame_t            frame_i,
    input cursor_t           cursor_i,
    input check_info_t       check_info_i,
    input logic              null_move_i,
    input maybe_file_t       en_passant_i,
    input logic              captures_only_i,
    input move_t             hash_i,
    input move_t       [1:0] killers_i,
    input move_t             move_i            // any
);

  typedef struct packed {
    command_t command;
    frame_t   frame;
    cursor_t  cursor;
  } pass_t;

  // Two passes at one node: the second takes the cursor of the first. The assertions are of the
  // clock at which the second reports.
  pass_t first_0, first_7, first;
  cursor_t next_7, next;
  report_t report_11, report, second_report;
  frame_t made_11;
  position_t made;
  square_t arrival;

  always_comb begin
    first_0 = '{command: '0, frame: frame_i, cursor: cursor_i};
    first_0.command.null_move = null_move_i;
    first_0.command.en_passant = en_passant_i;
    first_0.command.movegen_config = {killers_i, hash_i, captures_only_i ? ModeCaptures : ModeAll};
  end

  qd_array u_first (
      .clk_i,
      .steer_i('0),
      .command_i(first_0.command),
      .frame_i,
      .cursor_i,
      .check_info_i,
      .cursor_o(next_7),
      .report_o(report_11),
      .frame_o(made_11)
  );
  qd_delay #(
      .Width($bits(pass_t)),
      .Clocks(CursorLatency)
  ) u_to_second (
      .clk_i,
      .data_i(first_0),
      .data_o(first_7)
  );
  qd_array u_second (
      .clk_i,
      .steer_i('0),
      .command_i(first_7.command),
      .frame_i(first_7.frame),
      .cursor_i(next_7),
      .check_info_i,
      .report_o(second_report)
  );
  qd_delay #(
      .Width($bits({first, next, arrival})),
      .Clocks(ReportLatency)
  ) u_from_stage_7 (
      .clk_i,
      .data_i({first_7, next_7, u_first.arrival_7}),
      .data_o({first, next, arrival})
  );
  qd_delay #(
      .Width($bits({report, made})),
      .Clocks(CursorLatency)
  ) u_from_stage_11 (
      .clk_i,
      .data_i({report_11, made_11.position}),
      .data_o({report, made})
  );

  game_t game;
  movegen_config_t asked;
  choice_t choice;
  move_t given;
  play_t play;

  assign game = game_of(first.frame.position);
  assign asked = first.command.movegen_config;
  assign choice = report.choice;
  assign given = choice.move;
  assign play = play_of(given);

  function automatic logic is_wanted(move_t move);
    return offers(first.frame, move) && (asked.mode == ModeAll || is_noisy(game, move));
  endfunction

  // The one step that is to give a move.
  function automatic steps_t step_of(move_t move);
    if (move == asked.hash) return 1 << StepHash;
    if (is_noisy(game, move)) return 1 << StepNoisy;
    if (move == asked.killers[0]) return 1 << StepKiller;
    if (move == asked.killers[1]) return 2 << StepKiller;
    if (!castles(game, play_of(move))) return 1 << StepQuiet;
    return move.to.file > move.from.file ? 1 << StepCastle + Short : 1 << StepCastle + Long;
  endfunction

  function automatic steps_t current_step(cursor_t cursor);
    move_summary_t summary;
    steps_t left;
    summary = first.frame.summary;
    left = {
      summary.quiet,
      summary.castles,
      |asked.killers[1],
      |asked.killers[0],
      summary.noisy,
      |asked.hash
    };
    left &= ~cursor.done & (asked.mode == ModeAll ? '1 : 1 << StepHash | 1 << StepNoisy);
    return left & -left;
  endfunction

  // Only the two sweeps take more than one pass.
  function automatic logic is_in_order(cursor_t cursor);
    return cursor.masked ? |(current_step(cursor) & (1 << StepNoisy | 1 << StepQuiet)) :
        cursor.promotion == 0;
  endfunction

  // A cursor does not hold the victim and the aggressor that its marks refer to. They are those of
  // the pass that takes it, and `Resumes` shows that they are those of the pass that left it.
  function automatic logic has_crossed_off(cursor_t cursor, move_t move);
    steps_t own_step;
    logic under_way, promoted, moved;
    own_step = step_of(move);
    under_way = cursor.masked && own_step == current_step(cursor);
    promoted = move.from == given.from && Queen - move.promotion < kind_t'(cursor.promotion);
    moved = move.to == given.to && (cursor.tried[move.from] || promoted);
    return |(cursor.done & own_step) || (under_way && (cursor.tried[move.to] || moved));
  endfunction

  // It is finite, so passes that raise it come to an end.
  function automatic logic [136:0] progress_of(cursor_t cursor);
    set_t tried;
    tried = cursor.masked ? cursor.tried : '0;
    return {cursor.done, tried & ~game.white, tried & game.white, cursor.promotion};
  endfunction

  function automatic logic [5:0] ranking_of(square_t square);
    logic [5:0] found;
    found = '0;
    for (int place = 0; place < 64; place++) if (SquareOrder[place] == square) found = 6'(place);
    return found;
  endfunction

  function automatic logic [27:0] order_of(move_t move);
    kind_t victim, mover;
    mover = first.frame.position.board[move.from].kind;
    victim = takes_en_passant(game, play_of(move)) ? Pawn :
        first.frame.position.board[move.to].kind;
    return {
      step_of(move), ~victim, ranking_of(move.to), mover, ranking_of(move.from), ~move.promotion
    };
  endfunction

  logic scanned, ready, passes, picks, gives;
  logic was_crossed_off, is_crossed_off, castling, within_victim;
  logic given_is_legal, given_is_wanted, move_is_wanted;

  assign scanned = is_valid(first.frame.position) && is_summed_up(first.frame);
  assign ready = scanned && is_in_order(first.cursor);
  assign passes = first.command.null_move && is_well_formed(first.frame.position);
  assign picks = ready && !first.command.null_move;
  assign gives = picks && choice.moved;
  assign given_is_legal = is_legal(game, play);
  assign given_is_wanted = is_wanted(given);
  assign move_is_wanted = is_wanted(move_i);
  assign was_crossed_off = has_crossed_off(first.cursor, move_i);
  assign is_crossed_off = has_crossed_off(next, move_i);
  assign castling = castles(game, play);
  assign within_victim = next.masked && (|(next.tried & game.white) || next.promotion != 0);

  game_t expected;
  always_comb begin
    expected = turned(first.command.null_move ? game : after(game, play));
    if (first.command.null_move) expected.skipped = only_on(5, first.command.en_passant);
  end

  always_comb begin
    if (picks) begin
      CursorStaysInOrder : assert (is_in_order(next));
      if (choice.more) Progresses : assert (progress_of(next) > progress_of(first.cursor));
      if (within_victim) Resumes : assert (second_report.choice.move.to == given.to);
      if (next.promotion != 0) Promotes : assert (second_report.choice.move.from == given.from);
    end
    if (picks && move_is_wanted) begin
      CrossesOff : assert (is_crossed_off == (was_crossed_off || (gives && move_i == given)));
      if (!choice.more) LeavesNone : assert (is_crossed_off);
      if (gives && !is_crossed_off) Order : assert (order_of(given) < order_of(move_i));
    end
    if (gives) begin
      GivesOffered : assert (given_is_wanted);
      GivesNew : assert (!has_crossed_off(first.cursor, given));
      Captures : assert (choice.capture == |captured_by(game, play));
      TakesEnPassant : assert (choice.en_passant == takes_en_passant(game, play));
      Castles : assert (choice.castle == castling);
      Arrives : assert (only(arrival ^ 56) == (castling ? castled_rook(play) : play.to));
    end
    // Null moves load a position, so they get a stale scan and cursor, and either king in check.
    if ((gives && given_is_legal) || passes) begin
      Makes : assert (is_well_formed(made) && game_of(made) == expected);
    end

    Loading : cover (passes && !scanned && first.command.en_passant.valid);
    if (gives) begin
      Hash : cover (given == asked.hash && choice.more);
      SecondKiller : cover (given == asked.killers[1] && step_of(given) == 2 << StepKiller);
      LongCastling : cover (step_of(given) == 1 << StepCastle + Long);
      LastPromotion : cover (first.cursor.promotion == 3 && given.promotion == Knight);
      SecondAggressor : cover (within_victim && move_is_wanted && !is_crossed_off);
      LastMove : cover (!choice.more && move_is_wanted && was_crossed_off);
    end
  end

endmodule
