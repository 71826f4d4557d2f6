// The first clock of an arbiter: finds the highest value that a square bids, and who bid it.
module qd_best_bids
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic  clk_i,
    input bids_t bids_i,

    // A clock later.
    output kind_t    best_o,      // zero if no square requests
    output squares_t requests_o,
    output squares_t finalists_o
);

  // Each bit is computed for every outcome of the bits above it, so that the OR trees run in
  // parallel.
  squares_t high, middle, low;
  kind_t best_d;
  bids_t bids_q;

  assign high = bids_i.requests & bids_i.values[2];
  assign middle = bids_i.requests & bids_i.values[1];
  assign low = bids_i.requests & bids_i.values[0];

  always_comb begin
    best_d[2] = |high;
    best_d[1] = best_d[2] ? |(high & middle) : |middle;
    unique case (best_d[2:1])
      2'b11: best_d[0] = |(high & middle & low);
      2'b10: best_d[0] = |(high & low);
      2'b01: best_d[0] = |(middle & low);
      2'b00: best_d[0] = |low;
    endcase
  end

  always_ff @(posedge clk_i) begin
    best_o <= best_d;
    bids_q <= bids_i;
  end

  assign requests_o = bids_q.requests;
  assign finalists_o = bids_q.requests & (bids_q.values[2] | {64{!best_o[2]}}) &
      (bids_q.values[1] | {64{!best_o[1]}}) & (bids_q.values[0] | {64{!best_o[0]}});

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(2)
  `QD_ASSERT_IF(BestValueHasFinalist, requests_o != '0, finalists_o != '0)
`endif

endmodule
