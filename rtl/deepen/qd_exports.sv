// What shared jobs leave for the host between exchanges: deep table entries, and a count of nodes.
// Both are dropped when a shared job of a new age arrives.
module qd_exports
  import qd_wire_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic         new_age_i,
    input logic   [3:0] age_i,
    input depth_t       least_depth_i, // 0 for none

    input pass_t   enter_i,
    input logic    shares_i,
    input record_t shared_i,

    // tallies_i takes the counts. The entries that waiting_o counts then stay until keeps_i ends.
    input  logic           tallies_i,
    input  logic           keeps_i,
    output word_t          nodes_o,
    output logic    [15:0] offered_o,
    output logic    [ 8:0] waiting_o,
    input  logic           takes_i,
    output record_t        record_o
);

  logic offers, pushes, counts, stale_q, empties;

  assign offers = shares_i && least_depth_i != 0 && shared_i.depth >= least_depth_i;
  assign pushes = offers && int'(waiting_o) != ExportEntries;
  assign counts = enter_i.work.counted && enter_i.job.shared && enter_i.job.age == age_i;
  assign empties = !rst_ni || ((stale_q || new_age_i) && !keeps_i);

  /* verilator lint_off UNUSEDSIGNAL */  // only assertions read them
  logic has_room, has_record;
  /* verilator lint_on UNUSEDSIGNAL */

  qd_fifo #(
      .Width($bits(record_t)),
      .AddressBits($clog2(ExportEntries))
  ) u_records (
      .clk_i,
      .rst_ni(!empties),
      .valid_i(pushes),
      .ready_o(has_room),
      .data_i(shared_i),
      .commit_i(1'b1),
      .discard_i(1'b0),
      .valid_o(has_record),
      .ready_i(takes_i),
      .data_o(record_o)
  );

  always_ff @(posedge clk_i) begin
    stale_q <= (stale_q || new_age_i) && !empties;
    waiting_o <= empties ? '0 : waiting_o + 9'(pushes) - 9'(takes_i);
    if (tallies_i) {nodes_o, offered_o} <= {32'(counts), 16'(offers)};
    else
      {nodes_o, offered_o} <= {nodes_o + 32'(counts), offered_o + 16'(offers && offered_o != '1)};
    if (!rst_ni || new_age_i) {nodes_o, offered_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(RoomToPush, pushes, has_room)
  `QD_ASSERT_IF(RecordToTake, takes_i, has_record)
`endif

endmodule
