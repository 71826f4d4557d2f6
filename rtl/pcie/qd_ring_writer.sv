// The DMA engine: builds descriptors for the writes that copy replies to the host's ring buffer.
// Each is followed by a write of the count, which PCIe's ordering rules keep behind it.
module qd_ring_writer
  import qd_pcie_pkg::*;
  import qd_tlp_pkg::*;
(
    input logic        clk_i,
    input logic        rst_ni,
    input logic [15:0] id_i,

    // The address is a multiple of twice the ring's size, so an offset needs no adder.
    input  logic   [63:0] address_i,
    input  count_t        size_i,
    input  count_t        replied_i,
    input  count_t        consumed_i,
    output count_t        copied_o,

    output logic            valid_o,
    output tlp_descriptor_t descriptor_o,
    input  logic            sent_i,
    input  payload_t        sent_words_i
);

  function automatic payload_t minimum(payload_t words, count_t limit);
    return limit < count_t'(words) ? payload_t'(limit) : words;
  endfunction

  logic owes_count_q, long_address;
  logic [31:0] low;
  count_t unread, room, offset;
  payload_t pending, words;
  tlp_head_t head;

  assign unread = copied_o - consumed_i;
  assign room = unread < size_i ? size_i - unread : '0;
  assign pending = minimum(left_in_block(copied_o[BlockBits-1:0]), replied_i - copied_o);
  assign words = owes_count_q ? 1 : minimum(pending, room);
  assign valid_o = words != 0;
  assign offset = owes_count_q ? size_i : copied_o & (size_i - 1'b1);
  assign low = address_i[31:0] | 32'({offset, 2'b00});
  assign long_address = address_i[63:32] != 0;

  always_comb begin
    head = '{
        has_data: 1,
        long_address: long_address,
        kind: Memory,
        length: 10'(words),
        default: '0
    };
    descriptor_o.header[0] = head;
    descriptor_o.header[1] = {id_i, 8'b0, words == 1 ? 4'h0 : 4'hf, 4'hf};
    descriptor_o.header[2] = long_address ? address_i[63:32] : low;
    descriptor_o.header[3] = low;
    descriptor_o.source = owes_count_q ? address_of(CopiedRegister) :
        address_of(ReplyWindow) | bar_address_t'(copied_o[BufferBits-1:0]);
    descriptor_o.words = words;
  end

  always_ff @(posedge clk_i) begin
    if (sent_i) owes_count_q <= !owes_count_q;
    if (sent_i && !owes_count_q) copied_o <= copied_o + count_t'(sent_words_i);
    if (!rst_ni) {owes_count_q, copied_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(CountIsOneWord, valid_o && owes_count_q, descriptor_o.words == 1)
`ifndef FORMAL
  `QD_ASSERT_IF(NoEmptyWrite, sent_i, sent_words_i != 0)
  `QD_ASSERT_IF(OnlyWholeReplies, sent_i && !owes_count_q,
                count_t'(sent_words_i) <= replied_i - copied_o)
`endif
`endif

endmodule
