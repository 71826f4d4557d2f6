// Stands in for qd_lane in the larger models, and calls a lane that is Verilated once. A lane takes far
// longer to compile than all the rest of a design.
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
    output logic          request_ready_o,
    input  beat_t         request_i,
    output logic          vacant_o,
    input  abort_mark_t   mark_i,
    output logic          reply_valid_o,
    input  logic          reply_ready_i,
    output beat_t         reply_o,
    input  sideband_in_t  sideband_i,
    output sideband_out_t sideband_o
);

  if (!BulkCounter || SdramSlotBits != 0) $error("a shared lane counts in bulk, and has no SDRAM");

  // Behind a link the lane is mostly idle, so its clock is gated once it owes no reply and its
  // pipeline has drained. The core's own model has no such gate.
  localparam int Drained = 4 * Contexts;
  int owed_q = 0, quiet_q = 0;

  always_ff @(posedge clk_i) begin
    owed_q <= owed_q + int'(request_valid_i && request_ready_o && request_i.last) +
        int'(sideband_i.exchange_valid && sideband_o.exchange_ready && sideband_i.exchange.last) -
        int'(reply_valid_o && reply_ready_i && reply_o.last);
    if (!rst_ni) owed_q <= 0;
  end

  always_ff @(negedge clk_i) begin
    if (quiet_q < Drained) quiet_q <= quiet_q + 1;
    if (!rst_ni || owed_q != 0 || request_valid_i || sideband_i.exchange_valid || mark_i.valid) begin
      quiet_q <= 0;
    end
  end

  if (Search) begin : g_search
    verilated_search_lane u_lane (
        .clk_i(clk_i && quiet_q < Drained),
        .*
    );
  end else begin : g_no_search
    verilated_lane u_lane (
        .clk_i(clk_i && quiet_q < Drained),
        .*
    );
  end

endmodule
