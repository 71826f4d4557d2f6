// The network's hidden layer, for each ply of each context. A pass reads three features' rows for
// both perspectives, and so needs three copies of the weights with two ports each.
module qd_accumulators
  import qd_chess_pkg::*;
  import qd_pass_pkg::*;
  import qd_nnue_pkg::*;
(
    input logic clk_i,

    input  row_write_t       write_i,
    input  delta_t           delta_i,   // the lookup stage
    input  logic       [8:0] source_i,  // the same: a context and a ply
    input  logic       [8:0] result_i,  // the reach stage
    output hidden_t          hidden_o   // the same
);

  localparam int Removed = 0, Added = 1, Captured = 2;

  feature_t [2:0] features;
  row_t [2:0][1:0] rows_q;

  assign features = {delta_i.captured, delta_i.added, delta_i.removed};

  for (genvar f = 0; f < 3; f++) begin : g_feature
    logic [9:0] for_white, for_black;
    row_t [1:0] rows;
    logic valid_q;

    // Black's perspective swaps the colours and turns the board over.
    assign for_white = write_i.hidden ? write_i.address : features[f][9:0];
    assign for_black = features[f][9:0] ^ (f == Added && delta_i.restarts ? '0 : 10'd120);

    qd_dual_ram #(
        .Width($bits(row_t)),
        .AddressBits(10)
    ) u_weights (
        .clk_i,
        .write_i(write_i.hidden),
        .write_data_i(write_i.row),
        .addresses_i({for_black, for_white}),
        .read_data_o(rows)
    );

    always_ff @(posedge clk_i) begin
      valid_q <= features[f].valid;
      rows_q[f] <= valid_q ? rows : '0;
    end
  end

  hidden_t stored, before_q;
  logic restarts_q;

  qd_ram #(
      .Width($bits(hidden_t)),
      .AddressBits($bits(source_i))
  ) u_stack (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(result_i),
      .write_data_i(hidden_o),
      .read_i(1'b1),
      .read_address_i(source_i),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    restarts_q <= delta_i.restarts;
    before_q <= restarts_q ? '0 : stored;
  end

  for (genvar side = 0; side < 2; side++) begin : g_side
    for (genvar u = 0; u < Units; u++) begin : g_unit
      // Kept apart, so that each sum is one carry chain and not a tree of full adders.
      (* keep *) logic signed [8:0] moved;
      (* keep *) logic signed [9:0] change;

      assign moved =
          9'(weight_t'(rows_q[Added][side][u])) - 9'(weight_t'(rows_q[Removed][side][u]));
      assign change = 10'(moved) - 10'(weight_t'(rows_q[Captured][side][u]));

      always_ff @(posedge clk_i) hidden_o[side][u] <= sum_t'(before_q[side][u]) + sum_t'(change);
    end
  end

endmodule
