// The network's shape, and where its numbers lie in the image. docs/evaluation.md has the rest.
package qd_nnue_pkg;

  localparam int Units = 32;  // for each of the two perspectives
  localparam int Inputs = 768;
  localparam int Buckets = 8;
  localparam int Clip = 127;
  localparam int OutputShift = 12;
  localparam int OpeningPhase = 24;

  typedef logic signed [7:0] weight_t;
  typedef logic signed [13:0] sum_t;  // a bias, and the weights of 32 men
  typedef logic [Units-1:0][$bits(weight_t)-1:0] row_t;
  typedef logic [1:0][Units-1:0][$bits(sum_t)-1:0] hidden_t;  // White's perspective first
  typedef logic [$clog2(Buckets)-1:0] bucket_t;

  // In words.
  localparam int RowWords = $bits(row_t) / 32;
  localparam int RowsStart = 6 * 64;
  localparam int ScalarsStart = RowsStart + RowWords * (Inputs + 1 + 2 * Buckets);

  // A whole row of the image.
  typedef struct packed {
    logic       hidden;   // a row of weights or the biases. `address` is a feature
    logic       outputs;  // `address` is a bucket and a perspective
    logic [9:0] address;
    row_t       row;
  } row_write_t;

endpackage
