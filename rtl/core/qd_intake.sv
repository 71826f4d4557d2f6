// Checks each request as it passes into the queue, and then gives a verdict: a good job is
// committed, an abort becomes a mark, and everything else goes to the front desk for an answer.
module qd_intake
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
#(
    parameter bit Search = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,

    // The queue's data is beat_i.
    output logic queue_valid_o,
    input  logic queue_ready_i,
    output logic commit_o,
    output logic discard_o,

    output mark_t mark_o,

    output logic          answer_valid_o,
    input  logic          answer_ready_i,
    output reply_header_t answer_o         // its length is left to the front desk
);

  localparam int LongestJob = WeightsRequestWords;

  // The payload word that comes next. It sticks at a value that no request has.
  typedef logic [$clog2(LongestJob+2)-1:0] index_t;

  function automatic logic is_job(opcode_t opcode);
    return opcode inside {OpcodeGenerate, OpcodePerft} ||
        (Search && opcode inside {OpcodeSearch, OpcodeLoadWeights});
  endfunction

  logic in_payload_q, judging_q, bad_argument_q, bad_position, moves, queues, payload;
  index_t index_q;

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header, header_q;
  /* verilator lint_on UNUSEDSIGNAL */
  assign header = beat_i.word;

  // Only what may be a job waits for room, so an abort gets past a queue that is exactly full.
  assign queues = in_payload_q ? is_job(header_q.opcode) && index_q < index_t'(LongestJob)
                               : is_job(header.opcode);
  assign ready_o = !judging_q && !answer_valid_o && (queue_ready_i || !queues);
  assign moves = valid_i && ready_o;
  assign queue_valid_o = moves && queues;
  assign payload = moves && in_payload_q;

  qd_position_check u_position (
      .clk_i,
      .word_i(beat_i.word),
      .state_valid_i(payload && index_q == index_t'(GenerateRequestState)),
      .rank_valid_i(payload && index_q < index_t'(GenerateRequestRanks + 8)),
      .bad_o(bad_position)
  );

  logic bad_word;

  qd_argument_check u_arguments (
      .opcode_i(header_q.opcode),
      .index_i(index_q),
      .word_i(beat_i.word),
      .bad_o(bad_word)
  );

  logic known, job, fits, aborts;
  status_t status;

  assign job = is_job(header_q.opcode);
  assign known = job || header_q.opcode == OpcodeIdentify || header_q.opcode == OpcodeAbort;

  always_comb begin
    unique case (header_q.opcode)
      OpcodeGenerate: fits = index_q == index_t'(GenerateRequestWords);
      OpcodePerft: fits = index_q == index_t'(PerftRequestWords);
      OpcodeSearch:
      fits = index_q >= index_t'(SearchRequestWords) &&
          index_q <= index_t'(SearchRequestWords + MaxPastKeys);
      OpcodeLoadWeights: fits = index_q == index_t'(WeightsRequestWords);
      default: fits = index_q == 0;
    endcase
    if (!known) status = StatusBadOpcode;
    else if (!fits || header_q.length != 8'(index_q)) status = StatusBadLength;
    else if (bad_argument_q) status = StatusBadArgument;
    else if (job && header_q.opcode != OpcodeLoadWeights && bad_position) status = StatusBadPosition;
    else status = StatusOk;
  end

  assign commit_o = judging_q && job && status == StatusOk;
  assign discard_o = judging_q && !commit_o;
  assign aborts = judging_q && header_q.opcode == OpcodeAbort && status == StatusOk;

  always_ff @(posedge clk_i) begin
    if (payload) begin
      if (index_q != '1) index_q <= index_q + 1'b1;
      bad_argument_q <= bad_argument_q || bad_word;
    end else if (moves) begin
      header_q <= header;
      index_q <= '0;
      bad_argument_q <= (header & RequestHeaderReserved) != 0;
    end
    if (judging_q) begin
      answer_o <= '{tag: header_q.tag, opcode: header_q.opcode, status: status, default: '0};
    end
    mark_o <= '{valid: rst_ni && (commit_o || aborts), aborted: aborts, tag: header_q.tag};

    if (!rst_ni) begin
      {in_payload_q, judging_q, answer_valid_o} <= '0;
    end else begin
      if (moves) in_payload_q <= !beat_i.last;
      judging_q <= moves && beat_i.last;
      answer_valid_o <= judging_q ? !commit_o && !aborts : answer_valid_o && !answer_ready_i;
    end
  end

endmodule
