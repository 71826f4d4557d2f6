// One or more of each thing that has a rule of its own for placing or routing.
module every_cell (
    input  wire       clk_i,
    input  wire [3:0] data_i,
    inout  wire       both_io,
    output wire       clk_o,
    output reg  [3:0] data_o
);

  wire clk, locked;
  ecp5_pll u_pll (.clk_i(clk_i), .clk_o(clk), .locked_o(locked));
  ecp5_inverted_clock u_clock (.clk_i(clk), .pin_o(clk_o));

  reg [7:0] small_memory[0:15];
  reg [15:0] large_memory[0:1023];
  reg [35:0] wide_memory[0:511];
  reg [8:0] two_ports[0:2047];
  reg [35:0] wide_word;
  reg [8:0] first, second;
  reg [15:0] word, held, product;
  reg [39:0] count;
  reg [63:0] bits;
  reg taken, late;

  assign both_io = bits[0] ? bits[1] : 1'bz;
  always @(negedge clk) taken <= both_io;

  integer i;
  always @(posedge clk) begin
    count <= locked ? count + {late, data_i} : 0;
    late <= taken;
    if (count[39]) small_memory[count[3:0]] <= count[19:12];
    large_memory[count[9:0]] <= product;
    word <= large_memory[count[29:20]];
    wide_memory[count[8:0]] <= bits[35:0];
    wide_word <= wide_memory[count[38:30]];
    if (count[38]) two_ports[count[10:0]] <= product[8:0];
    else first <= two_ports[count[10:0]];
    second <= two_ports[count[30:20]];
    held <= word ^ {^wide_word, first} ^ {second, 7'b0};
    product <= held * small_memory[count[33:30]];
    // Many sets of reset and enable, all close together.
    for (i = 0; i < 64; i = i + 1) begin
      if (product[i%5]) bits[i] <= 0;
      else if (product[5+i%7]) bits[i] <= bits[(i+1)%64] ^ product[i%16];
    end
    data_o <= bits[5:2];
  end

endmodule
