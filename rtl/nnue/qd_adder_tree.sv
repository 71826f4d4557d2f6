// The sum of eight signed numbers, a clock later.
module qd_adder_tree #(
    parameter int Width = 22
) (
    input  logic                               clk_i,
    input  logic        [      7:0][Width-1:0] terms_i,
    output logic signed [Width+2:0]            sum_o
);

  // Kept apart, so that each sum is one carry chain and not a tree of full adders.
  (* keep *) logic [3:0][Width:0] pairs;
  (* keep *) logic [1:0][Width+1:0] fours;

  for (genvar n = 0; n < 4; n++) begin : g_pair
    assign pairs[n] = (Width + 1)'(signed'(terms_i[2*n])) + (Width + 1)'(signed'(terms_i[2*n+1]));
  end
  for (genvar n = 0; n < 2; n++) begin : g_four
    assign fours[n] = (Width + 2)'(signed'(pairs[2*n])) + (Width + 2)'(signed'(pairs[2*n+1]));
  end

  always_ff @(posedge clk_i)
    sum_o <= (Width + 3)'(signed'(fours[0])) + (Width + 3)'(signed'(fours[1]));

endmodule
