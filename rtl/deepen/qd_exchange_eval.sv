// A two-ply SEE, from the scan after a move: what it wins if the cheapest piece that is not pinned
// takes back, and is taken in turn if it can be.
module qd_exchange_eval
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_score_pkg::*;
  import qd_pass_pkg::*;
(
    input logic    clk_i,
    input pass_t   reach_i,
    input detail_t detail_i,
    input score_t  allowance_i, // in the summary stage: a loss that is not to be pruned

    output logic loses_o,      // in the summary stage
    output logic loses_more_o  // in the admit stage: more than the allowance
);

  // How the exchange ends: by the kind that takes back and is then taken, or None if it is safe.
  typedef logic [Queen:None] endings_t;

  function automatic endings_t costing(score_t deficit);
    endings_t costly;
    for (int k = 0; k <= int'(Queen); k++) costly[k] = deficit > score_t'(see_value(kind_t'(k)));
    return costly;
  endfunction

  score_t deficit_at_legal, deficit_at_summary;
  square_t arrival_at_legal;
  endings_t ending, ending_at_admit, costly_at_summary, costlier_at_admit;
  kinds_t takers;
  logic defended;

  always_ff @(posedge clk_i) begin
    deficit_at_legal <= reach_i.work.even_exchange ? '0 : score_t'(see_value(
        reach_i.node.attempt.piece
    ) - see_value(
        reach_i.work.victim
    ));
    arrival_at_legal <= seen_by(
        !(reach_i.job.black ^ reach_i.ply[0]), reach_i.node.attempt.move.to
    );

    deficit_at_summary <= deficit_at_legal;
    costly_at_summary <= costing(deficit_at_legal);
    takers <= detail_i.squares[arrival_at_legal].attackers_9;
    defended <= detail_i.squares[arrival_at_legal].attacked_9;

    ending_at_admit <= ending;
    costlier_at_admit <= costing(deficit_at_summary - allowance_i);
  end

  // A dearer taker costs no more than the cheapest, so all may be named.
  assign ending = {defended ? takers[Queen:Pawn] : 5'b0, !defended && takers != '0};
  assign loses_o = (ending & costly_at_summary) != '0;
  assign loses_more_o = (ending_at_admit & costlier_at_admit) != '0;

endmodule
