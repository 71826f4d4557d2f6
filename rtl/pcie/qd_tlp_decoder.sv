// Decodes TLPs into BAR0 writes and non-posted requests. Messages and completions are ignored.
module qd_tlp_decoder
  import qd_wire_pkg::*;
  import qd_tlp_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  word_t word_i,
    input  logic  last_i,
    input  logic  poisoned_i,
    input  logic  in_bar_i,

    // Each for one clock. Only a whole word is written.
    output logic         write_o,
    output logic         dropped_o,  // a word that is poisoned, or has only some of its bytes
    output bar_address_t address_o,
    output word_t        word_o,

    // It holds until it is taken, and nothing overtakes it.
    output logic         request_valid_o,
    input  logic         request_ready_i,
    output tlp_request_t request_o
);

  typedef enum logic [2:0] {
    Head,
    Origin,
    HighAddress,
    LowAddress,
    Payload,
    Rest
  } state_e;

  state_e state_q;
  /* verilator lint_off UNUSEDSIGNAL */
  tlp_head_t head;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [9:0] left_q;
  logic [3:0] bytes;
  logic poisoned_q, transfers, writes, is_message, needs_completion;

  assign head = request_o.head;
  assign ready_o = !request_valid_o;
  assign transfers = valid_i && ready_o;
  assign writes = head.kind == Memory && head.has_data;
  assign is_message = head.kind[4:3] == 2'b10;
  assign needs_completion = !head.prefix && !writes && !is_message &&
      head.kind != Completion && head.kind != LockedCompletion;
  assign bytes = left_q == head.length ? request_o.origin.first_bytes :
      left_q == 1 ? request_o.origin.last_bytes : '1;

  always_ff @(posedge clk_i) begin
    {write_o, dropped_o} <= '0;
    address_o <= request_o.address;
    word_o <= swap_bytes(word_i);
    if (request_ready_i) request_valid_o <= 1'b0;

    if (transfers) begin
      unique case (state_q)
        Head: begin
          {request_o.head, request_o.in_bar, poisoned_q} <= {word_i, in_bar_i, poisoned_i};
          state_q <= Origin;
        end
        Origin: begin
          request_o.origin <= word_i;
          state_q <= head.long_address ? HighAddress : LowAddress;
        end
        HighAddress: state_q <= LowAddress;
        LowAddress: begin
          request_o.address <= word_i[2+:$bits(bar_address_t)];
          left_q <= head.length;
          state_q <= writes && !head.prefix && request_o.in_bar ? Payload : Rest;
        end
        Payload: begin
          if (bytes == '1 && !poisoned_q && !head.poisoned) write_o <= 1'b1;
          else dropped_o <= bytes != '0;
          request_o.address <= request_o.address + 1'b1;
          left_q <= left_q - 1'b1;
          if (left_q == 1) state_q <= Rest;
        end
        default: ;
      endcase
      if (last_i) begin
        request_valid_o <= needs_completion && state_q >= LowAddress;
        state_q <= Head;
      end
    end

    if (!rst_ni) begin
      state_q <= Head;
      {write_o, dropped_o, request_valid_o} <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT(StateLegal, state_q <= Rest)
  `QD_ASSERT(WrittenOrDropped, !(write_o && dropped_o))
  `QD_ASSERT_IF(RequestBlocksNextTlp, request_valid_o, state_q == Head)
  `QD_ASSERT_STREAM(RequestHeld, request_valid_o, request_ready_i, request_o)
`endif

endmodule
