// The first two stages of a pick: which step of the order comes next, and the move that it names.
// The steps are the hash move, a root's listed moves, noisy moves, killers, castling, quiet moves
// and deferred moves. It holds the lists of root moves and of deferred moves.
module qd_staged_order
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_pick_pkg::*;
(
    input logic clk_i,

    input list_word_t list_i,
    input pass_t      bid_i,
    input pass_t      rank_i,
    input state_t     state_i,  // the rank stage
    input pass_t      admit_i,
    input logic       defers_i, // the admit stage

    output named_t named_o  // the target stage
);

  // ---- Bid ----

  node_t node;
  logic noisy_first, listed;
  step_e step, step_q;

  assign node = bid_i.node;
  assign noisy_first = has_noisy(node.order);
  assign listed = bid_i.ply == 0 && bid_i.job.root_moves != 0;

  always_comb begin
    if (node.filter == SurveyDue && (bid_i.job.proves || !(node.hash_due || noisy_first))) begin
      step = Survey;
    end else if (node.hash_due) step = HashMove;
    else if (listed) step = bid_i.thread.next_root_move != bid_i.job.root_moves ? Listed : Deferred;
    else if (noisy_first) step = Noisy;
    else if (!has_quiet(node.order)) step = Deferred;
    else if (node.killers_due != '0) step = Killer;
    else if (!node.order.latch.valid && node.order.castles != '0) step = Castling;
    else step = Quiet;
  end

  always_ff @(posedge clk_i) step_q <= step;

  typedef struct packed {
    move_t      move;
    logic [5:0] place;
    level_t     level;
  } deferred_move_t;

  pair_word_t written;
  move_t [1:0] pair;
  deferred_move_t deferred;

  assign written = list_i.word;

  qd_ram #(
      .Width($bits(pair)),
      .AddressBits($bits(context_t) + $clog2(MaxRootMoves / 2))
  ) u_root_moves (
      .clk_i,
      .write_i(list_i.root_moves),
      .write_address_i({list_i.team, list_i.index}),
      .write_data_i({written.second, written.first}),
      .read_i(1'b1),
      .read_address_i({bid_i.job.team, bid_i.thread.next_root_move[5:1]}),
      .read_data_o(pair)
  );

  qd_ram #(
      .Width($bits(deferred_move_t)),
      .AddressBits($bits(context_t) + $clog2(DeferredMoves))
  ) u_deferred_moves (
      .clk_i,
      .write_i(defers_i),
      .write_address_i({admit_i.index, admit_i.node.end_of_deferred[5:0]}),
      .write_data_i({
        admit_i.node.attempt.move, admit_i.node.attempt.place, admit_i.node.attempt.level
      }),
      .read_i(1'b1),
      .read_address_i({bid_i.index, node.next_deferred[5:0]}),
      .read_data_o(deferred)
  );

  // ---- Rank ----

  named_t named;
  move_t absolute;
  logic black;
  file_t rook;

  assign black = rank_i.job.black ^ rank_i.ply[0];
  assign rook = state_i.own_rooks[rank_i.node.order.castles[Short]?Short : Long].file;

  always_comb begin
    unique case (step_q)
      HashMove: absolute = rank_i.node.hash_move;
      Listed: absolute = pair[rank_i.thread.next_root_move[0]];
      Killer: absolute = move_t'(rank_i.node.killers[!rank_i.node.killers_due[0]]);
      default: absolute = deferred.move;
    endcase
    named = '{
        step: step_q,
        move: move_seen_by(black, absolute),
        place: rank_i.node.moves_tried,
        level: UsualLevel
    };
    if (step_q == Castling) named.move = {None, HomeRank, rook, state_i.own_king};
    if (step_q inside {Noisy, Quiet}) named.move.to = rank_i.node.order.latch.target;
    if (step_q == Quiet) named.level = rank_i.node.order.latch.level;
    if (step_q == Deferred) {named.place, named.level} = {deferred.place, deferred.level};
  end

  always_ff @(posedge clk_i) named_o <= named;

endmodule
