// Reads exchange requests: gives each one's wish to the replier, and then its entries to the table.
module qd_importer
  import qd_wire_pkg::*;
  import qd_lane_pkg::beat_t;
  import qd_lane_pkg::tag_t;
  import qd_table_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,

    output logic       wish_valid_o,
    input  logic       wish_ready_i,
    output tag_t       tag_o,
    output wish_word_t wish_o,

    output logic    import_valid_o,
    input  logic    imported_i,
    output record_t import_o
);

  typedef enum logic [2:0] {
    Header,
    Wish,
    Wishing,
    Key,
    Check,
    Verdict,
    Offering
  } state_e;

  state_e state_q;
  logic last_q, offering;
  logic [7:0] waited_q;

  request_header_t header;
  check_word_t check;
  verdict_word_t verdict;
  assign {header, check, verdict} = {3{beat_i.word}};

  assign wish_valid_o = state_q == Wishing;
  assign offering = state_q == Offering;
  assign ready_o = rst_ni && !wish_valid_o && !offering;

  // Some searches leave no pass free, so an entry is given up: else exchanges would pile up until
  // they held back the abort. The last 32 clocks are for a pass that has already taken it.
  assign import_valid_o = offering && waited_q[7:5] != '1;

  always_ff @(posedge clk_i) begin
    waited_q <= offering ? waited_q + 1'b1 : '0;
    if (ready_o) last_q <= beat_i.last;
    unique case (state_q)
      Header: tag_o <= header.tag;
      Wish: wish_o <= beat_i.word;
      Key: import_o.key.high <= beat_i.word;
      Check:
      {import_o.key.low, import_o.depth, import_o.bound} <= {check.key, check.depth, check.bound};
      Verdict: {import_o.move, import_o.score} <= {verdict.move, verdict.score};
      default: ;
    endcase

    if (!rst_ni) state_q <= Header;
    else if (ready_o && valid_i) state_q <= state_e'(state_q + 1'b1);
    else if (wish_valid_o ? wish_ready_i : offering && (imported_i || waited_q == '1))
      state_q <= last_q ? Header : Key;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(ImportHolds, imported_i, offering)
`endif

endmodule
