// A lane is a barrel pipeline: 16 stages with one context in each. Stages 0 to 11 are the array, 12
// and 13 act on its result, and 14 addresses the stacks for the context's next pass. Block RAM has
// a long clock-to-output delay, so stage 15 does little but register the read data.
package qd_lane_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;

  localparam int Contexts = 16;
  localparam int DecideStage = CountLatency;
  localparam int FetchStage = Contexts - 2;
  localparam int OperandStage = Contexts - 1;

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
  } abort_mark_t;

  // The age of a shared job that has just arrived.
  typedef struct packed {
    logic       valid;
    logic [3:0] age;
  } age_t;

  // What passes the job queue by: exchange requests, ages, and the SDRAM's pins.
  typedef struct packed {
    logic        exchange_valid;
    beat_t       exchange;
    age_t        age;
    logic [15:0] sdram;
  } sideband_in_t;

  typedef struct packed {
    logic                      exchange_ready;
    qd_table_pkg::sdram_pins_t sdram;
  } sideband_out_t;

  // Where a context that runs a deepen job reads and writes the stack of positions.
  typedef struct packed {
    logic        fetches;      // the fetch stage
    ply_t        fetched_ply;
    maybe_file_t en_passant;   // the operand stage: the file after a null move
    logic        makes;        // the stage of the array's report
    ply_t        made_ply;
  } guest_t;

  typedef enum logic [2:0] {
    Idle,
    ScanEnemy,  // null move: tests the root's legality, and finds check squares and blockers
    ScanRoot,   // a second null move, back to the root, which it scans
    MakeMove,   // one move each pass
    StoreLow,
    StoreHigh
  } phase_e;

  // A context's control state, which moves through the pipeline with it.
  typedef struct packed {
    phase_e phase;
    ply_t   ply;
    logic   new_node;  // the node at this ply has no cursor yet
  } slot_t;

  // The ply at which a pass's new position is stored. A job's first two passes use ply 0.
  function automatic ply_t new_ply(phase_e phase, ply_t ply);
    return phase == MakeMove ? ply + 1'b1 : '0;
  endfunction

  // The job configuration that the array needs.
  typedef struct packed {
    maybe_file_t     en_passant;
    movegen_config_t movegen_config;
  } array_config_t;

  // The job configuration that qd_job_fsm needs.
  typedef struct packed {
    tag_t    tag;
    opcode_t opcode;
    ply_t    depth;
    count_t  skip;
    length_t count;
  } job_config_t;

  typedef struct packed {
    position_t       position;
    movegen_config_t movegen_config;
    job_config_t     job_config;
  } job_t;

  // A finished job, whose payload waits in its context's reply buffer.
  typedef struct packed {
    context_t owner;
    tag_t     tag;
    opcode_t  opcode;
    status_t  status;
    logic     in_check;
    length_t  length;
  } outcome_t;

  typedef struct packed {
    logic                             valid;
    logic [$clog2(MaxReplyMoves)-1:0] index;
    word_t                            word;
  } store_t;

endpackage
