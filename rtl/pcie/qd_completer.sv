// Builds the completion descriptors for one non-posted request: its data in 128-byte blocks, or one
// error completion.
module qd_completer
  import qd_tlp_pkg::*;
(
    input logic        clk_i,
    input logic        rst_ni,
    input logic [15:0] id_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  tlp_request_t request_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic         done_o,

    output tlp_descriptor_t descriptor_o,
    input  logic            sent_i
);

  typedef enum logic [2:0] {
    Successful  = 3'b000,
    Unsupported = 3'b001,
    Aborted     = 3'b100
  } status_e;

  // How many bytes lie below the first that is enabled.
  function automatic logic [1:0] skipped(logic [3:0] bytes);
    return bytes[0] || bytes == '0 ? 0 : bytes[1] ? 1 : bytes[2] ? 2 : 3;
  endfunction

  logic [10:0] length, answered_q, left;
  logic [3:0] first_bytes;
  logic [3:1] last_bytes;
  logic [1:0] below, above;
  logic [11:0] byte_count;
  logic reads;
  bar_address_t address;
  status_e status;
  payload_t words;
  tlp_head_t head;

  assign length = {request_i.head.length == 0, request_i.head.length};
  assign left = length - answered_q;
  assign address = request_i.address + bar_address_t'(answered_q);
  assign reads = !request_i.head.has_data && request_i.head.kind inside {Memory, LockedRead};

  // A zero-length read has a byte count of one.
  assign first_bytes = request_i.origin.first_bytes;
  assign last_bytes = length == 1 ? first_bytes[3:1] : request_i.origin.last_bytes[3:1];
  assign below = answered_q == 0 ? skipped(first_bytes) : 0;
  assign above = last_bytes[3] ? 0 : last_bytes[2] ? 1 : last_bytes[1] ? 2 : 3;
  assign byte_count = reads ? {left[9:0], 2'b00} - 12'(below) - 12'(above) : 4;

  always_comb begin
    if (request_i.head.kind != Memory || !request_i.in_bar) status = Unsupported;
    else if (11'(request_i.address[9:0]) + length > 1024) status = Aborted;  // it crosses 4 KiB
    else status = Successful;

    words = left_in_block(address[BlockBits-1:0]);
    if (left < 11'(words)) words = payload_t'(left);
    if (status != Successful) words = '0;

    head = '{
        has_data: status == Successful,
        kind: request_i.head.kind == LockedRead ? LockedCompletion : Completion,
        traffic_class: request_i.head.traffic_class,
        attributes: request_i.head.attributes,
        length: 10'(words),
        default: '0
    };
    descriptor_o = '{header: '0, source: address, words: words};
    descriptor_o.header[0] = head;
    descriptor_o.header[1] = {id_i, status, 1'b0, byte_count};
    descriptor_o.header[2] = {
      request_i.origin.requester, request_i.origin.tag, reads ? {1'b0, address[4:0], below} : 8'b0
    };
  end

  assign done_o = sent_i && (status != Successful || left == 11'(words));

  always_ff @(posedge clk_i) begin
    if (sent_i) answered_q <= answered_q + 11'(words);
    if (done_o || !rst_ni) answered_q <= '0;
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(StaysInBlock, sent_i, 7'(address[BlockBits-1:0]) + 7'(words) <= 7'(2 ** BlockBits))
`ifndef FORMAL
  `QD_ASSERT_IF(StaysInRequest, sent_i, answered_q < length)
`endif
`endif

endmodule
