// Whether a payload word has a reserved bit set, or a field out of range. Positions are not its job.
module qd_argument_check
  import qd_wire_pkg::*;
(
    input  opcode_t    opcode_i,
    input  logic [6:0] index_i,
    input  word_t      word_i,
    output logic       bad_o
);

  localparam logic signed [15:0] Infinity = 16'(MateScore + 1);

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  range_word_t range;
  depth_word_t depth;
  window_word_t window;
  task_word_t errand;
  budget_word_t budget;
  part_word_t part;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {range, depth, window, errand, budget, part} = {6{word_i}};

  word_t reserved;
  logic out_of_range;

  always_comb begin
    reserved = '0;
    out_of_range = 1'b0;
    unique case ({opcode_i, index_i})
      {OpcodePerft, 7'(PerftRequestDepth)} : begin
        reserved = DepthWordReserved;
        out_of_range = depth.depth > 8'(MaxPerftDepth);
      end
      {OpcodeGenerate, 7'(GenerateRequestRange)} : begin
        reserved = RangeWordReserved;
        out_of_range = range.mode > ModeChecks || range.count == 0 || range.count > 7'(MaxReplyMoves);
      end
      {OpcodeGenerate, 7'(GenerateRequestHash)} : reserved = HashWordReserved;
      {OpcodeGenerate, 7'(GenerateRequestKillers)} : reserved = KillerWordReserved;
      {OpcodeSearch, 7'(SearchRequestWindow)} : begin
        out_of_range = signed'(window.alpha) < -Infinity || signed'(window.beta) > Infinity ||
            signed'(window.alpha) >= signed'(window.beta);
      end
      {OpcodeSearch, 7'(SearchRequestTask)} : begin
        reserved = TaskWordReserved;
        out_of_range = errand.clock > 7'(FiftyMovePlies);
      end
      {OpcodeSearch, 7'(SearchRequestKillers)} : reserved = KillerWordReserved;
      {OpcodeSearch, 7'(SearchRequestBudget)} : out_of_range = budget.nodes == 0;
      {OpcodeSearch, 7'(SearchRequestRules)} : reserved = RulesWordReserved;
      {OpcodeLoadWeights, 7'(WeightsRequestPart)} : begin
        reserved = PartWordReserved;
        out_of_range = part.part >= 3'(WeightParts);
      end
      {OpcodeLoadWeights, 7'(WeightsRequestTempo)} : reserved = TempoWordReserved;
      default: if (opcode_i == OpcodeLoadWeights) reserved = WeightWordReserved;
    endcase
  end

  assign bad_o = out_of_range || (word_i & reserved) != 0;

endmodule
