// Tapered evaluation: interpolates between the accumulator's opening and ending sums by game phase,
// rounds towards zero, adds an offset, and clamps. With graded draws, the score moves out of the
// draw band, and the interpolated value also gives the score of a draw.
//
// There is no divider. The sums are multiplied by fixed-point shares, which is within 1/192 of the
// exact value. That value is a multiple of 1/24, so after adding 1/64 the integer part is exact,
// and the fraction is under 1/32 only if the exact value is an integer.
module qd_taper
  import qd_wire_pkg::*;
  import qd_search_pkg::*;
  import qd_eval_pkg::*;
(
    input  logic   clk_i,
    input  phase_t phase_i,        // stage 8
    input  sum_t   opening_i,      // stage 9
    input  sum_t   ending_i,       // stage 9
    input  score_t offset_i,       // stage 11
    input  logic   grade_draws_i,  // stage 11
    output score_t score_o,        // stage 12
    output score_t draw_o          // stage 12
);

  localparam int Point = 24;
  localparam int One = 1 << Point;

  typedef logic signed [Point+1:0] share_t;
  typedef logic signed [Point+$bits(sum_t)-1:0] fixed_t;
  typedef logic signed [$bits(sum_t):0] total_t;

  localparam total_t Limit = total_t'(MaxEvaluation);
  localparam int StepBits = $clog2(DrawStep);
  localparam int GradeBits = $clog2(DrawBand + 1) + 1;
  localparam sum_t BandEdge = sum_t'(DrawBand * DrawStep);

  function automatic share_t share(phase_t phase, logic of_opening);
    share_t result;
    result = of_opening ? share_t'(One) : '0;
    for (int p = 0; p < OpeningPhase; p++) begin
      int parts;
      parts = of_opening ? p : OpeningPhase - p;
      parts = (parts * One + OpeningPhase / 2) / OpeningPhase;
      if (phase == phase_t'(p)) result = share_t'(parts);
    end
    return result;
  endfunction

  share_t opening_share_9, ending_share_9;
  fixed_t opening_10, ending_10;
  /* verilator lint_off UNUSEDSIGNAL */
  fixed_t mean_10;
  /* verilator lint_on UNUSEDSIGNAL */
  sum_t whole_11;
  logic fractional_11;
  total_t total_11;
  score_t band_11;
  logic signed [GradeBits-1:0] grade_11;

  assign mean_10 = opening_10 + ending_10 + (fixed_t'(One) >> 6);
  assign total_11 = total_t'(whole_11) + total_t'(offset_i) +
      total_t'({1'b0, whole_11 < 0 && fractional_11});
  assign band_11 = grade_draws_i ? score_t'(DrawBand) : '0;
  assign grade_11 = whole_11[StepBits+:GradeBits] +
      GradeBits'(whole_11 < 0 && {whole_11[StepBits-1:0], fractional_11} != '0);

  always_ff @(posedge clk_i) begin
    opening_share_9 <= share(phase_i, 1'b1);
    ending_share_9 <= share(phase_i, 1'b0);
    opening_10 <= opening_i * opening_share_9;
    ending_10 <= ending_i * ending_share_9;
    whole_11 <= mean_10[Point+:$bits(sum_t)];
    fractional_11 <= mean_10[Point-1-:5] != '0;

    if (total_11 > Limit) score_o <= score_t'(Limit) + band_11;
    else if (total_11 < -Limit) score_o <= -score_t'(Limit) - band_11;
    else if (total_11 < 0) score_o <= score_t'(total_11) - band_11;
    else score_o <= total_11 == 0 ? '0 : score_t'(total_11) + band_11;

    if (!grade_draws_i) draw_o <= '0;
    else if (whole_11 >= BandEdge) draw_o <= score_t'(DrawBand);
    else if (whole_11 < -BandEdge) draw_o <= -score_t'(DrawBand);
    else draw_o <= score_t'(grade_11);
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_CLOCKS(1)

  localparam score_t Largest = score_t'(MaxEvaluation + DrawBand);

  `QD_ASSERT(ScoreInRange, score_o >= -Largest && score_o <= Largest)
  `QD_ASSERT(DrawInBand, draw_o >= -score_t'(DrawBand) && draw_o <= score_t'(DrawBand))
`endif

endmodule
