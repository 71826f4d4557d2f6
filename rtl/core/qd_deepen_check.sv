// Checks the payload of a deepen, exchange or network request, word by word. qd_position_check
// checks the position's words.
module qd_deepen_check
  import qd_wire_pkg::*;
(
    input logic          clk_i,
    input opcode_t       opcode_i,
    input logic          valid_i,
    input logic    [7:0] index_i,   // of this word; after the last, how many there were
    input word_t         word_i,

    output logic bad_o,  // this word has a reserved bit set, or a field out of range

    // After the last word.
    output logic       length_ok_o,
    output logic       shared_o,
    output logic [3:0] age_o
);

  localparam logic signed [15:0] Infinity = 16'(MateScore + 1);
  localparam logic signed [15:0] MostScore = 16'(MaxTableScore);

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  root_word_t root;
  window_word_t window;
  plan_word_t plan;
  method_word_t method;
  pair_word_t pair;
  wish_word_t wish;
  verdict_word_t verdict;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {root, window, plan, method, pair, wish, verdict} = {7{word_i}};

  logic [7:0] moves_start_q, words_q;
  logic [1:0] entry_word_q;
  logic odd_moves_q, alone_q;

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      entry_word_q <=
          index_i == 0 || int'(entry_word_q) == EntryLayoutWords - 1 ? '0 : entry_word_q + 1'b1;
      if (int'(index_i) == DeepenRequestRoot) begin
        moves_start_q <= 8'(DeepenRequestWords) + 8'(root.game_keys);
        words_q <=
            8'(DeepenRequestWords) + 8'(root.game_keys) + ((8'(root.root_moves) + 1'b1) >> 1);
        odd_moves_q <= root.root_moves[0];
      end
      if (int'(index_i) == DeepenRequestPlan) {alone_q, age_o} <= {plan.contexts == 1, plan.age};
      if (int'(index_i) == DeepenRequestMethod) shared_o <= method.purpose == PurposeShared;
    end
  end

  word_t reserved;
  logic out_of_range;

  always_comb begin
    {reserved, out_of_range, length_ok_o} = '0;
    unique case (opcode_i)
      OpcodeDeepen: begin
        length_ok_o = int'(index_i) >= DeepenRequestWords && index_i == words_q &&
            int'(index_i) <= DeepenRequestWords + MaxGameKeys + MaxRootMoves / 2;
        unique case (int'(index_i))
          DeepenRequestRoot: begin
            reserved = RootWordReserved;
            out_of_range = int'(root.clock) > FiftyMovePlies ||
                int'(root.game_keys) > MaxGameKeys ||
                int'(root.root_moves) > MaxRootMoves;
          end
          DeepenRequestWindow: begin
            out_of_range = signed'(window.alpha) < -Infinity || signed'(window.beta) > Infinity ||
                signed'(window.alpha) >= signed'(window.beta);
          end
          DeepenRequestPlan: begin
            reserved = PlanWordReserved;
            out_of_range = plan.first_depth == 0 || plan.first_depth > plan.last_depth ||
                plan.contexts == 0 || int'(plan.contexts) > qd_lane_pkg::Contexts;
          end
          DeepenRequestMethod: begin
            reserved = MethodWordReserved;
            out_of_range = method.purpose != PurposeShared && !alone_q;
          end
          default: begin
            if (int'(index_i) >= DeepenRequestWords && index_i >= moves_start_q) begin
              reserved = PairWordReserved;
              out_of_range = pair.first == 0 ||
                  (pair.second == 0) != (odd_moves_q && index_i + 1'b1 == words_q);
            end
          end
        endcase
      end
      OpcodeExchange: begin
        length_ok_o = index_i != 0 && entry_word_q == 0 &&
            int'(index_i) <= ExchangeRequestWords + MaxEntries * EntryLayoutWords;
        if (int'(index_i) == ExchangeRequestWish) begin
          reserved = WishWordReserved;
          out_of_range = int'(wish.entries) > MaxEntries;
        end else if (int'(entry_word_q) == EntryLayoutCheck) begin
          reserved = CheckWordReserved;
        end else if (int'(entry_word_q) == EntryLayoutVerdict) begin
          reserved = VerdictWordReserved;
          out_of_range = signed'(verdict.score) > MostScore || signed'(verdict.score) < -MostScore;
        end
      end
      OpcodeLoadNetwork: begin
        length_ok_o = int'(index_i) == NetworkRequestWords;
        out_of_range = int'(index_i) == NetworkRequestPart && word_i >= word_t'(NetworkParts);
      end
      default: ;
    endcase
  end

  assign bad_o = out_of_range || (word_i & reserved) != 0;

endmodule
