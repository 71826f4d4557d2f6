// Gathers one valid generate or perft request, and holds it until a context takes it.
module qd_loader
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,

    // job_o.position still holds in the clock after take_i.
    output logic loaded_o,
    input  logic take_i,
    output job_t job_o
);

  // Both requests start with the position. The header is word 0 here.
  localparam int State = 1 + GenerateRequestState;
  localparam int Ranks = 1 + GenerateRequestRanks;

  // The intake has checked the bits that are dropped here.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header;
  range_word_t range;
  depth_word_t depth;
  hash_word_t hash;
  killer_word_t killers;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {header, range, depth, hash, killers} = {5{beat_i.word}};

  logic [GenerateRequestWords:0] expected_q;  // one-hot: the word that comes next
  logic [GenerateRequestWords:0] arrives;

  assign ready_o = !loaded_o;
  assign arrives = loaded_o ? '0 : expected_q;

  // A word's register follows the stream until the word arrives, which saves a gate on valid_i.
  always_ff @(posedge clk_i) begin
    if (arrives[0]) begin
      job_o.orders.tag <= header.tag;
      job_o.orders.perft <= header.opcode == OpcodePerft;
      job_o.wishes <= '0;
    end
    if (arrives[State]) job_o.position.state <= beat_i.word;
    for (int rank = 0; rank < 8; rank++) begin
      if (arrives[Ranks+rank]) job_o.position.board[8*rank+:8] <= beat_i.word;
    end
    if (arrives[1+PerftRequestDepth]) job_o.orders.depth <= ply_t'(depth.depth);
    if (arrives[1+GenerateRequestRange] && !job_o.orders.perft) begin
      job_o.orders.skip  <= range.skip;
      job_o.orders.count <= range.count;
      job_o.wishes.mode  <= range.mode;
    end
    if (arrives[1+GenerateRequestHash]) job_o.wishes.hash <= hash.move;
    if (arrives[1+GenerateRequestKillers]) job_o.wishes.killers <= {killers.second, killers.first};

    if (!rst_ni) begin
      expected_q <= 1;
      loaded_o   <= 1'b0;
    end else if (valid_i && ready_o) begin
      expected_q <= beat_i.last ? 1 : expected_q << 1;
      loaded_o   <= beat_i.last;
    end else if (take_i) begin
      loaded_o <= 1'b0;
    end
  end

endmodule
