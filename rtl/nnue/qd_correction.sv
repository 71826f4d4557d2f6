// Correction history, which shared jobs learn together: how far search scores have been from the
// evaluation. Every pass reads each table by one port. An update holds the other for four clocks,
// and one that finds it held is dropped.
module qd_correction
  import qd_wire_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // The reach stage, and then the admit stage.
    input  correction_keys_t        keys_i,
    input  logic                    black_i,
    output logic signed      [10:0] sum_o,

    input pass_t    operand_i,
    input closing_t closing_i
);

  typedef logic signed [8:0] counter_t;
  typedef logic [10:0] address_t;
  localparam int MostCounter = 255;
  localparam int MostStep = 64;

  // ---- From the close stage: the step ----

  typedef struct packed {
    logic                            valid;
    logic                            clears;
    address_t [CorrectionTables-1:0] addresses;
    logic [7:0]                      dither;
  } update_t;

  logic graded_q, sweeps_q;
  logic [7:0] dither_q;
  address_t swept_q;

  always_ff @(posedge clk_i) begin
    {graded_q, sweeps_q} <= {operand_i.job.grades_draws, operand_i.work.sweeps};
    dither_q <= operand_i.thread.nodes[7:0];
    swept_q <= {operand_i.index, operand_i.thread.count[6:0]};
  end

  // Undoes the grading of draws.
  function automatic score_t plain(score_t score, logic graded);
    if (!graded) return score;
    if (score > score_t'(DrawBand)) return score - score_t'(DrawBand);
    return score < -score_t'(DrawBand) ? score + score_t'(DrawBand) : '0;
  endfunction

  update_t asked, scaling_q, stepping_q, reading_q, read_q, weighing_q, writing_q;
  score_t best;
  wide_t error_q;
  depth_t depth_q;
  logic signed [22:0] scaled_q, step;
  logic signed [7:0] steps_q[4];
  logic held;

  assign best = closing_i.record.score;

  // A mate is no error of the evaluation's, nor is a bound that leaves room for it.
  always_comb begin
    asked.valid = closing_i.corrects && !is_certain(best) &&
        closing_i.record.bound != (best > closing_i.eval ? BoundUpper : BoundLower);
    asked.clears = sweeps_q;
    for (int t = 0; t < CorrectionTables; t++) begin
      asked.addresses[t] = sweeps_q ? swept_q : {closing_i.correction_keys[t], closing_i.black};
    end
    asked.dither = dither_q;
  end

  // Most steps are less than a counter's unit, so the dither rounds them.
  assign step = (scaled_q + signed'(23'(stepping_q.dither[4:0]))) >>> 5;
  assign held = reading_q.valid || read_q.valid || weighing_q.valid;

  always_ff @(posedge clk_i) begin
    error_q <= wide_t'(plain(best, graded_q)) - wide_t'(plain(closing_i.eval, graded_q));
    depth_q <= closing_i.record.depth;
    scaled_q <= 23'(error_q) * signed'(23'(depth_q));
    steps_q[0] <=
        step > 23'(MostStep) ? 8'(MostStep) : step < 23'(-MostStep) ? 8'(-MostStep) : 8'(step);
    for (int s = 1; s < 4; s++) steps_q[s] <= steps_q[s-1];

    {scaling_q, stepping_q, reading_q} <= {asked, scaling_q, stepping_q};
    {read_q, weighing_q, writing_q} <= {reading_q, read_q, weighing_q};
    reading_q.valid <= rst_ni && stepping_q.valid && step != 0 && !held;
  end

  // ---- The tables ----

  counter_t counters_q[CorrectionTables];
  logic [6:0] size_q;
  logic writes;

  assign writes = writing_q.valid || writing_q.clears;

  always_ff @(posedge clk_i) size_q <= 7'(steps_q[1] < 0 ? -steps_q[1] : steps_q[1]);

  for (genvar t = 0; t < CorrectionTables; t++) begin : g_table
    logic [1:0][$bits(counter_t)-1:0] read;
    counter_t counter_q, updated, written_q;
    logic signed [15:0] gravity_q;
    logic signed [10:0] moved_q, sum;
    logic met_q;

    assign sum = moved_q - 11'(signed'(gravity_q[15:8]));
    assign updated = writing_q.clears ? '0 : sum > 11'(MostCounter) ? counter_t'(MostCounter) :
        sum < 11'(-MostCounter) ? counter_t'(-MostCounter) : counter_t'(sum);

    qd_dual_ram #(
        .Width($bits(counter_t)),
        .AddressBits($bits(address_t))
    ) u_counters (
        .clk_i,
        .write_i(writes),
        .write_data_i(updated),
        .addresses_i({
          keys_i[t], black_i, writes ? writing_q.addresses[t] : reading_q.addresses[t]
        }),
        .read_data_o(read)
    );

    always_ff @(posedge clk_i) begin
      counter_q <= read[0];
      moved_q <= 11'(counter_q) + 11'(steps_q[2]);
      gravity_q <= 16'(counter_q) * signed'(16'(size_q)) + signed'(16'(weighing_q.dither));

      // A pass that reads a counter as it is written takes the new one.
      written_q <= updated;
      met_q <= writes && writing_q.addresses[t] == {keys_i[t], black_i};
      counters_q[t] <= met_q ? written_q : read[1];
    end
  end

  always_ff @(posedge clk_i) begin
    sum_o <= 11'(counters_q[0]) + 11'(counters_q[1]) + 11'(counters_q[2]) + 11'(counters_q[3]);
  end

endmodule
