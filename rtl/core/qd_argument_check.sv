// Whether a payload word has a reserved bit set, or a field out of range. qd_position_check checks
// the position's words.
module qd_argument_check
  import qd_wire_pkg::*;
(
    input  opcode_t       opcode_i,
    input  logic    [6:0] index_i,
    input  word_t         word_i,
    output logic          bad_o
);

  localparam logic signed [15:0] Infinity = 16'(MateScore + 1);

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  range_word_t range;
  depth_word_t depth;
  window_word_t window;
  task_word_t task_word;
  budget_word_t budget;
  part_word_t part;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {range, depth, window, task_word, budget, part} = {6{word_i}};

  word_t reserved;
  logic out_of_range;

  always_comb begin
    reserved = '0;
    out_of_range = 1'b0;
    unique case (opcode_i)
      OpcodePerft: begin
        if (index_i == 7'(PerftRequestDepth)) begin
          reserved = DepthWordReserved;
          out_of_range = depth.depth > 8'(MaxPerftDepth);
        end
      end
      OpcodeGenerate: begin
        unique case (int'(index_i))
          GenerateRequestRange: begin
            reserved = RangeWordReserved;
            out_of_range = range.mode > ModeChecks || range.count == 0 ||
                range.count > 7'(MaxReplyMoves);
          end
          GenerateRequestHash: reserved = HashWordReserved;
          GenerateRequestKillers: reserved = KillerWordReserved;
          default: ;
        endcase
      end
      OpcodeSearch: begin
        unique case (int'(index_i))
          SearchRequestWindow: begin
            out_of_range = signed'(window.alpha) < -Infinity || signed'(window.beta) > Infinity ||
                signed'(window.alpha) >= signed'(window.beta);
          end
          SearchRequestTask: begin
            reserved = TaskWordReserved;
            out_of_range = task_word.clock > 7'(FiftyMovePlies);
          end
          SearchRequestKillers: reserved = KillerWordReserved;
          SearchRequestBudget: out_of_range = budget.nodes == 0;
          SearchRequestRules: reserved = RulesWordReserved;
          default: ;
        endcase
      end
      OpcodeLoadWeights: begin
        unique case (int'(index_i))
          WeightsRequestPart: begin
            reserved = PartWordReserved;
            out_of_range = part.part >= 3'(WeightParts);
          end
          WeightsRequestTempo: reserved = TempoWordReserved;
          default: reserved = WeightWordReserved;
        endcase
      end
      default: ;
    endcase
  end

  assign bad_o = out_of_range || (word_i & reserved) != 0;

endmodule
