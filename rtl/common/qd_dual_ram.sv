// A true dual-port block RAM: both ports read, a clock later, and the first can write instead.
// Reading an address in the clock that writes it gives an undefined word, at either port.
module qd_dual_ram #(
    parameter int Width = 18,
    parameter int AddressBits = 10
) (
    input logic clk_i,

    input logic             write_i,
    input logic [Width-1:0] write_data_i,

    input  logic [1:0][AddressBits-1:0] addresses_i,
    output logic [1:0][      Width-1:0] read_data_o
);

  (* no_rw_check *) logic [Width-1:0] words[2**AddressBits];

  always_ff @(posedge clk_i) begin
    if (write_i) words[addresses_i[0]] <= write_data_i;
    read_data_o[0] <= words[addresses_i[0]];
    read_data_o[1] <= words[addresses_i[1]];
  end

endmodule
