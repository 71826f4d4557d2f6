// Stands in for qd_lane. Its outputs are undriven, and so free, except that it obeys the stream
// rule, which is proved of qd_reply_buffer.
module qd_lane
  import qd_lane_pkg::*;
#(
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int SdramSlotBits = 0
) (
    input  logic          clk_i,
    input  logic          rst_ni,
    input  logic          request_valid_i,
    output wire           request_ready_o,
    input  beat_t         request_i,
    output wire           vacant_o,
    input  abort_mark_t   mark_i,
    output wire           reply_valid_o,
    input  logic          reply_ready_i,
    output wire beat_t    reply_o,
    input  sideband_in_t  sideband_i,
    output sideband_out_t sideband_o
);

  assign sideband_o = '0;

  stream_rules #(
      .Width($bits(beat_t))
  ) u_in (
      .clk_i,
      .rst_ni,
      .valid_i(request_valid_i),
      .ready_i(request_ready_o),
      .data_i(request_i)
  );
  stream_rules #(
      .Width($bits(beat_t)),
      .Given(1)
  ) u_out (
      .clk_i,
      .rst_ni,
      .valid_i(reply_valid_o),
      .ready_i(reply_ready_i),
      .data_i(reply_o)
  );

endmodule
