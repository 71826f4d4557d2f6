// Each job's state machine, in the decide stage: takes a pass's result, and picks the context's
// next phase and ply. It runs generate and perft jobs.
module qd_job_fsm
  import qd_wire_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
#(
    parameter bit BulkCounter = 1
) (
    input logic        clk_i,
    input logic        rst_ni,        // only for assertions
    input context_t    context_i,
    input slot_t       slot_i,
    input job_config_t job_config_i,
    input logic        aborted_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input report_t     report_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input count_t      count_i,

    output slot_t    slot_o,
    output store_t   store_o,
    output logic     finished_o,
    output outcome_t outcome_o
);

  typedef struct packed {
    logic [63:0] leaves;
    count_t      skip;
    length_t     length;
    logic        in_check;
  } progress_t;

  progress_t progress, next;

  qd_ram #(
      .Width($bits(progress_t)),
      .AddressBits($bits(context_t))
  ) u_progress (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(context_i),
      .write_data_i(next),
      .read_i(1'b1),
      .read_address_i(context_i + 1'b1),
      .read_data_o(progress)
  );

  localparam ply_t CountedPlies = BulkCounter ? 2 : 1;

  choice_t choice;
  move_word_t move_word;
  logic perft;
  logic horizon;  // perft counts the new position, and does not descend into it
  count_t counted, leaves;
  status_t status;

  assign choice = report_i.choice;
  assign perft = job_config_i.opcode == OpcodePerft;
  assign horizon = slot_i.ply + CountedPlies == job_config_i.depth;
  assign counted = BulkCounter ? count_i : 1;
  assign move_word = '{
          move: choice.move,
          capture: choice.capture,
          en_passant: choice.en_passant,
          castle: choice.castle,
          direct_check: report_i.checks.direct,
          discovered_check: report_i.checks.discovered,
          double_check: report_i.checks.double_check,
          default: '0
      };

  always_comb begin
    next = progress;
    leaves = '0;
    slot_o = slot_i;
    store_o = '{valid: 1'b0, index: progress.length[$bits(store_o.index)-1:0], word: move_word};
    finished_o = 1'b0;
    status = StatusOk;

    unique case (slot_i.phase)
      ScanEnemy: begin
        next.skip = job_config_i.skip;
        slot_o.phase = ScanRoot;
        if (report_i.checks.in_check) status = StatusBadPosition;
        finished_o = status != StatusOk;
      end
      ScanRoot: begin
        next.in_check = report_i.checks.in_check && job_config_i.opcode == OpcodeGenerate;
        slot_o.phase = MakeMove;
        if (perft && job_config_i.depth < CountedPlies) begin
          leaves = job_config_i.depth == 0 ? 1 : counted;
          slot_o.phase = StoreLow;
        end
      end
      MakeMove: begin
        slot_o.new_node = 1'b0;
        if (!perft) begin
          if (choice.moved && progress.skip != 0) next.skip = progress.skip - 1'b1;
          store_o.valid = choice.moved && progress.skip == 0;
          finished_o = !choice.more ||
              (store_o.valid && progress.length + 1'b1 == job_config_i.count);
        end else if (choice.moved && !horizon) begin
          slot_o.ply = slot_i.ply + 1'b1;
          slot_o.new_node = 1'b1;
        end else begin
          if (choice.moved) leaves = counted;
          if (!choice.more && slot_i.ply == 0) slot_o.phase = StoreLow;
          else if (!choice.more) slot_o.ply = slot_i.ply - 1'b1;
        end
      end
      StoreLow: begin
        store_o.valid = 1'b1;
        store_o.word = progress.leaves[31:0];
        slot_o.phase = StoreHigh;
      end
      StoreHigh: begin
        store_o.valid = 1'b1;
        store_o.word = progress.leaves[63:32];
        finished_o = 1'b1;
      end
      default: ;
    endcase

    next.leaves = progress.leaves + 64'(leaves);
    if (store_o.valid) next.length = progress.length + 1'b1;
    if (slot_i.phase == ScanEnemy) {next.leaves, next.length, next.in_check} = '0;

    if (aborted_i && slot_i.phase != Idle) begin
      finished_o = 1'b1;
      status = StatusAborted;
    end
    if (finished_o) slot_o.phase = Idle;
  end

  assign outcome_o = '{
          owner: context_i,
          tag: job_config_i.tag,
          opcode: job_config_i.opcode,
          status: status,
          in_check: status == StatusOk && next.in_check,
          length: status == StatusOk ? next.length : '0
      };

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(PhaseLegal, slot_i.phase <= StoreHigh)
  `QD_ASSERT_IF(NoStackOverflow, slot_i.phase == MakeMove, slot_i.ply != '1)
  `QD_ASSERT_IF(NoReplyOverflow, store_o.valid, progress.length < length_t'(MaxReplyMoves))
`endif

endmodule
