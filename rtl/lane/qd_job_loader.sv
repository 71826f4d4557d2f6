// Deserialises one valid generate or perft request, or a deepen job's position, and holds it until a
// context takes it.
module qd_job_loader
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

  // Every request starts with the position. The header is word 0 here.
  localparam int State = 1 + GenerateRequestState;
  localparam int Ranks = 1 + GenerateRequestRanks;

  // The request decoder has checked the bits that are dropped here.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header;
  range_word_t range;
  depth_word_t depth;
  hash_word_t hash;
  killer_word_t killers;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {header, range, depth, hash, killers} = {5{beat_i.word}};

  logic [GenerateRequestWords:0] expected_q, arrives;  // one-hot: the word that comes next
  logic generates;

  assign ready_o = !loaded_o;
  assign arrives = loaded_o ? '0 : expected_q;
  assign generates = job_o.job_config.opcode == OpcodeGenerate;

  // A word's register loads on every clock until the word arrives, so its enable needs no valid_i.
  always_ff @(posedge clk_i) begin
    if (arrives[0]) begin
      job_o.job_config.tag <= header.tag;
      job_o.job_config.opcode <= header.opcode;
      job_o.movegen_config <= '0;
    end
    if (arrives[State]) job_o.position.state <= beat_i.word;
    for (int rank = 0; rank < 8; rank++) begin
      if (arrives[Ranks+rank]) job_o.position.board[8*rank+:8] <= beat_i.word;
    end
    if (arrives[1+PerftRequestDepth]) job_o.job_config.depth <= ply_t'(depth.depth);
    if (arrives[1+GenerateRequestRange] && generates) begin
      job_o.job_config.skip <= range.skip;
      job_o.job_config.count <= range.count;
      job_o.movegen_config.mode <= range.mode;
    end
    if (arrives[1+GenerateRequestHash]) job_o.movegen_config.hash <= hash.move;
    if (arrives[1+GenerateRequestKillers]) begin
      job_o.movegen_config.killers <= {killers.second, killers.first};
    end

    if (!rst_ni) begin
      expected_q <= 1;
      loaded_o <= 1'b0;
    end else if (valid_i && ready_o) begin
      expected_q <= beat_i.last ? 1 : expected_q << 1;
      loaded_o <= beat_i.last;
    end else if (take_i) begin
      loaded_o <= 1'b0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(AtHeaderWhenLoaded, loaded_o, expected_q == 1)
`ifndef FORMAL
  `QD_ASSERT(RequestFits, $onehot(expected_q))
  `QD_ASSERT_IF(TakenOnlyWhenLoaded, take_i, loaded_o)
`endif
`endif

endmodule
