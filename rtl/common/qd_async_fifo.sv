// An asynchronous FIFO with Gray-coded pointers, for crossing clock domains. The two resets must
// overlap, and each must last a clock of its own side.
module qd_async_fifo #(
    parameter int Width = 8,
    parameter int AddressBits = 4
) (
    input  logic             write_clk_i,
    input  logic             write_rst_ni,
    input  logic             valid_i,
    output logic             ready_o,
    input  logic [Width-1:0] data_i,

    input  logic             read_clk_i,
    input  logic             read_rst_ni,
    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);

  // The extra bit tells full from empty. A pointer crosses as a Gray code, straight from
  // flip-flops, so the far side sees its old value or its new one.
  typedef logic [AddressBits:0] pointer_t;

  function automatic pointer_t gray(pointer_t count);
    return count ^ (count >> 1);
  endfunction

  localparam pointer_t OneLap = gray(pointer_t'(2 ** AddressBits));

  logic [Width-1:0] words[2**AddressBits];
  pointer_t written_q, written_gray_q, read_q, read_gray_q;
  pointer_t [1:0] written_seen_q, read_seen_q;
  logic read;

  assign ready_o = (written_gray_q ^ read_seen_q[1]) != OneLap;

  always_ff @(posedge write_clk_i) begin
    read_seen_q <= {read_seen_q[0], read_gray_q};
    if (valid_i && ready_o) begin
      words[written_q[AddressBits-1:0]] <= data_i;
      written_q <= written_q + 1'b1;
      written_gray_q <= gray(written_q + 1'b1);
    end
    if (!write_rst_ni) {written_q, written_gray_q, read_seen_q} <= '0;
  end

  assign read = read_gray_q != written_seen_q[1] && (!valid_o || ready_i);

  always_ff @(posedge read_clk_i) begin
    written_seen_q <= {written_seen_q[0], written_gray_q};
    valid_o <= read || (valid_o && !ready_i);
    if (read) begin
      data_o <= words[read_q[AddressBits-1:0]];
      read_q <= read_q + 1'b1;
      read_gray_q <= gray(read_q + 1'b1);
    end
    if (!read_rst_ni) {read_q, read_gray_q, written_seen_q, valid_o} <= '0;
  end

`ifdef QD_ASSERTIONS
  if (1) begin : g_write_side
    `QD_ASSERTIONS_AFTER_RESET(write_clk_i, write_rst_ni)
    `QD_ASSERT(WritePointerIsGray, written_gray_q == gray(written_q), write_clk_i)
  end
  if (1) begin : g_read_side
    `QD_ASSERTIONS_AFTER_RESET(read_clk_i, read_rst_ni)
    `QD_ASSERT(ReadPointerIsGray, read_gray_q == gray(read_q), read_clk_i)
  end
`endif

endmodule
