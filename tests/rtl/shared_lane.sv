// Stands in for qd_lane in the larger models, and calls the one Verilated lane. A lane takes far
// longer to compile than all the rest of a design.
module qd_lane
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
#(
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter bit Deepen = 0,
    parameter int SdramSlotBits = 0
) (
    input  logic          clk_i,
    input  logic          rst_ni,
    input  logic          request_valid_i,
    output logic          request_ready_o,
    input  beat_t         request_i,
    output logic          vacant_o,
    input  abort_mark_t   mark_i,
    output logic          idle_o,
    input  weights_t      weights_i,
    output logic          reply_valid_o,
    input  logic          reply_ready_i,
    output beat_t         reply_o,
    input  sideband_in_t  sideband_i,
    output sideband_out_t sideband_o
);

  assign sideband_o = '0;

  // It has a search either way, to which a core without one sends no job.
  if (!BulkCounter || Deepen) $error("the shared lane counts in bulk, and does not deepen");

  // Behind a link the lane is mostly idle, so its clock is gated once its pipeline has drained. The
  // core's own model has no such gate.
  localparam int Drained = 4 * Contexts;
  int quiet_q = 0;

  always_ff @(negedge clk_i) begin
    if (quiet_q < Drained) quiet_q <= quiet_q + 1;
    if (!rst_ni || !idle_o || reply_valid_o || request_valid_i ||
        mark_i.valid || weights_i.write) begin
      quiet_q <= 0;
    end
  end

  verilated_lane u_lane (
      .clk_i(clk_i && quiet_q < Drained),
      .*
  );

endmodule
