// The table's second level, in SDRAM. Every access takes a fixed time and is served in order, so a
// pass knows at once whether there is room for it, and when its answer will come. After a reset
// every slot is emptied, and until then nothing is admitted. The model's is sim/lane/sdram.hpp.
module qd_sdram_table
  import qd_lane_pkg::context_t;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
#(
    parameter int SlotBits = 22
) (
    input logic clk_i,
    input logic rst_ni,
    input logic forgets_i, // a sweep would take too long, so this makes every entry stale

    // The prune stage.
    input depth_t read_depth_i,
    input depth_t write_depth_i,

    // The decide stage. A pass reads or writes, never both.
    input  logic           reads_i,
    input  logic           writes_i,
    input  context_t       reader_i,
    input  key_t           read_key_i,
    input  key_t           write_key_i,
    output logic           read_admitted_o,
    output logic     [3:0] passes_o,         // for which the reader must then wait

    input entry_t entry_i,  // the store stage

    // The summary stage.
    input  context_t context_i,
    output entry_t   fetched_o,

    output sdram_pins_t        sdram_o,
    input  logic        [15:0] sdram_i
);

  localparam int QueuedAccesses = 16;
  localparam int SweepClocks = 10;  // for each slot, which leaves time to refresh
  localparam int SettlingSweeps = 4;

  // ---- The sweep, and the refreshes ----

  logic started, sweeps, refreshes, ready;
  logic [8:0] timer_q;
  logic [3:0] pace_q;
  logic [SlotBits:0] swept_q;

  assign sweeps = started && pace_q == 0 && !swept_q[SlotBits];
  assign ready = swept_q[SlotBits] && swept_q[$clog2(SettlingSweeps)];
  // A refresh goes before the next clock's access.
  assign refreshes = timer_q == 9'(RefreshInterval - 1) && started;

  always_ff @(posedge clk_i) begin
    timer_q <= timer_q == 9'(RefreshInterval - 1) ? '0 : timer_q + 1'b1;
    if (started) pace_q <= pace_q == 4'(SweepClocks - 1) ? '0 : pace_q + 1'b1;
    if (started && pace_q == 0 && !ready) swept_q <= swept_q + 1'b1;
    if (!rst_ni) {timer_q, pace_q, swept_q} <= '0;
  end

  // ---- Decide: the deeper a node is, the longer a wait it is worth ----

  typedef logic [6:0] backlog_t;  // clocks before an access asked for now would start

  function automatic backlog_t patience(depth_t depth);
    backlog_t clocks;
    clocks = backlog_t'((QueuedAccesses - 2) * ReadClocks);
    for (int accesses = 2; accesses < QueuedAccesses - 2; accesses += 2) begin
      if (depth == LeastSdramDepth + depth_t'(accesses / 2 - 1))
        clocks = backlog_t'(accesses * ReadClocks);
    end
    return clocks;
  endfunction

  // The next pass's answers are found for each thing that this one may do.
  typedef struct packed {
    backlog_t backlog;
    logic     may_read;
    logic     may_write;
  } room_t;

  function automatic room_t room_after(backlog_t backlog);
    return
    '{
        backlog: backlog,
        may_read: ready && read_depth_i >= LeastSdramDepth && backlog <= patience(read_depth_i),
        may_write: ready && write_depth_i >= LeastSdramDepth && backlog <= patience(write_depth_i)
    }
    ;
  endfunction

  room_t room_q, after_read, after_write, after_nothing;
  backlog_t refreshing;
  logic writes, reads, refresh_due_q;

  assign refreshing = refreshes ? backlog_t'(RefreshClocks) : '0;
  assign after_read = room_after(room_q.backlog + (refreshing + backlog_t'(ReadClocks - 1)));
  assign after_write = room_after(room_q.backlog + (refreshing + backlog_t'(WriteClocks - 1)));
  assign after_nothing = room_after(room_q.backlog + refreshing - backlog_t'(room_q.backlog != 0));

  assign read_admitted_o = room_q.may_read;
  assign reads = reads_i && room_q.may_read;
  assign writes = sweeps || (writes_i && room_q.may_write);
  assign passes_o = 4'((8'(room_q.backlog) + 8'd15) >> 4);

  typedef struct packed {
    logic                refreshes;  // first
    logic                reads;
    logic                writes;
    logic                empties;
    context_t            reader;
    logic [SlotBits-1:0] slot;
  } access_t;

  access_t asked_q, head;
  logic [$clog2(QueuedAccesses):0] in_q, out_q;
  logic [1:0][$clog2(QueuedAccesses)-1:0] storing_q, writing_q;
  logic [1:0] stores_q;
  logic pushes, takes;
  entry_t entry;

  assign pushes = asked_q.refreshes || asked_q.reads || asked_q.writes;

  always_ff @(posedge clk_i) begin
    room_q <= reads ? after_read : writes ? after_write : after_nothing;
    refresh_due_q <= refreshes;
    asked_q <= '{
        refreshes: refresh_due_q,
        reads: reads,
        writes: writes,
        empties: !ready,
        reader: reader_i,
        slot:
        !
        ready
        ?
        swept_q[SlotBits-1:0]
        :
        reads
        ?
        read_key_i.high[31-:SlotBits]
        :
        write_key_i.high[31-:SlotBits]
    };
    if (pushes) in_q <= in_q + 1'b1;
    if (takes) out_q <= out_q + 1'b1;
    // An entry is known two clocks after its slot.
    stores_q <= {stores_q[0], asked_q.writes};
    storing_q <= {storing_q[0], in_q[$clog2(QueuedAccesses)-1:0]};
    writing_q <= {writing_q[0], out_q[$clog2(QueuedAccesses)-1:0]};
    if (!rst_ni) begin
      {room_q, refresh_due_q, in_q, out_q} <= '0;
      {asked_q.refreshes, asked_q.reads, asked_q.writes} <= '0;
    end
  end

  qd_lut_ram #(
      .Width($bits(access_t)),
      .AddressBits($clog2(QueuedAccesses))
  ) u_accesses (
      .clk_i,
      .write_i(pushes),
      .write_address_i(in_q[$clog2(QueuedAccesses)-1:0]),
      .write_data_i(asked_q),
      .read_address_i(out_q[$clog2(QueuedAccesses)-1:0]),
      .read_data_o(head)
  );

  qd_lut_ram #(
      .Width($bits(entry_t)),
      .AddressBits($clog2(QueuedAccesses))
  ) u_entries (
      .clk_i,
      .write_i(stores_q[1]),
      .write_address_i(storing_q[1]),
      .write_data_i(entry_i),
      .read_address_i(writing_q[1]),
      .read_data_o(entry)
  );

  // ---- A slot is its epoch, and then its entry ----

  logic [15:0] epoch_q;
  logic [3:0][15:0] slot;
  logic waits, idle, idle_q, refreshed_q, arrived;
  logic [1:0] empties_q;
  context_t reader_q, arriving_q;

  assign waits = in_q != out_q;
  assign takes = waits && idle && (!head.refreshes || refreshed_q || !(head.reads || head.writes));

  always_ff @(posedge clk_i) begin
    if (forgets_i) epoch_q <= epoch_q + 1'b1;
    if (waits && idle) refreshed_q <= !takes;
    empties_q <= {empties_q[0], head.empties};
    if (takes) reader_q <= head.reader;
    // The next access may start two clocks before this one's last word has come.
    idle_q <= idle;
    if (idle && !idle_q) arriving_q <= reader_q;
    if (!rst_ni) {epoch_q, refreshed_q} <= '0;
  end

  qd_sdram_controller u_controller (
      .clk_i,
      .rst_ni,
      .started_o(started),
      .idle_o(idle),
      .refresh_i(waits && head.refreshes && !refreshed_q),
      .read_i(takes && head.reads),
      .write_i(takes && head.writes),
      .burst_i(22'(head.slot)),
      .words_i(empties_q[1] ? '0 : {48'(entry), epoch_q}),
      .arrived_o(arrived),
      .words_o(slot),
      .sdram_o,
      .sdram_i
  );

  qd_lut_ram #(
      .Width($bits(entry_t)),
      .AddressBits($bits(context_t))
  ) u_fetched (
      .clk_i,
      .write_i(arrived),
      .write_address_i(arriving_q),
      .write_data_i(slot[0] == epoch_q ? entry_t'(slot[3:1]) : '0),
      .read_address_i(context_i),
      .read_data_o(fetched_o)
  );

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  logic [$clog2(QueuedAccesses):0] queued;
  assign queued = in_q - out_q;
  `QD_ASSERT(QueueHasRoom, int'(queued) <= QueuedAccesses)
  `QD_ASSERT(ReadsOrWrites, !(reads && writes))
`endif

endmodule
