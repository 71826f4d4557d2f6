// The steps of the search's move order.
package qd_pick_pkg;
  import qd_chess_pkg::*;
  import qd_node_pkg::*;

  typedef enum logic [2:0] {
    Survey,
    HashMove,
    Listed,
    Noisy,
    Killer,
    Castling,
    Quiet,
    Deferred
  } step_e;

  // A step's move, as the mover sees it. For Noisy and Quiet it is only the latched target.
  typedef struct packed {
    step_e      step;
    move_t      move;
    logic [5:0] place;
    level_t     level;
  } named_t;

endpackage
