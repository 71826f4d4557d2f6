// The static evaluation of the position that a pass makes: the tables, the network and correction
// history. A pass that makes none evaluates its own node.
module qd_static_eval
  import qd_wire_pkg::*;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_nnue_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input image_t image_i,

    input pass_t            passes_i         [Stages],
    input delta_t           delta_i,                    // the lookup stage
    input correction_keys_t correction_keys_i,          // the reach stage
    input closing_t         closing_i,

    // Both are for the side to move.
    output score_t draw_score_o,  // the enter stage
    output score_t eval_o         // the prune stage; -Infinity in check, but at the last ply
);

  logic [8:0] source, result_q;
  logic [AtAdmit:AtThreats] black_q;  // is to move
  logic in_place;

  assign source = {passes_i[AtLookup].index, passes_i[AtLookup].ply + 5'(delta_i.resumes)};
  assign in_place = stays_in_place(passes_i[AtMake].thread.job_task);

  always_ff @(posedge clk_i) begin
    black_q <= {
      black_q[AtAdmit-1:AtThreats], passes_i[AtMake].job.black ^ passes_i[AtMake].ply[0] ^ !in_place
    };
    result_q <= {
      passes_i[AtThreats].index,
      passes_i[AtThreats].ply + 5'(!stays_in_place(passes_i[AtThreats].thread.job_task))
    };
  end

  row_write_t row;
  hidden_t hidden;
  bucket_t bucket, bucket_at_summary;
  logic signed [15:0] network;
  logic [16:0] tables_size;
  logic tables_for_black;
  logic signed [10:0] corrections;

  qd_row_assembler u_rows (
      .clk_i,
      .image_i,
      .write_o(row)
  );

  qd_accumulators u_accumulators (
      .clk_i,
      .write_i(row),
      .delta_i,
      .source_i(source),
      .result_i(result_q),
      .hidden_o(hidden)
  );

  qd_output_layer u_output (
      .clk_i,
      .write_i(row),
      .bucket_i(bucket),
      .black_i(black_q[AtThreats]),
      .hidden_i(hidden),
      .output_o(network)
  );

  qd_piece_squares u_tables (
      .clk_i,
      .image_i,
      .delta_i,
      .source_i(source),
      .result_i(result_q),
      .bucket_o(bucket),
      .size_o(tables_size),
      .for_black_o(tables_for_black)
  );

  qd_correction u_correction (
      .clk_i,
      .rst_ni,
      .keys_i(correction_keys_i),
      .black_i(black_q[AtReach]),
      .sum_o(corrections),
      .operand_i(passes_i[AtOperand]),
      .closing_i
  );

  // ---- Summary: the output's bias, and the tempo ----

  typedef logic signed [19:0] raw_t;

  logic signed [12:0] bias, tempo_q;
  logic signed [13:0] constant_q;
  logic last_ply, corrects_q, hides_check_q;

  qd_delay #(
      .Width($bits(bucket_t)),
      .Clocks(AtSummary - AtThreats)
  ) u_bucket (
      .clk_i,
      .data_i(bucket),
      .data_o(bucket_at_summary)
  );

  qd_lut_ram #(
      .Width($bits(bias)),
      .AddressBits($bits(bucket_t))
  ) u_biases (
      .clk_i,
      .write_i(image_i.write && image_i.address[12:3] == 10'(ScalarsStart / Buckets)),
      .write_address_i(image_i.address[2:0]),
      .write_data_i(image_i.word[12:0]),
      .read_address_i(bucket_at_summary),
      .read_data_o(bias)
  );

  assign last_ply = int'(passes_i[AtSummary].ply) == MaxSearchPly - 1;

  always_ff @(posedge clk_i) begin
    if (image_i.write && int'(image_i.address) == ScalarsStart + Buckets)
      tempo_q <= image_i.word[12:0];
    constant_q <= 14'(bias) + 14'(tempo_q);
    corrects_q <= passes_i[AtSummary].job.uses.correction && !last_ply;
    hides_check_q <= passes_i[AtSummary].thread.job_task == TaskOpenRoot ?
        passes_i[AtSummary].node.in_check : passes_i[AtSummary].work.in_check && !last_ply;
  end

  // ---- Admit: all but the network's sum, which comes last and so gets a single addition ----

  raw_t base, correction, band, corrected;
  raw_t too_high_q, too_low_q, corrected_q, raised_q, lowered_q;
  score_t highest_q, lowest_q, grade;
  logic behind, in_check_q;

  assign behind = tables_for_black != black_q[AtAdmit];
  assign base =
      behind ? raw_t'(constant_q) - raw_t'(tables_size) : raw_t'(constant_q) + raw_t'(tables_size);
  assign correction = corrects_q ? (raw_t'(corrections) * 20'sd5) >>> 4 : 20'sd0;
  // Where draws are graded, they have the scores near zero to themselves.
  assign band = passes_i[AtAdmit].job.grades_draws ? raw_t'(DrawBand) : 20'sd0;
  assign corrected = base + correction;
  assign grade = int'(tables_size) >= DrawBand * DrawStep ?
      score_t'(DrawBand) : score_t'(tables_size[$clog2(
      DrawStep
  )+:4]);

  always_ff @(posedge clk_i) begin
    too_high_q <= raw_t'(MaxEvaluation) - base;
    too_low_q <= raw_t'(-MaxEvaluation) - base;
    {corrected_q, raised_q, lowered_q} <= {corrected, corrected + band, corrected - band};
    highest_q <= score_t'(raw_t'(MaxEvaluation) + band + correction);
    lowest_q <= score_t'(raw_t'(-MaxEvaluation) - band + correction);
    in_check_q <= hides_check_q;
    draw_score_o <= behind ? -grade : grade;
  end

  // ---- Enter ----

  raw_t sum;
  assign sum = raw_t'(network) + corrected_q;

  always_ff @(posedge clk_i) begin
    if (in_check_q) eval_o <= -Infinity;
    else if (raw_t'(network) > too_high_q) eval_o <= highest_q;
    else if (raw_t'(network) < too_low_q) eval_o <= lowest_q;
    else if (sum == 0) eval_o <= '0;
    else eval_o <= score_t'(sum < 0 ? raw_t'(network) + lowered_q : raw_t'(network) + raised_q);
  end

endmodule
