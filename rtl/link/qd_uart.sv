// An 8N1 UART that detects which of two baud rates the host uses. It receives at both, and switches
// to the one at which it sees the protocol's `knock` bytes.
module qd_uart
  import qd_link_pkg::*;
#(
    parameter int ClockKhz = 60_000,
    parameter int FastBaud = 3_000_000,
    parameter int SlowBaud = 1_000_000
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic rx_i,
    output logic tx_o,

    output logic  rx_valid_o,
    output byte_t rx_byte_o,

    input  logic  tx_valid_i,
    output logic  tx_ready_o,
    input  byte_t tx_byte_i
);

  localparam phase_t Steps[2] = '{phase_step(FastBaud, ClockKhz), phase_step(SlowBaud, ClockKhz)};

  logic [1:0] line_q, valid, knocked;
  byte_t bytes[2];
  logic slow_q;

  for (genvar rate = 0; rate < 2; rate++) begin : g_rate
    logic [31:0] recent_q;

    qd_uart_rx #(
        .Step(Steps[rate])
    ) u_rx (
        .clk_i,
        .rst_ni,
        .line_i(line_q[1]),
        .valid_o(valid[rate]),
        .byte_o(bytes[rate])
    );

    always_ff @(posedge clk_i) begin
      if (valid[rate]) recent_q <= {bytes[rate], recent_q[31:8]};
      if (!rst_ni || knocked[rate]) recent_q[31:24] <= '0;
    end
    assign knocked[rate] = recent_q == qd_wire_pkg::Knock;
  end

  always_ff @(posedge clk_i) begin
    line_q <= {line_q[0], rx_i};
    rx_valid_o <= valid[slow_q];
    rx_byte_o <= bytes[slow_q];
    if (knocked != '0) slow_q <= knocked[1];
    if (!rst_ni) {slow_q, rx_valid_o} <= '0;
  end

  // The marker bit above the data becomes the stop bit, so the register is empty when that is out.
  phase_t phase_q;
  logic tick_q;
  logic [8:0] shift_q;

  assign tx_ready_o = tick_q && shift_q == '0;

  always_ff @(posedge clk_i) begin
    {tick_q, phase_q} <= {1'b0, phase_q} + {1'b0, Steps[slow_q]};
    if (tx_ready_o) {shift_q, tx_o} <= tx_valid_i ? {1'b1, tx_byte_i, 1'b0} : 10'd1;
    else if (tick_q) {shift_q, tx_o} <= {1'b0, shift_q};
    if (!rst_ni) begin
      {shift_q, tx_o} <= 10'd1;
      phase_q <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(LineIdlesHigh, shift_q == '0, tx_o)
`endif

endmodule
