// qd_lane with its structs as plain ports, which is what Verilator needs to make it a library.
module tb_lane
  import qd_lane_pkg::*;
#(
    parameter bit Search = 0
) (
    input  logic                             clk_i,
    input  logic                             rst_ni,
    input  logic                             request_valid_i,
    output logic                             request_ready_o,
    input  logic [        $bits(beat_t)-1:0] request_i,
    output logic                             vacant_o,
    input  logic [  $bits(abort_mark_t)-1:0] mark_i,
    output logic                             reply_valid_o,
    input  logic                             reply_ready_i,
    output logic [        $bits(beat_t)-1:0] reply_o,
    input  logic [ $bits(sideband_in_t)-1:0] sideband_i,
    output logic [$bits(sideband_out_t)-1:0] sideband_o
);

  qd_lane #(.Search(Search)) u_lane (.*);

endmodule
