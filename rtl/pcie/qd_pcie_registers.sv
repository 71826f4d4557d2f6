// BAR0's registers. No read changes anything, and a place with no register reads 0.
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

    input logic   write_i,
    input place_t write_place_i,
    input word_t  write_word_i,

    // The word comes a clock later.
    input  place_t read_place_i,
    output word_t  read_word_o,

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

  always_ff @(posedge clk_i) begin
    core_runs_q <= {core_runs_q[0], core_runs_i};
    run_o <= wants_run_q && (run_o || !core_runs_q[1]);

    if (write_i && write_place_i == place_of(ControlRegister)) begin
      wants_run_q <= (write_word_i & RunFlag) != 0;
      if (!wants_run_q || (write_word_i & RunFlag) == 0) wants_ring_q <= (write_word_i & RingFlag) != 0;
    end
    if (write_i && write_place_i == place_of(ConsumedRegister)) begin
      consumed_o <= count_t'(write_word_i);
    end
    // The ring cannot change under a running card.
    if (write_i && !wants_run_q) begin
      unique case (write_place_i)
        place_of(RingLowRegister): ring_address_o[31:0] <= write_word_i;
        place_of(RingHighRegister): ring_address_o[63:32] <= write_word_i;
        place_of(RingBitsRegister): ring_bits_q <= write_word_i;
        default: ;
      endcase
    end
    if (!live_o) consumed_o <= '0;
    if (!rst_ni) {run_o, wants_run_q, wants_ring_q, ring_address_o, ring_bits_q} <= '0;

    unique case (read_place_i)
      place_of(MagicRegister): read_word_o <= Magic;
      place_of(VersionRegister): read_word_o <= Version;
      place_of(BuildRegister): read_word_o <= BuildId;
      place_of(StatusRegister): begin
        read_word_o <= flag(live_o, RunFlag) | flag(ring_on_o, RingFlag) |
            flag(bus_master_i, MasterFlag) | flag(lost_i, LostFlag);
      end
      place_of(CreditRegister): read_word_o <= word_t'(credit_i);
      place_of(RepliedRegister): read_word_o <= word_t'(replied_i);
      place_of(CopiedRegister): read_word_o <= word_t'(copied_i);
      place_of(ControlRegister): begin
        read_word_o <= flag(wants_run_q, RunFlag) | flag(wants_ring_q, RingFlag);
      end
      place_of(ConsumedRegister): read_word_o <= word_t'(consumed_o);
      place_of(RingLowRegister): read_word_o <= ring_address_o[31:0];
      place_of(RingHighRegister): read_word_o <= ring_address_o[63:32];
      place_of(RingBitsRegister): read_word_o <= ring_bits_q;
      default: read_word_o <= '0;
    endcase
  end

endmodule
