// BAR0's registers. Reads have no side effects, and an unmapped address reads 0.
module qd_pcie_registers
  import qd_wire_pkg::*;
  import qd_pcie_pkg::*;
  import qd_tlp_pkg::*;
#(
    parameter int Board = 0,
    parameter logic [31:0] BuildId = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic         write_i,
    input bar_address_t write_address_i,
    input word_t        write_word_i,

    // Read latency: one clock.
    input  bar_address_t read_address_i,
    output word_t        read_word_o,

    input logic                  bus_master_i,
    input logic                  lost_i,
    input logic   [BufferBits:0] credit_i,
    input count_t                replied_i,
    input count_t                copied_i,

    // The core's reset. Once run_o has fallen, it waits for the core to stop before it rises.
    output logic run_o,
    input  logic core_runs_i,  // asynchronous
    output logic live_o,

    output logic          ring_on_o,
    output logic   [63:0] ring_address_o,
    output count_t        ring_size_o,
    output count_t        consumed_o
);

  localparam version_word_t Version = '{
      protocol: 16'(ProtocolVersion),
      board: 8'(Board),
      default: '0
  };

  logic wants_run_q, wants_ring_q, ring_fits;
  logic [1:0] core_runs_q;
  word_t ring_bits_q;

  assign live_o = run_o && core_runs_q[1];
  assign ring_size_o = count_t'(1) << ring_bits_q[4:0];
  assign ring_fits = ring_bits_q >= LeastRingBits && ring_bits_q <= MostRingBits &&
      (ring_address_o[CountBits+2:0] & ({ring_size_o, 3'b000} - 1'b1)) == 0;
  assign ring_on_o = live_o && wants_ring_q && ring_fits;

  function automatic word_t flag(logic set, int value);
    return set ? word_t'(value) : '0;
  endfunction

  word_t status, control;

  always_comb begin
    status = flag(live_o, RunFlag) | flag(ring_on_o, RingFlag);
    status |= flag(bus_master_i, MasterFlag) | flag(lost_i, LostFlag);
    control = flag(wants_run_q, RunFlag) | flag(wants_ring_q, RingFlag);
  end

  always_ff @(posedge clk_i) begin
    core_runs_q <= {core_runs_q[0], core_runs_i};
    run_o <= wants_run_q && (run_o || !core_runs_q[1]);

    if (write_i && write_address_i == address_of(ControlRegister)) begin
      wants_run_q <= (write_word_i & RunFlag) != 0;
      if (!wants_run_q || (write_word_i & RunFlag) == 0) begin
        wants_ring_q <= (write_word_i & RingFlag) != 0;
      end
    end
    if (write_i && write_address_i == address_of(ConsumedRegister)) begin
      consumed_o <= count_t'(write_word_i);
    end
    // The ring cannot change under a running card.
    if (write_i && !wants_run_q) begin
      unique case (write_address_i)
        address_of(RingLowRegister): ring_address_o[31:0] <= write_word_i;
        address_of(RingHighRegister): ring_address_o[63:32] <= write_word_i;
        address_of(RingBitsRegister): ring_bits_q <= write_word_i;
        default: ;
      endcase
    end
    if (!live_o) consumed_o <= '0;
    if (!rst_ni) {run_o, wants_run_q, wants_ring_q, ring_address_o, ring_bits_q} <= '0;

    unique case (read_address_i)
      address_of(MagicRegister): read_word_o <= Magic;
      address_of(VersionRegister): read_word_o <= Version;
      address_of(BuildRegister): read_word_o <= BuildId;
      address_of(StatusRegister): read_word_o <= status;
      address_of(CreditRegister): read_word_o <= word_t'(credit_i);
      address_of(RepliedRegister): read_word_o <= word_t'(replied_i);
      address_of(CopiedRegister): read_word_o <= word_t'(copied_i);
      address_of(ControlRegister): read_word_o <= control;
      address_of(ConsumedRegister): read_word_o <= word_t'(consumed_o);
      address_of(RingLowRegister): read_word_o <= ring_address_o[31:0];
      address_of(RingHighRegister): read_word_o <= ring_address_o[63:32];
      address_of(RingBitsRegister): read_word_o <= ring_bits_q;
      default: read_word_o <= '0;
    endcase
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_NEXT(RunWaitsForCoreToStop, !run_o && core_runs_q[1], !run_o)
  `QD_ASSERT_STABLE(RingFixedWhileRunning, wants_run_q, {ring_address_o, ring_bits_q})
`endif

endmodule
