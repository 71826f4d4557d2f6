// Validates each request while it streams into the job queue, judges it in the clock after its
// last word, and acts in the next. A valid job is committed, an abort sets its tag's abort mark, and
// anything else goes to the control responder.
module qd_request_decoder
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

    // Exchange requests have a queue of their own, with the same data, commits and discards.
    output logic exchange_valid_o,
    input  logic exchange_ready_i,
    output age_t age_o,

    output abort_mark_t mark_o,

    output logic          answer_valid_o,
    input  logic          answer_ready_i,
    output reply_header_t answer_o         // the control responder fills in the length
);

  localparam int LongestJob =
      Search ? ExchangeRequestWords + MaxEntries * EntryLayoutWords : GenerateRequestWords;

  // The index of the next payload word. It saturates at a length that no valid request has.
  typedef logic [$clog2(LongestJob+2)-1:0] index_t;

  function automatic logic is_job(opcode_t opcode);
    return opcode inside {OpcodeGenerate, OpcodePerft} ||
        (Search && opcode inside {OpcodeDeepen, OpcodeExchange, OpcodeLoadNetwork});
  endfunction

  logic in_payload_q, judging_q, bad_argument_q, bad_position, transfers, payload;
  logic job_q, queues_q, queues, exchanges_q, exchanges;
  index_t index_q;

  // Reserved bits are checked on the whole word.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header, header_q;
  /* verilator lint_on UNUSEDSIGNAL */
  assign header = beat_i.word;

  // Only what may be a job waits for room, so an abort gets past a queue that is exactly full.
  assign queues = in_payload_q ? queues_q : is_job(header.opcode);
  assign exchanges = in_payload_q ? exchanges_q : Search && header.opcode == OpcodeExchange;
  assign ready_o = !judging_q && !commit_o && !discard_o && !answer_valid_o &&
      (!queues || (exchanges ? exchange_ready_i : queue_ready_i));
  assign transfers = valid_i && ready_o;
  assign queue_valid_o = transfers && queues && !exchanges;
  assign exchange_valid_o = transfers && queues && exchanges;
  assign payload = transfers && in_payload_q;

  qd_position_check u_position (
      .clk_i,
      .word_i(beat_i.word),
      .state_valid_i(payload && index_q == index_t'(GenerateRequestState)),
      .rank_valid_i(payload && index_q < index_t'(GenerateRequestRanks + 8)),
      .bad_o(bad_position)
  );

  logic bad_word, bad_deepen_word, deepen_length_ok, shared;
  logic [3:0] age;

  qd_argument_check u_arguments (
      .opcode_i(header_q.opcode),
      .index_i(7'(index_q)),
      .word_i(beat_i.word),
      .bad_o(bad_word)
  );

  if (Search) begin : g_deepen
    qd_deepen_check u_deepen (
        .clk_i,
        .opcode_i(header_q.opcode),
        .valid_i(payload),
        .index_i(8'(index_q)),
        .word_i(beat_i.word),
        .bad_o(bad_deepen_word),
        .length_ok_o(deepen_length_ok),
        .shared_o(shared),
        .age_o(age)
    );
  end else begin : g_no_deepen
    assign {bad_deepen_word, deepen_length_ok, shared, age} = '0;
  end

  logic known, has_position, length_ok, aborts_q, queued;
  status_t status;

  assign has_position = job_q && !(header_q.opcode inside {OpcodeExchange, OpcodeLoadNetwork});
  assign known = job_q || header_q.opcode == OpcodeIdentify || header_q.opcode == OpcodeAbort;

  always_comb begin
    unique case (header_q.opcode)
      OpcodeGenerate: length_ok = index_q == index_t'(GenerateRequestWords);
      OpcodePerft: length_ok = index_q == index_t'(PerftRequestWords);
      OpcodeDeepen, OpcodeExchange, OpcodeLoadNetwork: length_ok = deepen_length_ok;
      default: length_ok = index_q == 0;
    endcase
    if (!known) status = StatusBadOpcode;
    else if (!length_ok || header_q.length != 8'(index_q)) status = StatusBadLength;
    else if (bad_argument_q) status = StatusBadArgument;
    else if (has_position && bad_position) status = StatusBadPosition;
    else status = StatusOk;
  end

  assign queued = commit_o && !exchanges_q;

  always_ff @(posedge clk_i) begin
    if (payload) begin
      if (index_q != '1) index_q <= index_q + 1'b1;
      if (index_q == index_t'(LongestJob - 1)) queues_q <= 1'b0;
      bad_argument_q <= bad_argument_q || bad_word || bad_deepen_word;
    end else if (transfers) begin
      header_q <= header;
      {job_q, queues_q, exchanges_q} <= {queues, queues, exchanges};
      index_q <= '0;
      bad_argument_q <= (header & RequestHeaderReserved) != 0;
    end
    if (judging_q) begin
      answer_o <= '{tag: header_q.tag, opcode: header_q.opcode, status: status, default: '0};
    end
    commit_o <= judging_q && job_q && status == StatusOk;
    discard_o <= judging_q && !(job_q && status == StatusOk);
    aborts_q <= judging_q && header_q.opcode == OpcodeAbort && status == StatusOk;
    mark_o <= '{valid: rst_ni && (queued || aborts_q), aborted: aborts_q, tag: header_q.tag};
    age_o <= '{valid: rst_ni && commit_o && header_q.opcode == OpcodeDeepen && shared, age: age};

    if (!rst_ni) begin
      {in_payload_q, judging_q, commit_o, discard_o, aborts_q, answer_valid_o} <= '0;
    end else begin
      if (transfers) in_payload_q <= !beat_i.last;
      judging_q <= transfers && beat_i.last;
      answer_valid_o <= (discard_o && !aborts_q) || (answer_valid_o && !answer_ready_i);
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(OneRequestAtATime, $onehot0({in_payload_q, judging_q, commit_o, discard_o,
                                          answer_valid_o}))
  `QD_ASSERT_IF(QueueHasRoom, queue_valid_o, queue_ready_i)
  `QD_ASSERT_IF(MarkOrAnswer, mark_o.valid, !answer_valid_o)
  `QD_ASSERT_STREAM(AnswerHeld, answer_valid_o, answer_ready_i, answer_o)
`endif

endmodule
