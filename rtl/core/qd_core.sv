// The coprocessor: requests in, replies out, as docs/protocol.md describes. A word moves in a
// clock when valid and ready are both high, and `last` marks the end of a request or a reply.
module qd_core
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,  // needs one lane
    parameter bit BulkCounter = 1,  // without it, perft makes the last ply's moves too
    parameter int SdramSlotBits = 0,  // with Search: log2 of the SDRAM's table entries, or 0
    parameter int Board = 0,
    parameter int ClockKhz = 0,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic rst_ni, // synchronous; one clock is enough

    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [31:0] request_word_i,
    input  logic        request_last_i,

    output logic        reply_valid_o,
    input  logic        reply_ready_i,
    output logic [31:0] reply_word_o,
    output logic        reply_last_o,

    // Unused without SdramSlotBits.
    output qd_table_pkg::sdram_pins_t        sdram_o,
    input  logic                      [15:0] sdram_i
);

  localparam int QueueAddressBits = 10;
  localparam int ExchangeAddressBits = 9;

  if (Search && Lanes != 1) $error("Search needs one lane");

  // ---- Requests: register, check, queue ----

  logic arrived_valid, arrived_ready, queue_valid, queue_ready, commit, discard;
  logic answer_valid, answer_ready, queued_valid, queued_ready, job_valid, job_ready;
  beat_t arrived, queued, job;
  abort_mark_t mark;
  /* verilator lint_off UNUSEDSIGNAL */  // without Search, or in the other lanes
  logic exchange_valid;
  sideband_out_t [Lanes-1:0] from_lanes;
  /* verilator lint_on UNUSEDSIGNAL */
  logic exchange_ready;
  sideband_in_t to_lanes;
  reply_header_t answer;

  qd_skid_buffer #(
      .Width($bits(beat_t))
  ) u_requests (
      .clk_i,
      .rst_ni,
      .valid_i(request_valid_i),
      .ready_o(request_ready_o),
      .data_i({request_last_i, request_word_i}),
      .valid_o(arrived_valid),
      .ready_i(arrived_ready),
      .data_o(arrived)
  );

  qd_request_decoder #(
      .Search(Search)
  ) u_request_decoder (
      .clk_i,
      .rst_ni,
      .valid_i(arrived_valid),
      .ready_o(arrived_ready),
      .beat_i(arrived),
      .queue_valid_o(queue_valid),
      .queue_ready_i(queue_ready),
      .commit_o(commit),
      .discard_o(discard),
      .exchange_valid_o(exchange_valid),
      .exchange_ready_i(exchange_ready),
      .age_o(to_lanes.age),
      .mark_o(mark),
      .answer_valid_o(answer_valid),
      .answer_ready_i(answer_ready),
      .answer_o(answer)
  );

  qd_fifo #(
      .Width($bits(beat_t)),
      .AddressBits(QueueAddressBits)
  ) u_queue (
      .clk_i,
      .rst_ni,
      .valid_i(queue_valid),
      .ready_o(queue_ready),
      .data_i(arrived),
      .commit_i(commit),
      .discard_i(discard),
      .valid_o(queued_valid),
      .ready_i(queued_ready),
      .data_o(queued)
  );

  qd_skid_buffer #(
      .Width($bits(beat_t))
  ) u_jobs (
      .clk_i,
      .rst_ni,
      .valid_i(queued_valid),
      .ready_o(queued_ready),
      .data_i(queued),
      .valid_o(job_valid),
      .ready_i(job_ready),
      .data_o(job)
  );

  assign to_lanes.sdram = sdram_i;
  assign sdram_o = from_lanes[0].sdram;

  if (Search) begin : g_exchanges
    qd_fifo #(
        .Width($bits(beat_t)),
        .AddressBits(ExchangeAddressBits)
    ) u_exchanges (
        .clk_i,
        .rst_ni,
        .valid_i(exchange_valid),
        .ready_o(exchange_ready),
        .data_i(arrived),
        .commit_i(commit),
        .discard_i(discard),
        .valid_o(to_lanes.exchange_valid),
        .ready_i(from_lanes[0].exchange_ready),
        .data_o(to_lanes.exchange)
    );
  end else begin : g_no_exchanges
    assign {exchange_ready, to_lanes.exchange_valid, to_lanes.exchange} = '0;
  end

  // ---- Lanes: round-robin dispatch among those with a free context ----

  // Replies come from each lane, and from the control responder.
  localparam int Sources = Lanes + 1;

  logic [Sources-1:0] source_valid, source_ready;
  beat_t [Sources-1:0] sources;
  logic [Lanes-1:0] chosen_q, vacant, lane_ready;
  logic granted_q;

  assign job_ready = granted_q && (lane_ready & chosen_q) != '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      chosen_q <= 1;
      granted_q <= 1'b0;
    end else if (!granted_q && (vacant & chosen_q) != '0) begin
      granted_q <= 1'b1;
    end else if (!granted_q || (job_valid && job_ready && job.last)) begin
      chosen_q <= (chosen_q << 1) | (chosen_q >> (Lanes - 1));
      granted_q <= 1'b0;
    end
  end

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic reply_valid, reply_ready;
    beat_t reply;

    qd_lane #(
        .Search(Search),
        .BulkCounter(BulkCounter),
        .SdramSlotBits(SdramSlotBits)
    ) u_lane (
        .clk_i,
        .rst_ni,
        .request_valid_i(job_valid && granted_q && chosen_q[l]),
        .request_ready_o(lane_ready[l]),
        .request_i(job),
        .vacant_o(vacant[l]),
        .mark_i(mark),
        .reply_valid_o(reply_valid),
        .reply_ready_i(reply_ready),
        .reply_o(reply),
        .sideband_i(to_lanes),
        .sideband_o(from_lanes[l])
    );

    qd_skid_buffer #(
        .Width($bits(beat_t))
    ) u_reply (
        .clk_i,
        .rst_ni,
        .valid_i(reply_valid),
        .ready_o(reply_ready),
        .data_i(reply),
        .valid_o(source_valid[l]),
        .ready_i(source_ready[l]),
        .data_o(sources[l])
    );
  end

  // ---- Replies ----

  logic merged_valid, merged_ready;
  beat_t merged;

  qd_control_responder #(
      .Lanes(Lanes),
      .Search(Search),
      .QueueWords(2 ** QueueAddressBits),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_control_responder (
      .clk_i,
      .rst_ni,
      .accepted_i(mark.valid && !mark.aborted),
      .answer_valid_i(answer_valid),
      .answer_ready_o(answer_ready),
      .answer_i(answer),
      .valid_o(source_valid[Lanes]),
      .ready_i(source_ready[Lanes]),
      .beat_o(sources[Lanes])
  );

  qd_reply_arbiter #(
      .Sources(Sources)
  ) u_reply_arbiter (
      .clk_i,
      .rst_ni,
      .valid_i(source_valid),
      .ready_o(source_ready),
      .beats_i(sources),
      .valid_o(merged_valid),
      .ready_i(merged_ready),
      .beat_o(merged)
  );

  qd_skid_buffer #(
      .Width($bits(beat_t))
  ) u_replies (
      .clk_i,
      .rst_ni,
      .valid_i(merged_valid),
      .ready_o(merged_ready),
      .data_i(merged),
      .valid_o(reply_valid_o),
      .ready_i(reply_ready_i),
      .data_o({reply_last_o, reply_word_o})
  );

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(OneLaneChosen, $onehot(chosen_q))
  `QD_ASSERT_STABLE(LaneKeptUntilLast, granted_q && !(job_valid && job_ready && job.last), chosen_q)
  `QD_ASSERT_STREAM(JobHeld, job_valid, job_ready, job)
`endif

endmodule
