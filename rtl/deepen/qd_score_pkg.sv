// Scores, depths and the margins of the search. The model has them in sim/lane/margins.hpp.
package qd_score_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;

  typedef logic signed [15:0] score_t;
  typedef logic signed [16:0] wide_t;  // a sum or a difference of two scores
  typedef logic [4:0] depth_t;

  localparam score_t Mate = score_t'(MateScore);
  localparam score_t Infinity = Mate + 16'sd1;
  localparam score_t Certain = score_t'(MaxTableScore);  // beyond any evaluation

  localparam depth_t AspirationDepth = 5;
  localparam depth_t PruningDepth = 7;
  localparam int RfpPerPly = 70;
  localparam int RfpImproving = 45;
  localparam depth_t RazoringDepth = 2;
  localparam int RazoringPerPly = 280;
  localparam depth_t NullMoveDepth = 2;
  localparam depth_t NullMoveReduction = 4;
  localparam int NullMoveLeadPerPly = 256;
  localparam depth_t SingularDepth = 8;
  localparam depth_t SingularSlack = 3;
  localparam int DoubleExtension = 25;
  localparam logic [1:0] MostDoubleExtensions = 3;
  localparam depth_t IirDepth = 4;
  localparam int FutilityBase = 60;
  localparam int FutilityPerPly = 72;
  localparam int HistoryPruningPerPly = 28;
  localparam int SeeNoisyPerPly = 100;
  localparam int SeeQuietPerPly = 55;
  localparam depth_t LmrDepth = 3;
  localparam int LmrPly = 16;  // reductions count in sixteenths
  localparam int LmrCutNode = 24;
  localparam int LmrNotImproving = 8;
  localparam int LmrDeeper = 50;
  localparam depth_t DeferringDepth = 2;
  localparam int Delta = 100;
  localparam logic [2:0] RecapturePly = 6;
  localparam depth_t ChecksFirstDepth = 4;
  localparam int LeastStoredNodes = 5;
  localparam logic [6:0] LastTableClock = 90;
  localparam depth_t LeastSdramDepth = 4;

  function automatic logic is_certain(score_t score);
    return score >= Certain || score <= -Certain;
  endfunction

  function automatic int see_value(kind_t kind);
    unique case (kind)
      Pawn: return 100;
      Knight, Bishop: return 320;
      Rook: return 500;
      Queen: return 950;
      default: return 0;
    endcase
  endfunction

  // The functions below loop over their argument's values, so that each is a table and no adder.

  function automatic score_t per_ply(int base, int step, logic [2:0] plies);
    score_t margin;
    margin = '0;
    for (int n = 0; n < 8; n++) if (plies == 3'(n)) margin = score_t'(base + step * n);
    return margin;
  endfunction

  function automatic score_t futility_margin(logic [2:0] depth);
    return per_ply(FutilityBase, FutilityPerPly, depth);
  endfunction

  // Below the hash move's score, the other moves are searched to `singular_depth`.
  function automatic score_t singular_margin(depth_t depth);
    score_t margin;
    margin = '0;
    for (int n = 0; n < 32; n++) if (depth == depth_t'(n)) margin = score_t'(3 * n / 2);
    return margin;
  endfunction

  function automatic depth_t singular_depth(depth_t depth);
    return (depth - 1'b1) >> 1;
  endfunction

  function automatic logic [5:0] late_move_count(logic [2:0] depth, logic improving);
    logic [5:0] count;
    count = '0;
    for (int n = 0; n < 8; n++) begin
      if (depth == 3'(n)) count = improving ? 6'(6 + n * n) : 6'((6 + n * n) / 2);
    end
    return count;
  endfunction

  function automatic logic [5:0] history_bonus(depth_t depth);
    return depth >= 7 ? 6'd40 : 6'(per_ply(-2, 6, depth[2:0]));
  endfunction

  // A history counter's usual value at a level.
  function automatic int level_value(int level);
    unique case (level)
      0: return -150;
      1: return -66;
      2: return -26;
      3: return -6;
      4: return 0;
      5: return 18;
      6: return 60;
      default: return 150;
    endcase
  endfunction

  function automatic int sixteen_logs(int value);
    int whole;
    whole = $clog2(value + 1) - 1;
    return 16 * whole + (16 * value >> whole) - 16;
  endfunction

  // LMR, in sixteenths of a ply, by the depth and the moves tried.
  function automatic int base_reduction(int depth, int tried);
    return depth == 0 ? 0 : 17 + sixteen_logs(depth) * sixteen_logs(tried + 1) * 13 / 1024;
  endfunction

endpackage
