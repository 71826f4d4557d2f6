// qd_lane with its structs as plain ports, which is what Verilator needs to make it a library.
module tb_lane
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input  logic                           clk_i,
    input  logic                           rst_ni,
    input  logic                           request_valid_i,
    output logic                           request_ready_o,
    input  logic [      $bits(beat_t)-1:0] request_i,
    output logic                           vacant_o,
    input  logic [$bits(abort_mark_t)-1:0] mark_i,
    output logic                           idle_o,
    input  logic [   $bits(weights_t)-1:0] weights_i,
    output logic                           reply_valid_o,
    input  logic                           reply_ready_i,
    output logic [      $bits(beat_t)-1:0] reply_o
);

  qd_lane u_lane (
      .sideband_i('0),
      /* verilator lint_off PINCONNECTEMPTY */
      .sideband_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .*
  );

endmodule
