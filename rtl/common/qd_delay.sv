// A shift register with no reset: data_o is data_i of `Clocks` clocks ago.
module qd_delay #(
    parameter int Width  = 1,
    parameter int Clocks = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  logic [Clocks-1:0][Width-1:0] stages_q;

  always_ff @(posedge clk_i) stages_q <= (Clocks * Width)'({stages_q, data_i});

  assign data_o = stages_q[Clocks-1];

endmodule
