// Sends the replies that need no lane: error replies, and the reply to identify.
module qd_control_responder
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter int QueueWords = 0,
    parameter int Board = 0,
    parameter int ClockKhz = 0,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic rst_ni,
    input logic accepted_i,

    // Held until the reply's last word has gone.
    input  logic          answer_valid_i,
    output logic          answer_ready_o,
    input  reply_header_t answer_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o
);

  localparam version_word_t Version = '{
      protocol: 16'(ProtocolVersion),
      board: 8'(Board),
      default: '0
  };
  localparam shape_word_t Shape = '{
      lanes: 8'(Lanes),
      contexts: 8'(Contexts),
      capabilities: CapabilityGenerate | CapabilityPerft | (Search ? CapabilitySearch : '0)
  };
  localparam limit_word_t Limits = '{
      perft_depth: 8'(MaxPerftDepth),
      reply_moves: 8'(MaxReplyMoves),
      queue_words: 16'(QueueWords)
  };

  logic [$clog2(IdentifyReplyWords+1)-1:0] sent_q;
  word_t accepted_q, refused_q;
  reply_header_t header;
  logic refusal;

  assign refusal = answer_i.status != StatusOk;
  assign valid_o = answer_valid_i;
  assign answer_ready_o = ready_i && beat_o.last;

  always_comb begin
    header = answer_i;
    header.length = refusal ? '0 : 8'(IdentifyReplyWords);
    beat_o.last = refusal || int'(sent_q) == IdentifyReplyWords;
    unique case (int'(sent_q))
      1 + IdentifyReplyMagic: beat_o.word = Magic;
      1 + IdentifyReplyVersion: beat_o.word = Version;
      1 + IdentifyReplyBuild: beat_o.word = BuildId;
      1 + IdentifyReplyClock: beat_o.word = ClockKhz;
      1 + IdentifyReplyShape: beat_o.word = Shape;
      1 + IdentifyReplyLimits: beat_o.word = Limits;
      1 + IdentifyReplyAccepted: beat_o.word = accepted_q;
      1 + IdentifyReplyRefused: beat_o.word = refused_q;
      default: beat_o.word = header;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {sent_q, accepted_q, refused_q} <= '0;
    end else begin
      if (accepted_i) accepted_q <= accepted_q + 1;
      if (valid_o && ready_i) begin
        sent_q <= beat_o.last ? '0 : sent_q + 1'b1;
        if (refusal) refused_q <= refused_q + 1;
      end
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(IndexInRange, int'(sent_q) <= IdentifyReplyWords)
  `QD_ASSERT_IF(OnlyIdentifyHasPayload, sent_q != 0, answer_valid_i && !refusal)
`endif

endmodule
