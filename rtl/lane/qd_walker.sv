// The decide stage: takes a pass's result, and says what its context does next.
module qd_walker
  import qd_wire_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
(
    input logic     clk_i,
    input context_t context_i,
    input turn_t    turn_i,
    input orders_t  orders_i,
    input logic     aborted_i,
    input report_t  report_i,
    input count_t   count_i,

    output turn_t    turn_o,
    output store_t   store_o,
    output logic     finished_o,
    output outcome_t outcome_o
);

  typedef struct packed {
    logic [63:0] leaves;
    count_t skip;
    length_t length;
    logic in_check;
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

  choice_t choice;
  move_word_t move_word;
  logic horizon;  // the new position's moves are leaves
  count_t leaves;
  status_t status;

  assign choice = report_i.choice;
  assign horizon = turn_i.ply + ply_t'(2) == orders_i.depth;
  assign move_word = '{
          move: choice.move,
          capture: choice.capture,
          en_passant: choice.en_passant,
          castle: choice.castle,
          direct_check: report_i.checks.direct,
          discovered_check: report_i.checks.discovered,
          double_check: report_i.checks.twice,
          default: '0
      };

  always_comb begin
    next = progress;
    leaves = '0;
    turn_o = turn_i;
    store_o = '{valid: 1'b0, index: progress.length[$bits(store_o.index)-1:0], word: move_word};
    finished_o = 1'b0;
    status = StatusOk;

    unique case (turn_i.phase)
      Survey: begin
        next.skip = orders_i.skip;
        turn_o.phase = Enter;
        if (report_i.checks.in_check) begin
          finished_o = 1'b1;
          status = StatusBadPosition;
        end
      end
      Enter: begin
        next.in_check = report_i.checks.in_check && !orders_i.perft;
        turn_o.phase  = Walk;
        if (orders_i.perft && orders_i.depth < 2) begin
          leaves = orders_i.depth == 0 ? 1 : count_i;
          turn_o.phase = StoreLow;
        end
      end
      Walk: begin
        turn_o.fresh = 1'b0;
        if (!orders_i.perft) begin
          if (choice.moved && progress.skip != 0) next.skip = progress.skip - 1'b1;
          store_o.valid = choice.moved && progress.skip == 0;
          finished_o = !choice.more || (store_o.valid && progress.length + 1'b1 == orders_i.count);
        end else if (choice.moved && !horizon) begin
          turn_o.ply   = turn_i.ply + 1'b1;
          turn_o.fresh = 1'b1;
        end else begin
          if (choice.moved) leaves = count_i;
          if (!choice.more && turn_i.ply == 0) turn_o.phase = StoreLow;
          else if (!choice.more) turn_o.ply = turn_i.ply - 1'b1;
        end
      end
      StoreLow: begin
        store_o.valid = 1'b1;
        store_o.word  = progress.leaves[31:0];
        turn_o.phase  = StoreHigh;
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
    if (turn_i.phase == Survey) {next.leaves, next.length, next.in_check} = '0;

    if (aborted_i && turn_i.phase != Idle) begin
      finished_o = 1'b1;
      status = StatusAborted;
    end
    if (finished_o) turn_o.phase = Idle;
  end

  assign outcome_o = '{
          owner: context_i,
          tag: orders_i.tag,
          perft: orders_i.perft,
          status: status,
          in_check: status == StatusOk && next.in_check,
          length: status == StatusOk ? next.length : '0
      };

endmodule
