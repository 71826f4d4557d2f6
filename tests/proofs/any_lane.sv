// Stands in for qd_lane. Its outputs are undriven, and so free, but for what is proved of qd_replier.
module qd_lane
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
#(
    parameter bit Search = 1,
    parameter bit BulkCounter = 1
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       request_valid_i,
    output wire        request_ready_o,
    input  beat_t      request_i,
    output wire        vacant_o,
    input  mark_t      mark_i,
    output wire        idle_o,
    input  weights_t   weights_i,
    output wire        reply_valid_o,
    input  logic       reply_ready_i,
    output wire beat_t reply_o
);

  stream_rules #($bits(beat_t)) u_in (clk_i, rst_ni, request_valid_i, request_ready_o, request_i);
  stream_rules #($bits(beat_t), 1) u_out (clk_i, rst_ni, reply_valid_o, reply_ready_i, reply_o);

endmodule
