// Gathers the image's words into the network's rows. No row lies across two parts of the image.
module qd_row_assembler
  import qd_pass_pkg::*;
  import qd_nnue_pkg::*;
(
    input  logic       clk_i,
    input  image_t     image_i,
    output row_write_t write_o
);

  logic [9:0] number;
  logic ends_row;

  assign number = image_i.address[12:3] - 10'(RowsStart / RowWords);
  assign ends_row = image_i.write && image_i.address[2:0] == '1 &&
      int'(image_i.address) >= RowsStart && int'(image_i.address) < ScalarsStart;

  always_ff @(posedge clk_i) begin
    if (image_i.write) write_o.row <= row_t'({image_i.word, write_o.row} >> 32);
    write_o.hidden <= ends_row && (int'(number) < Inputs || int'(number) == Inputs + 2 * Buckets);
    write_o.outputs <= ends_row && int'(number) >= Inputs && int'(number) < Inputs + 2 * Buckets;
    // A feature's kind counts from 1, which leaves row 0 for the biases.
    write_o.address <= int'(number) < Inputs ? number + 10'd128 : 10'(number[3:0]);
  end

endmodule
