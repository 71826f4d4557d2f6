// The transposition table in block RAM, which a lane's contexts share. Every pass probes three
// ways, each by an index of its own, and may write one. An isolated job has its context's sixteenth
// of each way to itself. The model's is sim/lane/table.hpp.
module qd_table
  import qd_wire_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
#(
    parameter int DeepBits = 13  // of a deep way's index. The recent way has one fewer
) (
    input logic clk_i,
    input logic rst_ni,

    input pass_t passes_i[Stages],
    input key_t key_i,  // the threats stage
    input entry_t fetched_i,  // the summary stage: the SDRAM's last answer to this context
    input closing_t closing_i,

    output found_t found_o,  // the admit stage
    output way_e   way_o,    // the enter stage: for the child's entry

    // An entry from the host goes with a pass that needs neither port, and holds until imported_o.
    input logic import_valid_i,
    input record_t import_i,
    output logic import_offered_o,  // to the pass that is in the operand stage
    output logic [AtDecide:AtPrune] imports_o,
    output logic imported_o,

    // The store stage.
    output entry_t  entry_o,
    output logic    shares_o,  // a shared job has stored record_o
    output record_t record_o
);

  localparam int Ways = 3;
  localparam int SliceBits = $bits(context_t);

  // Only a key's high word crosses the link with its check, so each index comes from that. An
  // index's top bits are its slice.
  typedef logic [DeepBits-1:0] index_t;

  function automatic index_t index_of(word_t high, int way, logic isolated, context_t slice);
    word_t turned;
    turned = 32'(({high, high} << (13 * way)) >> 32);
    return isolated ? {slice, turned[31-:DeepBits-SliceBits]} : turned[31-:DeepBits];
  endfunction

  // ---- Threats: whose key is looked up ----

  pass_t pass;
  logic [Contexts-1:0] reserved_q;
  logic [AtClose:AtReach] imports_q;
  logic may_store, needs_port, imports, isolated_q;
  logic [CheckBits-1:0] check_at_reach, check_at_legal, check;
  index_t [Ways-1:0] indexes_q;

  assign pass = passes_i[AtThreats];
  assign may_store = !pass.job.proves && pass.node.goal.depth != 0 &&
      pass.thread.job_task inside {TaskPick, TaskReceive, TaskAwait};
  assign needs_port = may_store || pass.work.moves || pass.work.first_half || pass.work.sweeps ||
      pass.thread.job_task == TaskPrepare;
  assign imports = pass.work.import_offered && !needs_port && imports_q == '0;
  assign import_offered_o = import_valid_i && imports_q == '0;
  assign {imported_o, imports_o} = {imports_q[AtClose], imports_q[AtDecide:AtPrune]};

  always_ff @(posedge clk_i) begin
    for (int w = 0; w < Ways; w++) begin
      indexes_q[w] <= imports ? index_of(import_i.key.high, w, 1'b0, '0) :
          index_of(key_i.high, w, pass.job.isolated, pass.index);
    end
    isolated_q <= pass.job.isolated && !imports;
    check_at_reach <= imports ? import_i.key.low[CheckBits-1:0] : key_i.low[CheckBits-1:0];
    {check_at_legal, check} <= {check_at_reach, check_at_legal};

    imports_q <= {imports_q[AtClose-1:AtReach], imports};
    if (pass.thread.job_task == TaskPrepare) reserved_q[pass.index] <= pass.job.isolated;
    if (pass.thread.job_task == TaskEnd) reserved_q[pass.index] <= 1'b0;
    if (!rst_ni) {imports_q, reserved_q} <= '0;
  end

  // ---- Reach and legal: the ways ----

  entry_t [Ways-1:0] entries_q;
  logic [Ways-1:0] barred_at_legal, barred_q, writes_q;
  index_t [Ways-1:0] written_q;

  for (genvar w = 0; w < Ways; w++) begin : g_way
    localparam int Bits = w == int'(Recent) ? DeepBits - 1 : DeepBits;
    entry_t entry;

    qd_forwarding_ram #(
        .Width($bits(entry_t)),
        .AddressBits(Bits)
    ) u_entries (
        .clk_i,
        .write_i(writes_q[w]),
        .write_address_i(written_q[w][DeepBits-1-:Bits]),
        .write_data_i(entry_o),
        .read_address_i(indexes_q[w][DeepBits-1-:Bits]),
        .read_data_o(entry)
    );

    always_ff @(posedge clk_i) begin
      barred_at_legal[w] <= !isolated_q && reserved_q[indexes_q[w][DeepBits-1-:SliceBits]];
      barred_q[w] <= barred_at_legal[w];
      entries_q[w] <= barred_at_legal[w] ? '0 : entry;
    end
  end

  // ---- Summary: compare the checks ----

  logic [Ways-1:0] matching;
  logic [1:0] holds, holds_q, barred_at_admit;
  depth_t [1:0] ranks_q;
  entry_t deep;
  logic age;
  logic [9:0] nodes;
  logic [3:0] luck, luck_q;

  assign age = passes_i[AtSummary].work.odd_age &&
      (imports_q[AtSummary] || !passes_i[AtSummary].job.isolated);
  assign nodes = passes_i[AtSummary].thread.nodes[9:0] + 10'(!passes_i[AtSummary].thread.repeats);

  always_comb begin
    for (int w = 0; w < Ways; w++) matching[w] = entries_q[w].check == check;
    for (int w = 0; w < 2; w++) begin
      holds[w] = matching[w] && (entries_q[w].bound != BoundNone || entries_q[w].move != '0);
    end
    deep = holds[0] ? entries_q[0] : matching[1] ? entries_q[1] : '0;
    if (passes_i[AtSummary].thread.fetched && fetched_i.check == check &&
        fetched_i.depth > deep.depth) begin
      deep = fetched_i;
    end
    // Each further ply of luck is half as likely.
    luck = 9;
    for (int b = 8; b >= 0; b--) if (nodes[b]) luck = 4'(b);
  end

  always_ff @(posedge clk_i) begin
    found_o <= {deep, matching[Recent] ? entries_q[Recent] : entry_t'('0)};
    {holds_q, barred_at_admit} <= {holds, barred_q[1:0]};
    for (int w = 0; w < 2; w++) ranks_q[w] <= entries_q[w].age == age ? entries_q[w].depth : '0;
    luck_q <= imports_q[AtSummary] ? '0 : luck;
  end

  // ---- Admit: a store has no port to read by, so the probe chooses its way ----

  depth_t depth;
  logic way;
  logic [5:0] reach;
  way_e import_way_q;

  assign depth = imports_q[AtAdmit] ? import_i.depth : passes_i[AtAdmit].work.goal.depth;
  assign way = holds_q != '0 ? !holds_q[0] :
      {barred_at_admit[1], ranks_q[1]} < {barred_at_admit[0], ranks_q[0]};
  assign reach = 6'(depth) + (holds_q != '0 ? '0 : 6'(luck_q));

  always_ff @(posedge clk_i) begin
    way_o <=
        barred_at_admit[way] || reach < 6'(ranks_q[way]) ? Recent : way ? SecondDeep : FirstDeep;
    if (imports_q[AtEnter]) import_way_q <= way_o;
  end

  // ---- Close: the entry ----

  context_t closer_q;
  logic closer_isolated_q, closer_age_q, sweeps_q, isolated;
  logic [DeepBits-SliceBits-1:0] swept_q;
  record_t record;
  record_t narrow;

  always_ff @(posedge clk_i) begin
    closer_q <= passes_i[AtOperand].index;
    closer_isolated_q <= passes_i[AtOperand].job.isolated;
    closer_age_q <= passes_i[AtOperand].work.odd_age;
    swept_q <= $bits(swept_q)'(passes_i[AtOperand].thread.count);
    sweeps_q <= passes_i[AtOperand].work.sweeps || passes_i[AtOperand].work.clears_slice;
  end

  assign isolated = closer_isolated_q && !imported_o;
  assign record = imported_o ? import_i : closing_i.record;
  assign narrow = clipped(record, MostEntryScore);

  always_ff @(posedge clk_i) begin
    for (int w = 0; w < Ways; w++) begin
      index_t index;
      index = index_of(record.key.high, w, isolated, closer_q);
      written_q[w] <= sweeps_q ? {closer_q, swept_q} : index;
      writes_q[w] <= sweeps_q || ((isolated || !reserved_q[index[DeepBits-1-:SliceBits]]) &&
          (imported_o ? int'(import_way_q) == w : closing_i.stores && int'(closing_i.way) == w));
    end
    entry_o <= sweeps_q ? '0 : '{
        check: record.key.low[CheckBits-1:0],
        move: 12'(record.move),
        score: 12'(narrow.score),
        depth: narrow.bound == BoundNone ? '0 : record.depth,
        bound: narrow.bound,
        age: closer_age_q && !isolated
    };
    // No entry holds a mate, so no collision can give a false one.
    record_o <= clipped(closing_i.record, Certain);
    shares_o <= closing_i.stores && !closer_isolated_q;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(OneWriter, $onehot0({imported_o, closing_i.stores, sweeps_q}))
`endif

endmodule
