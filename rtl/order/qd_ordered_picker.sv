// The search's picker, from the target stage to the lookup stage. It steers the array's probe to a
// target, takes the first piece of the right kind that the probe reaches, and has the array make
// that move. It checks hints, and says what the move changes.
module qd_ordered_picker
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
  import qd_pick_pkg::*;
(
    input logic clk_i,

    input pass_t   target_i,
    input named_t  named_i,
    input logic    replays_i,
    input square_t best_target_i,

    input pass_t          probe_i,
    input piece_t  [63:0] board_i,
    input state_t         state_i,
    input logic    [ 1:0] en_passant_i,  // the legal captures
    input planes_t        planes_i,
    input kind_t          best_kind_i,
    input level_t         best_level_i,

    input pass_t    origin_i,
    input squares_t movers_i,

    input  pass_t  lookup_i,
    output delta_t delta_o,

    output steer_t steer_o,  // without `active_0`

    // The make stage.
    output pass_t     make_o,
    output crossing_t crossing_o,
    output logic      surveys_o,
    output rights_t   rights_o
);

  // What a pick carries. Each stage fills in more.
  typedef struct packed {
    named_t     named;
    logic       replays;
    logic       by_bid;      // the target is the arbiter's
    logic       by_rank;     // the piece is the first that can move there
    state_t     state;
    logic       may_pass;    // en passant is legal
    kind_t      kind;
    logic       own;         // the named piece is the mover's
    piece_t     target;
    kinds_t     reaching;    // the planes that hold the target
    logic       flanked;     // an enemy pawn is beside a double step to the target's file
    logic       able;        // the named piece can move there
    logic       several;
    logic [1:0] castle;
    logic       en_passant;
    logic       promotes;
  } pick_t;

  pick_t targeted, at_probe, probed, at_origin, chosen, at_lookup;

  always_ff @(posedge clk_i) {at_probe, at_origin, at_lookup} <= {targeted, probed, chosen};

  // ---- Target ----

  always_comb begin
    targeted = '0;
    targeted.named = named_i;
    targeted.replays = replays_i;
    targeted.by_rank = !replays_i && named_i.step inside {Noisy, Quiet};
    targeted.by_bid = targeted.by_rank && !target_i.node.order.latch.valid;
    if (targeted.by_bid) targeted.named.move.to = best_target_i;
    if (replays_i) begin
      targeted.named.move =
          move_seen_by(target_i.job.black ^ target_i.ply[0], target_i.node.attempt.move);
    end
    if (target_i.thread.job_task == TaskPrepare) begin
      targeted.named.move.from = target_i.thread.count[5:0];
      targeted.by_rank = 1'b0;
    end
  end

  // ---- Probe: what stands on the two squares ----

  square_t to;
  logic [9:0] beside;
  kind_t cheapest;
  piece_t [63:0] board_q;

  assign to = at_probe.named.move.to;
  assign steer_o.active_0 = 1'b0;
  assign steer_o.to_3 = to;
  assign steer_o.moves_3 = probe_i.work.replays ||
      (probe_i.work.picks && at_probe.named.step != Survey);

  always_comb begin
    beside = '0;
    for (int f = 0; f < 8; f++) beside[f+1] = board_i[8*(int'(SkippedRank)+1)+f] == {1'b0, Pawn};

    probed = at_probe;
    probed.state = state_i;
    probed.may_pass = en_passant_i != '0;
    {probed.own, probed.kind} = board_i[at_probe.named.move.from];
    if (at_probe.by_bid && at_probe.named.step == Quiet) probed.named.level = best_level_i;
    probed.target = board_i[to];
    for (int k = int'(Pawn); k <= int'(King); k++) probed.reaching[k] = planes_i[k][to];
    // The least valuable kind makes a capture first. On an empty square, a noisy move is a pawn's.
    cheapest = King;
    for (int k = int'(Queen); k >= int'(Pawn); k--) if (probed.reaching[k]) cheapest = kind_t'(k);
    if (at_probe.by_rank) begin
      probed.kind = !at_probe.by_bid ? probe_i.node.order.latch.kind :
          at_probe.named.step == Quiet ? best_kind_i : cheapest;
    end
    probed.flanked = beside[4'(to.file)] || beside[4'(to.file)+4'd2];
  end

  always_ff @(posedge clk_i) board_q <= board_i;

  // ---- Origin: the piece ----

  logic [63:0] able, ranked;
  logic [5:0] first_place, place_of[64];
  square_t first;
  logic any_ranked;

  assign first_place = at_origin.by_rank && !at_origin.by_bid ?
      origin_i.node.order.latch.first_place : '0;

  for (genvar place = 0; place < 64; place++) begin : g_place
    localparam logic [5:0] Square = qd_wire_pkg::SquareOrder[place];
    localparam logic [63:0] Admitting = ~(~64'b1 << place);
    assign place_of[Square] = 6'(place);
    assign able[Square] = movers_i[Square] && board_q[Square].kind == at_origin.kind;
    assign ranked[Square] = able[Square] && Admitting[first_place];
  end

  qd_first_square u_first (
      .squares_i(ranked),
      .found_o(any_ranked),
      .square_o(first)
  );

  always_comb begin
    chosen = at_origin;
    chosen.able = able[at_origin.named.move.from];
    chosen.several = more_than_one(ranked);
    for (int side = 0; side < 2; side++) begin
      chosen.castle[side] = at_origin.kind == King && at_origin.state.own_rooks[side].valid &&
          at_origin.named.move.to == {HomeRank, at_origin.state.own_rooks[side].file};
    end
    chosen.en_passant = at_origin.kind == Pawn && at_origin.may_pass &&
        at_origin.named.move.to == {EnPassantRank, at_origin.state.en_passant.file};
    chosen.promotes = at_origin.kind == Pawn && at_origin.named.move.to.rank == LastRank;
    if (at_origin.by_rank) begin
      chosen.named.move.from = first;
      chosen.named.move.promotion = !chosen.promotes ? None :
          at_origin.by_bid ? Queen : Queen - kind_t'(origin_i.node.order.latch.promotions);
    end
  end

  // ---- Lookup: whether there is a move, and what it changes ----

  pick_t pick;
  move_t move, absolute;
  step_e step;
  node_t node;
  logic black, picks, castles, captures, noisy, hinted, fits, castling_hint, plain_hint, found;
  logic repeated, continues, two_passes, makes, adds_rook;
  logic [7:0] reaching;

  assign pick = at_lookup;
  assign move = pick.named.move;
  assign step = pick.named.step;
  assign node = lookup_i.node;
  assign black = lookup_i.job.black ^ lookup_i.ply[0];
  assign absolute = move_seen_by(black, move);
  assign picks = lookup_i.work.picks;
  assign castles = pick.castle != '0;
  assign captures = pick.target.kind != None && !pick.target.own;
  assign noisy = captures || pick.en_passant || pick.promotes;
  assign reaching = {1'b0, pick.reaching, 1'b0};

  assign hinted = step inside {HashMove, Listed, Killer};
  assign fits = pick.own && !(step == Listed && absolute == node.hash_move) &&
      (pick.promotes ? move.promotion >= Knight && move.promotion <= Queen :
          move.promotion == None);
  assign castling_hint =
      fits && (pick.castle & node.order.castles) != '0 && !node.order.quiet_dropped;
  assign plain_hint = fits && reaching[pick.kind] && pick.able &&
      (noisy ? step != Killer : !node.order.quiet_dropped);
  // A legal hint has already been played by the time a later step finds it again.
  assign repeated = step != Deferred && node.goal.depth != 0 && (absolute == node.hash_move ||
      (step != Noisy && (absolute == move_t'(node.killers[0]) ||
          absolute == move_t'(node.killers[1]))));
  assign found = picks && step != Survey && (hinted ? castling_hint || plain_hint : !repeated);
  assign continues = pick.promotes && move.promotion != Knight &&
      (node.goal.depth != 0 || node.in_check);

  // Castling changes four inputs of the network, which has ports for three. A double step beside an
  // enemy pawn needs the scan before the key is known.
  logic double_step;
  assign double_step = pick.kind == Pawn && move.from.rank == 1 && move.to.rank == 3;
  assign two_passes = castles || (double_step && pick.flanked);
  assign makes = found || lookup_i.work.replays;
  assign adds_rook = castles && !lookup_i.thread.halfway;

  assign steer_o.from_5 = move.from;
  assign steer_o.kind_5 = pick.kind;
  assign steer_o.promotion_5 = move.promotion;
  assign steer_o.castle_5 = pick.castle;

  pass_t pass;
  crossing_t crossing;

  always_comb begin
    pass = lookup_i;
    pass.thread.en_passant = pick.state.en_passant;
    pass.work.first_half = makes && two_passes && !lookup_i.thread.halfway;
    pass.work.moves = (makes && !pass.work.first_half) || lookup_i.work.nulls;
    pass.work.victim = pick.en_passant ? Pawn : captures ? pick.target.kind : None;
    pass.work.even_exchange = castles || pick.promotes;
    crossing = '{valid: 1'b0, kind: pick.kind, square: move.to};

    if (picks) begin
      pass.node.attempt = '0;
      pass.node.attempt.move = absolute;
      pass.node.attempt.piece = pick.kind;
      pass.node.attempt.noisy = noisy;
      pass.node.attempt.takes_on_target = captures;
      pass.node.attempt.level = pick.named.level;
      pass.node.attempt.place = pick.named.place;
      pass.node.attempt.hint = step inside {HashMove, Killer};
      pass.node.attempt.from_hash = step == HashMove;
      pass.node.attempt.deferred = step == Deferred;

      unique case (step)
        Survey: pass.node.filter = lookup_i.job.proves ? ChecksOnly : QuietChecks;
        HashMove: pass.node.hash_due = 1'b0;
        Listed: pass.thread.next_root_move = lookup_i.thread.next_root_move + 1'b1;
        Killer: pass.node.killers_due = {node.killers_due == 2'b11, 1'b0};
        Deferred: pass.node.next_deferred = node.next_deferred + 1'b1;
        Castling: ;
        Noisy, Quiet: begin
          pass.node.order.latch = '{
              valid: continues || pick.several,
              noisy: step == Noisy,
              kind: pick.kind,
              target: move.to,
              first_place: place_of[move.from] + 6'(!continues),
              promotions: continues ? 2'(Queen - move.promotion + 3'd1) : 2'd0,
              level: pick.named.level
          };
        end
      endcase
      if (step == Castling || (hinted && castling_hint)) pass.node.order.castles &= ~pick.castle;
      // A hint that shares its kind and target with another move is found again later.
      crossing.valid = hinted ? plain_hint && !pick.several && !pick.promotes : pick.by_bid;
    end
  end

  // The evaluation cannot wait to hear if the move is found.
  logic changes, refreshes;
  square_t rook_landing, king_landing, victim_square;

  assign changes = picks || lookup_i.work.replays;
  assign refreshes = lookup_i.thread.job_task == TaskPrepare;
  assign rook_landing = {HomeRank, CastledRookFile[pick.castle[Long]]};
  assign king_landing = {HomeRank, CastledKingFile[pick.castle[Long]]};
  assign victim_square = {pick.en_passant ? EnPassantVictimRank : move.to.rank, move.to.file};

  always_comb begin
    delta_o.removed = {changes && !adds_rook, pick.kind, black, absolute.from};
    delta_o.added = {changes, pick.promotes ? move.promotion : pick.kind, black, absolute.to};
    delta_o.captured = {
      changes && !adds_rook && (pick.target.kind != None || pick.en_passant),
      pick.en_passant ? Pawn : pick.target.kind,
      black ^ !castles,
      seen_by(black, victim_square)
    };
    if (castles) delta_o.added.square = seen_by(black, adds_rook ? rook_landing : king_landing);
    if (adds_rook) delta_o.added.kind = Rook;
    delta_o.resumes = changes && castles && !adds_rook;
    delta_o.restarts = refreshes && int'(lookup_i.thread.count) >= RefreshPasses - 1;
    if (refreshes) delta_o.added = {pick.kind != None, pick.kind, black ^ !pick.own, absolute.from};
    if (delta_o.restarts) delta_o.added = {1'b1, 10'b0};
  end

  rights_t rights;

  always_comb begin
    rights = '0;
    if (changes) begin
      for (int side = 0; side < 2; side++) begin
        if (pick.kind == King || move.from == {HomeRank, pick.state.own_rooks[side].file}) begin
          rights.own_rooks[side] = pick.state.own_rooks[side];
        end
        if (pick.state.enemy_rooks[side].valid &&
            move.to == {LastRank, pick.state.enemy_rooks[side].file}) begin
          rights.enemy_rook.valid = 1'b1;
        end
      end
      rights.new_en_passant.valid =
          double_step && lookup_i.thread.halfway && lookup_i.thread.crossed;
      rights.castle = pick.castle;
    end
    {rights.enemy_rook.file, rights.new_en_passant.file} = {2{move.to.file}};
    rights.old_en_passant = {pick.may_pass, pick.state.en_passant.file};
  end

  always_ff @(posedge clk_i) begin
    {make_o, crossing_o, rights_o} <= {pass, crossing, rights};
    surveys_o <= picks && step == Survey;
  end

`ifdef QD_ASSERTIONS
`ifndef FORMAL
  `QD_ASSERTIONS_AFTER_CLOCKS(20)
  logic ranked_one_q;
  always_ff @(posedge clk_i) ranked_one_q <= any_ranked;
  `QD_ASSERT_IF(TargetHasAPiece, picks && pick.by_rank, ranked_one_q)
  `QD_ASSERT_IF(ReplayIsLegal, lookup_i.work.replays || (picks && step == Deferred),
                pick.own && (pick.able || castles))
`endif
`endif

endmodule
