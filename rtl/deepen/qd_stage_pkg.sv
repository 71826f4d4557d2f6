// The stages of a deepen job's pass. docs/lane.md says what each does. A port or a register that is
// named after a stage holds the pass that is in it.
package qd_stage_pkg;

  localparam int AtBid = 0;
  localparam int AtRank = 1;
  localparam int AtTarget = 2;
  localparam int AtProbe = 3;
  localparam int AtOrigin = 4;
  localparam int AtLookup = 5;
  localparam int AtMake = 6;
  localparam int AtThreats = 7;
  localparam int AtReach = 8;
  localparam int AtLegal = 9;
  localparam int AtSummary = 10;
  localparam int AtAdmit = 11;
  localparam int AtEnter = 12;
  localparam int AtPrune = 13;
  localparam int AtDecide = 14;
  localparam int AtOperand = 15;
  localparam int Stages = 16;

  // A node that closes goes on through these, beside the context's next pass.
  localparam int AtClose = 16;
  localparam int AtStore = 17;

endpackage
