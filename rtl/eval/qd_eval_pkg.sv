// Tapered piece-square tables. Only qd_evaluator's ports are known outside this folder.
package qd_eval_pkg;
  import qd_chess_pkg::*;

  localparam int OpeningPhase = 24;

  typedef logic signed [17:0] sum_t;
  typedef logic [6:0] phase_t;

  // A position's piece-square sums for the side to move, and its game phase.
  typedef struct packed {
    sum_t   opening;
    sum_t   ending;
    phase_t phase;
  } accumulator_t;

  function automatic phase_t phase_of(kind_t kind);
    unique case (kind)
      Knight, Bishop: return 1;
      Rook: return 2;
      Queen: return 4;
      default: return 0;
    endcase
  endfunction

endpackage
