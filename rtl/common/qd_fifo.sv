// A packet FIFO of 2**AddressBits words in memory, and one more in the output register. The reader
// sees words only once they are committed, so the writer can discard a packet that turns out bad.
module qd_fifo #(
    parameter int Width = 32,
    parameter int AddressBits = 4
) (
    input logic clk_i,
    input logic rst_ni,

    // commit_i includes this clock's word. discard_i drops all uncommitted words, and has priority.
    input  logic             valid_i,
    output logic             ready_o,
    input  logic [Width-1:0] data_i,
    input  logic             commit_i,
    input  logic             discard_i,

    // A word appears two clocks after its commit.
    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);

  // The extra bit tells full from empty.
  typedef logic [AddressBits:0] pointer_t;

  pointer_t write_q, committed_q, read_q, written;
  logic write, read;

  assign ready_o = write_q != {~read_q[AddressBits], read_q[AddressBits-1:0]};
  assign write = valid_i && ready_o;
  assign written = write ? write_q + 1'b1 : write_q;
  assign read = read_q != committed_q && (!valid_o || ready_i);

  qd_ram #(
      .Width(Width),
      .AddressBits(AddressBits)
  ) u_words (
      .clk_i,
      .write_i(write),
      .write_address_i(write_q[AddressBits-1:0]),
      .write_data_i(data_i),
      .read_i(read),
      .read_address_i(read_q[AddressBits-1:0]),
      .read_data_o(data_o)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      write_q <= '0;
      committed_q <= '0;
      read_q <= '0;
      valid_o <= 1'b0;
    end else begin
      write_q <= discard_i ? committed_q : written;
      if (commit_i && !discard_i) committed_q <= written;
      if (read) read_q <= read_q + 1'b1;
      valid_o <= read || (valid_o && !ready_i);
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()

  pointer_t used, visible;
  assign used = write_q - read_q;
  assign visible = committed_q - read_q;

  `QD_ASSERT(NoOverflow, used <= pointer_t'(2 ** AddressBits))
  `QD_ASSERT(CommitBetweenPointers, visible <= used)
  `QD_ASSERT_STREAM(OutputHeld, valid_o, ready_i, data_o)
`endif

endmodule
