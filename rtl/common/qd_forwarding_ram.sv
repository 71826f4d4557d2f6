// A qd_ram in which a read that meets a write gives the word written. Block RAM alone could give
// any mixture of the old word and the new.
module qd_forwarding_ram #(
    parameter int Width = 32,
    parameter int AddressBits = 9
) (
    input logic clk_i,

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [      Width-1:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic [      Width-1:0] read_data_o
);

  logic [Width-1:0] stored, written_q;
  logic met_q;

  qd_ram #(
      .Width(Width),
      .AddressBits(AddressBits)
  ) u_words (
      .clk_i,
      .write_i,
      .write_address_i,
      .write_data_i,
      .read_i(1'b1),
      .read_address_i,
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    written_q <= write_data_i;
    met_q <= write_i && write_address_i == read_address_i;
  end

  assign read_data_o = met_q ? written_q : stored;

endmodule
