// The buffers behind BAR0's two windows. Neither ever stalls the bus.
module qd_pcie_streams
  import qd_wire_pkg::*;
  import qd_pcie_pkg::*;
  import qd_tlp_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // A word that is out of sequence or past the credit is dropped, and so is every later one.
    input  logic                   write_i,
    input  logic  [BufferBits-1:0] write_index_i,
    input  word_t                  write_word_i,
    input  logic                   dropped_i,
    output logic                   lost_o,
    output logic  [  BufferBits:0] credit_o,

    // Read latency: one clock. A word stays in the buffer until freed_i counts it.
    input  logic   [BufferBits-1:0] read_index_i,
    output word_t                   read_word_o,
    output count_t                  replied_o,
    input  count_t                  freed_i,

    output logic  request_valid_o,
    input  logic  request_ready_i,
    output word_t request_word_o,
    output logic  request_last_o,
    input  logic  reply_valid_i,
    output logic  reply_ready_o,
    input  word_t reply_word_i,
    input  logic  reply_last_i
);

  logic [BufferBits-1:0] next_index_q;
  logic [7:0] left_q;
  logic pushes, pops;
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header;
  /* verilator lint_on UNUSEDSIGNAL */

  assign pushes = write_i && !lost_o && write_index_i == next_index_q && credit_o != 0;
  assign pops = request_valid_o && request_ready_i;
  assign header = request_word_o;
  assign request_last_o = left_q == 0 ? header.length == 0 : left_q == 1;

  qd_fifo #(
      .Width($bits(word_t)),
      .AddressBits(BufferBits)
  ) u_requests (
      .clk_i,
      .rst_ni,
      .valid_i(pushes),
      /* verilator lint_off PINCONNECTEMPTY */  // the credit runs out first
      .ready_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .data_i(write_word_i),
      .commit_i(1'b1),
      .discard_i(1'b0),
      .valid_o(request_valid_o),
      .ready_i(request_ready_i),
      .data_o(request_word_o)
  );

  count_t stored_q;
  logic stores;

  assign reply_ready_o = stored_q - freed_i < count_t'(BufferWords);
  assign stores = reply_valid_i && reply_ready_o;

  qd_ram #(
      .Width($bits(word_t)),
      .AddressBits(BufferBits)
  ) u_replies (
      .clk_i,
      .write_i(stores),
      .write_address_i(stored_q[BufferBits-1:0]),
      .write_data_i(reply_word_i),
      .read_i(1'b1),
      .read_address_i(read_index_i),
      .read_data_o(read_word_o)
  );

  always_ff @(posedge clk_i) begin
    if (pushes) next_index_q <= next_index_q + 1'b1;
    if (pushes != pops) credit_o <= pushes ? credit_o - 1'b1 : credit_o + 1'b1;
    if (pops) left_q <= left_q == 0 ? header.length : left_q - 1'b1;
    if (dropped_i || (write_i && !pushes)) lost_o <= 1'b1;
    if (stores) stored_q <= stored_q + 1'b1;
    if (stores && reply_last_i) replied_o <= stored_q + 1'b1;

    if (!rst_ni) begin
      {next_index_q, left_q, lost_o, stored_q, replied_o} <= '0;
      credit_o <= $bits(credit_o)'(BufferWords);
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_NEXT(LossIsSticky, lost_o, lost_o)
`ifndef FORMAL
  // An exchange's, with every entry, and every report with its whole line.
  localparam int LongestPayload = ExchangeReplyWords + MaxEntries * EntryLayoutWords +
      MaxReports * (1 + (MaxLineMoves + 1) / 2);

  `QD_ASSERT(CreditInRange, int'(credit_o) <= BufferWords)
  `QD_ASSERT_IF(CreditMeansRoom, pushes, u_requests.ready_o)
  `QD_ASSERT(OneReplyUncounted, stored_q - replied_o <= count_t'(LongestPayload))
`endif
`endif

endmodule
