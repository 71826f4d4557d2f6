// A 64-way priority arbiter: picks the requesting square with the highest value, and breaks ties by
// the protocol's square ranking. Two of them give MVV-LVA order. Latency: two clocks.
module qd_arbiter
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input  logic    clk_i,
    input  bids_t   bids_i,
    output winner_t winner_o  // without `found`, `value` is zero and `square` means nothing
);

  squares_t requests, finalists;
  winner_t winner;

  qd_best_bids u_best (
      .clk_i,
      .bids_i,
      .best_o(winner.value),
      .requests_o(requests),
      .finalists_o(finalists)
  );

  qd_first_square u_first (
      .squares_i(finalists),
      .found_o(winner.found),
      .square_o(winner.square)
  );

  assign winner.contested = more_than_one(requests);

  always_ff @(posedge clk_i) winner_o <= winner;

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(2)
  `QD_ASSERT_IF(EmptyWithoutRequest, !winner_o.found, !winner_o.contested && winner_o.value == None)
`endif

endmodule
