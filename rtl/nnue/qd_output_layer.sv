// The network's output, before its bias: the sum of each clipped activation's square times its
// weight. It is in the enter stage, for the hidden layer that was in the reach stage.
module qd_output_layer
  import qd_nnue_pkg::*;
(
    input logic clk_i,

    input row_write_t write_i,

    // The threats stage.
    input bucket_t bucket_i,
    input logic    black_i,   // is to move

    input  hidden_t            hidden_i,
    output logic signed [15:0] output_o
);

  localparam int ProductBits = 22;

  logic [7:0][7:0][ProductBits-1:0] products_q;

  for (genvar side = 0; side < 2; side++) begin : g_side
    row_t weights, weights_q;

    // The mover's perspective has the first row of a bucket.
    qd_lut_ram #(
        .Width($bits(row_t)),
        .AddressBits($bits(bucket_t) + 1)
    ) u_weights (
        .clk_i,
        .write_i(write_i.outputs),
        .write_address_i(write_i.address[3:0]),
        .write_data_i(write_i.row),
        .read_address_i({bucket_i, black_i ^ 1'(side)}),
        .read_data_o(weights)
    );

    always_ff @(posedge clk_i) weights_q <= weights;

    for (genvar u = 0; u < Units; u++) begin : g_unit
      sum_t sum;
      logic signed [7:0] active, active_q;
      logic signed [14:0] weighted_q;

      assign sum = hidden_i[side][u];
      assign active = sum[$bits(sum)-1] ? '0 : sum[12:7] != '0 ? 8'(Clip) : {1'b0, sum[6:0]};

      always_ff @(posedge clk_i) begin
        active_q <= active;
        weighted_q <= 15'(active) * 15'(weight_t'(weights_q[u]));
        products_q[4*side+u/8][u%8] <= ProductBits'(active_q) * ProductBits'(weighted_q);
      end
    end
  end

  logic [7:0][ProductBits+2:0] eights;
  logic signed [ProductBits+5:0] total;

  for (genvar n = 0; n < 8; n++) begin : g_eight
    qd_adder_tree #(
        .Width(ProductBits)
    ) u_sum (
        .clk_i,
        .terms_i(products_q[n]),
        .sum_o(eights[n])
    );
  end

  qd_adder_tree #(
      .Width(ProductBits + 3)
  ) u_total (
      .clk_i,
      .terms_i(eights),
      .sum_o(total)
  );

  assign output_o = total[OutputShift+:16];

endmodule
