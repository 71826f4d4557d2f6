// A small memory with one write port and one unregistered read port, in LUT RAM.
module qd_lut_ram #(
    parameter int Width = 32,
    parameter int AddressBits = 4
) (
    input logic clk_i,

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [      Width-1:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic [      Width-1:0] read_data_o
);

  (* ram_style = "distributed" *) logic [Width-1:0] words[2**AddressBits];

  always_ff @(posedge clk_i) if (write_i) words[write_address_i] <= write_data_i;

  assign read_data_o = words[read_address_i];

endmodule
