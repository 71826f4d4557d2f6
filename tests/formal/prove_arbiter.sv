// The winner is a requester, and no other has a higher value, or the same and an earlier square.
module prove_arbiter
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic    clk_i,
    input bids_t   bids_i,
    input square_t rival_i  // any
);

  winner_t winner;
  bids_t bids;

  qd_arbiter u_arbiter (
      .clk_i,
      .bids_i,
      .winner_o(winner)
  );
  qd_delay #(
      .Width($bits(bids_t)),
      .Clocks(2)
  ) u_bids (
      .clk_i,
      .data_i(bids_i),
      .data_o(bids)
  );

  function automatic kind_t value_of(square_t square);
    return {bids.values[2][square], bids.values[1][square], bids.values[0][square]};
  endfunction

  function automatic logic [5:0] place_of(square_t square);
    logic [5:0] found;
    found = '0;
    for (int place = 0; place < 64; place++) begin
      if (qd_wire_pkg::SquareOrder[place] == square) found = 6'(place);
    end
    return found;
  endfunction

  logic [1:0] filled_q = '0;
  always_ff @(posedge clk_i) filled_q <= {filled_q[0], 1'b1};

  always_comb begin
    if (filled_q[1]) begin
      assert (winner.found == (bids.requests != '0));
      assert (winner.contested == ((bids.requests & (bids.requests - 1)) != '0));
      assert (winner.value == (winner.found ? value_of(winner.square) : None));
      if (winner.found) assert (bids.requests[winner.square]);
      if (bids.requests[rival_i] && rival_i != winner.square) begin
        assert ({winner.value, ~place_of(winner.square)} > {value_of(rival_i), ~place_of(rival_i)});
        cover (value_of(rival_i) == winner.value);
        cover (place_of(rival_i) < place_of(winner.square));
      end
      cover (!winner.found);
    end
  end

endmodule
