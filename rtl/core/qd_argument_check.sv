// Whether a word of a generate or perft request has a reserved bit set, or a field out of range.
// qd_position_check checks the position's words.
module qd_argument_check
  import qd_wire_pkg::*;
(
    input  opcode_t       opcode_i,
    input  logic    [6:0] index_i,
    input  word_t         word_i,
    output logic          bad_o
);

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  range_word_t range;
  depth_word_t depth;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {range, depth} = {2{word_i}};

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
      default: ;
    endcase
  end

  assign bad_o = out_of_range || (word_i & reserved) != 0;

endmodule
