// Takes load_weights requests out of the job stream, and writes the weights to every lane. Such a
// request waits until all lanes are idle, and stalls the jobs behind it.
module qd_weight_loader
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // Other jobs are forwarded, with beat_i as their data.
    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,
    output logic  valid_o,
    input  logic  ready_i,

    input  logic     idle_i,
    output weights_t weights_o,

    output logic  reply_valid_o,
    input  logic  reply_ready_i,
    output beat_t reply_o
);

  typedef enum logic [2:0] {
    Waiting,
    Forwarding,
    Header,
    Part,
    Tempo,
    Squares,
    Replying
  } state_e;

  /* verilator lint_off UNUSEDSIGNAL */  // the request decoder has checked the reserved bits
  request_header_t header;
  part_word_t part;
  tempo_word_t tempo;
  weight_word_t weight;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {header, part, tempo, weight} = {4{beat_i.word}};

  state_e state_q;
  tag_t tag_q;
  kind_t parts_q;  // parts loaded so far, which is also the kind of the latest
  square_t square_q;
  logic forwards, in_sequence, in_sequence_q;
  reply_header_t reply;

  assign forwards = state_q == Forwarding ||
      (state_q == Waiting && header.opcode != OpcodeLoadWeights);
  assign valid_o = valid_i && forwards;
  assign ready_o = forwards ? ready_i : state_q inside {Header, Part, Tempo, Squares};
  assign in_sequence = part.part == 0 ||
      (part.part == parts_q && part.weights == weights_o.held.id);

  assign reply_valid_o = state_q == Replying;
  assign reply = '{
          tag: tag_q,
          opcode: OpcodeLoadWeights,
          status: in_sequence_q ? StatusOk : StatusOtherWeights,
          default: '0
      };
  assign reply_o = '{last: 1'b1, word: reply};

  always_ff @(posedge clk_i) begin
    weights_o.write <= valid_i && state_q == Squares && in_sequence_q;
    weights_o.piece_square <= {parts_q, square_q};
    weights_o.weight <= '{opening: weight.opening, ending: weight.ending};
    weights_o.held.complete <= parts_q == kind_t'(WeightParts);

    if (state_q == Replying) begin
      if (reply_ready_i) state_q <= Waiting;
    end else if (valid_i && forwards) begin
      if (ready_i) state_q <= beat_i.last ? Waiting : Forwarding;
    end else if (valid_i) begin
      unique case (state_q)
        Waiting: if (idle_i) state_q <= Header;
        Header: begin
          tag_q <= header.tag;
          state_q <= Part;
        end
        Part: begin
          in_sequence_q <= in_sequence;
          if (in_sequence) {parts_q, weights_o.held.id} <= {part.part + 1'b1, part.weights};
          state_q <= Tempo;
        end
        Tempo: begin
          if (in_sequence_q) weights_o.tempo <= tempo.tempo;
          square_q <= '0;
          state_q <= Squares;
        end
        default: begin
          square_q <= square_q + 1'b1;
          if (beat_i.last) state_q <= Replying;
        end
      endcase
    end

    if (!rst_ni) begin
      state_q <= Waiting;
      parts_q <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(StateLegal, state_q <= Replying)
  `QD_ASSERT_STREAM(ReplyHeld, reply_valid_o, reply_ready_i, reply_o)
`ifndef FORMAL
  `QD_ASSERT(PartsInRange, parts_q <= kind_t'(WeightParts))
  `QD_ASSERT_IF(LanesIdleWhileWriting, weights_o.write, idle_i)
`endif
`endif

endmodule
