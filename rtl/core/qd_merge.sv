// Merges reply streams, a whole reply at a time, taking the sources in turn.
module qd_merge
  import qd_lane_pkg::*;
#(
    parameter int Sources = 2
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic  [Sources-1:0] valid_i,
    output logic  [Sources-1:0] ready_o,
    input  beat_t [Sources-1:0] beats_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o
);

  logic [Sources-1:0] turn_q;  // one-hot
  logic midway_q, midway;

  assign valid_o = (valid_i & turn_q) != '0;
  assign ready_o = ready_i ? turn_q : '0;

  always_comb begin
    beat_o = '0;
    for (int s = 0; s < Sources; s++) if (turn_q[s]) beat_o |= beats_i[s];
  end

  assign midway = valid_o ? !(ready_i && beat_o.last) : midway_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      turn_q   <= 1;
      midway_q <= 1'b0;
    end else begin
      midway_q <= midway;
      if (!midway && (valid_i & ~turn_q) != '0) turn_q <= {turn_q[Sources-2:0], turn_q[Sources-1]};
    end
  end

endmodule
