// Stands in for qd_ram, and reads any word. What holds with this holds with a memory.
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

  wire [Width-1:0] undriven;

  always_ff @(posedge clk_i) if (read_i) read_data_o <= undriven;

endmodule
