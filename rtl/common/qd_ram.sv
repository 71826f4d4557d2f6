// A memory with one write port and one registered read port, in the form that maps to block RAM.
// Reading an address in the clock that writes it gives an undefined word.
module qd_ram #(
    parameter int Width = 32,
    parameter int AddressBits = 9,
    parameter int Words = 2 ** AddressBits
) (
    input logic clk_i,

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [      Width-1:0] write_data_i,

    // Without read_i, read_data_o holds.
    input  logic                   read_i,
    input  logic [AddressBits-1:0] read_address_i,
    output logic [      Width-1:0] read_data_o
);

  (* no_rw_check *) logic [Width-1:0] words[Words];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= write_data_i;
    if (read_i) read_data_o <= words[read_address_i];
  end

endmodule
