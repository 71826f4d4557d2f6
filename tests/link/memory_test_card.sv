// Stands in for a board's package and its card. The real controller writes a burst for each
// address line, and reads them all back.
package qd_board_pkg;
  localparam int SdramSlotBits = 22;
endpackage

module ecp5_card (
    input  logic clk_i,
    input  logic reset_i,
    input  logic rx_i,
    output logic tx_o,
    output logic alive_o,    // once every burst has come back
    output logic traffic_o,
    output logic error_o,    // once one was wrong

    output logic                             card_clk_o,
    output qd_table_pkg::sdram_pins_t        sdram_o,
    input  logic                      [15:0] sdram_i
);

  localparam int Bursts = qd_board_pkg::SdramSlotBits + 1;

  function automatic logic [63:0] pattern(int number);
    return 64'h9e37_79b9_7f4a_7c15 * 64'(number + 1);
  endfunction

  logic idle, writes, reads, arrived;
  logic [63:0] words;
  int written_q, asked_q, checked_q;

  assign {card_clk_o, tx_o, traffic_o} = {clk_i, 2'b00};
  assign writes = written_q < Bursts;
  assign reads = !writes && asked_q < Bursts;
  assign alive_o = checked_q == Bursts;

  qd_sdram_controller u_controller (
      .clk_i,
      .rst_ni(!reset_i),
      .started_o(),
      .idle_o(idle),
      .refresh_i(1'b0),
      .read_i(reads),
      .write_i(writes),
      .burst_i(22'd1 << (writes ? written_q : asked_q)),
      .words_i(pattern(written_q - 1)),
      .arrived_o(arrived),
      .words_o(words),
      .sdram_o,
      .sdram_i
  );

  always_ff @(posedge clk_i) begin
    if (idle && writes) written_q <= written_q + 1;
    if (idle && reads) asked_q <= asked_q + 1;
    if (arrived) checked_q <= checked_q + 1;
    if (arrived && words != pattern(checked_q)) error_o <= 1'b1;
    if (reset_i) {written_q, asked_q, checked_q, error_o} <= '0;
  end

endmodule
