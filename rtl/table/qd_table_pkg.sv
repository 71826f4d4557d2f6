// Entries of the transposition table, and the SDRAM's pins.
package qd_table_pkg;
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_score_pkg::*;

  // The bits of a Zobrist key that cross the link. Nothing on the card reads the others.
  typedef struct packed {
    logic [31:0] high;
    logic [23:0] low;
  } key_t;

  localparam int CheckBits = 13;
  localparam score_t MostEntryScore = 2047;

  typedef enum logic [1:0] {
    FirstDeep,
    SecondDeep,
    Recent
  } way_e;

  // What a search found, as it crosses the link.
  typedef struct packed {
    key_t   key;
    move_t  move;
    score_t score;
    depth_t depth;
    bound_t bound;
  } record_t;

  // What the table keeps of it. Zero is an empty entry.
  typedef struct packed {
    logic [CheckBits-1:0] check;
    logic [11:0]          move;   // without its promotion
    logic signed [11:0]   score;
    depth_t               depth;
    bound_t               bound;
    logic                 age;
  } entry_t;

  // From a deep way or the SDRAM, and from the recent way. One that does not match is empty.
  typedef struct packed {
    entry_t deep;
    entry_t recent;
  } found_t;

  // Makes a score beyond `most` either way a bound there.
  function automatic record_t clipped(record_t record, score_t most);
    record_t result;
    result = record;
    if (record.score > most) {result.score, result.bound} = {most, record.bound & BoundLower};
    if (record.score < -most) {result.score, result.bound} = {-most, record.bound & BoundUpper};
    return result;
  endfunction

  // Whether a score with this bound settles a window that it is at or beyond.
  function automatic logic settles(bound_t bound, logic at_most_alpha, logic at_least_beta);
    return bound == BoundExact || (bound == BoundLower && at_least_beta) ||
        (bound == BoundUpper && at_most_alpha);
  endfunction

  // {RAS#, CAS#, WE#}, with the chip always selected.
  typedef enum logic [2:0] {
    SdramLoadMode  = 3'b000,
    SdramRefresh   = 3'b001,
    SdramPrecharge = 3'b010,
    SdramActivate  = 3'b011,
    SdramWrite     = 3'b100,
    SdramRead      = 3'b101,
    SdramNop       = 3'b111
  } sdram_command_e;

  typedef struct packed {
    sdram_command_e command;
    logic [1:0]     bank;
    logic [12:0]    address;
    logic           drives;   // the data pins
    logic [15:0]    data;
  } sdram_pins_t;

  // Clocks for which each holds the chip, at 65 MHz. Below 64 MHz, refreshes come too seldom.
  localparam int ReadClocks = 8;
  localparam int WriteClocks = 9;
  localparam int RefreshClocks = 5;
  localparam int RefreshInterval = 500;
  // From reset: the chip's pause of 200 us, and then the commands that set it up.
  localparam int PauseClocks = 13_056;
  localparam int StartClocks = PauseClocks + 128;

endpackage
