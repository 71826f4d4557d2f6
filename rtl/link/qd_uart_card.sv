// All of a board's design that is below its PLL.
module qd_uart_card
  import qd_link_pkg::*;
#(
    parameter int Lanes = 1,
    parameter bit Search = 1,
    parameter bit BulkCounter = 1,
    parameter int Board = 0,
    parameter int ClockKhz = 60_000,
    parameter int FastBaud = 3_000_000,
    parameter int SlowBaud = 1_000_000,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic run_i,  // asynchronous: low while the PLL is unlocked or a reset button is down

    input  logic rx_i,
    output logic tx_o,

    // High when lit.
    output logic alive_o,
    output logic traffic_o,
    output logic error_o
);

  // Reset starts even with no clock, and lasts a few clocks after there is one.
  logic [3:0] running_q;
  logic rst_n;

  always_ff @(posedge clk_i or negedge run_i) begin
    if (!run_i) running_q <= '0;
    else running_q <= {running_q[2:0], 1'b1};
  end

  // Two more flip-flops, because the start of reset is asynchronous too.
  logic settling_q;
  always_ff @(posedge clk_i) {rst_n, settling_q} <= {settling_q, running_q[3]};

  logic rx_valid, tx_valid, tx_ready, fault;
  byte_t rx_byte, tx_byte;

  qd_uart #(
      .ClockKhz(ClockKhz),
      .FastBaud(FastBaud),
      .SlowBaud(SlowBaud)
  ) u_uart (
      .clk_i,
      .rst_ni(rst_n),
      .rx_i,
      .tx_o,
      .rx_valid_o(rx_valid),
      .rx_byte_o(rx_byte),
      .tx_valid_i(tx_valid),
      .tx_ready_o(tx_ready),
      .tx_byte_i(tx_byte)
  );

  qd_serial_core #(
      .Lanes(Lanes),
      .Search(Search),
      .BulkCounter(BulkCounter),
      .Board(Board),
      .ClockKhz(ClockKhz),
      .BuildId(BuildId)
  ) u_core (
      .clk_i,
      .rst_ni(rst_n),
      .rx_valid_i(rx_valid),
      .rx_byte_i(rx_byte),
      .tx_valid_o(tx_valid),
      .tx_ready_i(tx_ready),
      .tx_byte_o(tx_byte),
      .fault_o(fault)
  );

  qd_lights #(
      .ClockKhz(ClockKhz)
  ) u_lights (
      .clk_i,
      .rst_ni(rst_n),
      .traffic_i(rx_valid),
      .error_i(fault),
      .alive_o,
      .traffic_o,
      .error_o
  );

endmodule
