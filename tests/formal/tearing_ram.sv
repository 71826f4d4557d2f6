// Stands in for qd_ram. A read that meets a write takes each bit from the old word or the new.
module qd_ram #(
    parameter int Width = 32,
    parameter int AddressBits = 9,
    parameter int Words = 2 ** AddressBits
) (
    input  logic                   clk_i,
    input  logic                   write_i,
    input  logic [AddressBits-1:0] write_address_i,
    input  logic [      Width-1:0] write_data_i,
    input  logic                   read_i,
    input  logic [AddressBits-1:0] read_address_i,
    output logic [      Width-1:0] read_data_o
);

  logic [Words-1:0][Width-1:0] words;
  wire [Width-1:0] undriven;
  logic [Width-1:0] torn;

  assign torn = write_i && write_address_i == read_address_i ? undriven : '0;

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= write_data_i;
    if (read_i) read_data_o <= (words[read_address_i] & ~torn) | (write_data_i & torn);
  end

endmodule
