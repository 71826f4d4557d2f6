// Status LEDs, high when lit: a heartbeat, and pulse stretchers for traffic and errors.
module qd_status_leds #(
    parameter int ClockKhz = 60_000
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic traffic_i,
    input  logic error_i,
    output logic alive_o,
    output logic traffic_o,
    output logic error_o
);

  localparam int TickBits = $clog2(ClockKhz * 30);  // a tick is 30 to 60 ms

  logic [TickBits:0] divider_q;
  logic [4:0] heartbeat_q, error_q;
  logic [1:0] traffic_q;

  assign alive_o = !heartbeat_q[4] && rst_ni;
  assign traffic_o = traffic_q != 0;
  assign error_o = error_q != 0;

  always_ff @(posedge clk_i) begin
    divider_q <= {1'b0, divider_q[TickBits-1:0]} + 1'b1;
    if (divider_q[TickBits]) begin
      heartbeat_q <= heartbeat_q + 1'b1;
      if (traffic_o) traffic_q <= traffic_q - 1'b1;
      if (error_o) error_q <= error_q - 1'b1;
    end
    if (traffic_i) traffic_q <= '1;
    if (error_i) error_q <= '1;
    if (!rst_ni) {divider_q, heartbeat_q, traffic_q, error_q} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_NEXT(TrafficLights, traffic_i, traffic_o)
  `QD_ASSERT_NEXT(ErrorLights, error_i, error_o)
`endif

endmodule
