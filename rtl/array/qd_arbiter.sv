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

  // First clock: the highest value. Each bit is computed for every outcome of the bits above it, so
  // that the OR trees run in parallel.
  squares_t high, middle, low;
  kind_t best_d, best_q;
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
    best_q <= best_d;
    bids_q <= bids_i;
  end

  // Second clock: a tournament tree over the squares with that value. Node n picks between nodes 2n
  // and 2n + 1.
  squares_t finalists;
  assign finalists = bids_q.requests & (bids_q.values[2] | {64{!best_q[2]}}) &
      (bids_q.values[1] | {64{!best_q[1]}}) & (bids_q.values[0] | {64{!best_q[0]}});

  logic present[1:127]  /*verilator split_var*/;
  square_t leader[1:127]  /*verilator split_var*/;

  for (genvar n = 1; n < 128; n++) begin : g_node
    if (n >= 64) begin : g_leaf
      localparam logic [5:0] Square = qd_wire_pkg::SquareOrder[n-64];
      assign present[n] = finalists[Square];
      assign leader[n] = Square;
    end else begin : g_match
      assign present[n] = present[2*n] || present[2*n+1];
      assign leader[n] = present[2*n] ? leader[2*n] : leader[2*n+1];
    end
  end

  always_ff @(posedge clk_i) begin
    winner_o <= '{
        found: present[1],
        contested: more_than_one(bids_q.requests),
        value: best_q,
        square: leader[1]
    };
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(2)
  `QD_ASSERT_IF(EmptyWithoutRequest, !winner_o.found, !winner_o.contested && winner_o.value == None)
  `QD_ASSERT_IF(BestValueHasFinalist, bids_q.requests != '0, finalists != '0)
`endif

endmodule
