// A lane is a ring of 16 stages with one context in each. Stages 0 to 11 are the array's, stages 12
// and 13 act on the result, and stage 14 addresses the stacks for the context's next pass. Block RAM
// is slow to answer, so stage 15 does little but catch what it gives.
package qd_lane_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;

  localparam int Contexts = 16;
  localparam int DecideStage = CountLatency;
  localparam int FetchStage = Contexts - 2;
  localparam int CatchStage = Contexts - 1;

  typedef logic [$clog2(Contexts)-1:0] context_t;
  typedef logic [4:0] ply_t;
  typedef logic [$clog2(TagCount)-1:0] tag_t;
  typedef logic [$clog2(MaxReplyMoves):0] length_t;

  // The context that is in `stage` while `fetching` is in the fetch stage.
  function automatic context_t in_stage(context_t fetching, int stage);
    return fetching + context_t'(FetchStage - stage);
  endfunction

  // One word of a request or reply stream.
  typedef struct packed {
    logic  last;
    word_t word;
  } beat_t;

  // Sets or clears a tag's abort mark.
  typedef struct packed {
    logic valid;
    logic aborted;
    tag_t tag;
  } mark_t;

  typedef enum logic [2:0] {
    Idle,
    Survey,     // pass, to see the position from the other side: is it legal, and where are checks
    Enter,      // pass back, to scan the root
    Walk,       // one move a pass
    NullMove,   // pass, as a search's move
    StoreLow,
    StoreHigh
  } phase_e;

  // Goes round the ring with a context.
  typedef struct packed {
    phase_e phase;
    ply_t   ply;
    logic   fresh;     // the node at this ply has no cursor yet
    logic   search;    // the job is one
    logic   again;     // a fresh node has failed low once, at a reduced depth
    logic   returned;  // the node's last move has just got its score
  } turn_t;

  // Where a pass's new position goes. The root is ply 0, and the surveyed position waits there too.
  function automatic ply_t new_ply(phase_e phase, ply_t ply);
    return phase == Walk || phase == NullMove ? ply + 1'b1 : '0;
  endfunction

  // The part of a job that the array needs.
  typedef struct packed {
    maybe_file_t en_passant;
    wishes_t wishes;
  } hints_t;

  // The part of a job that says when to stop.
  typedef struct packed {
    tag_t tag;
    opcode_t opcode;
    logic other_weights;
    ply_t depth;
    count_t skip;
    length_t count;
  } orders_t;

  typedef struct packed {
    position_t position;
    wishes_t wishes;
    orders_t orders;
  } job_t;

  // A finished job, whose payload waits in its context's reply buffer.
  typedef struct packed {
    context_t owner;
    tag_t tag;
    opcode_t opcode;
    status_t status;
    logic in_check;
    length_t length;
  } outcome_t;

  typedef struct packed {
    logic valid;
    logic [$clog2(MaxReplyMoves)-1:0] index;
    word_t word;
  } store_t;

endpackage
