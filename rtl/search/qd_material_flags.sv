// The material flags that the search needs of a position. Latency: one clock.
module qd_material_flags
  import qd_chess_pkg::*;
  import qd_search_pkg::*;
(
    input  logic                   clk_i,
    input  piece_t          [63:0] board_i,
    output material_flags_t        material_o
);

  localparam squares_t Dark = 64'haa55_aa55_aa55_aa55;

  squares_t mating, knights, bishops, own_pieces;
  logic [7:0] promoting;

  always_comb begin
    for (int s = 0; s < 64; s++) begin
      mating[s] = board_i[s].kind inside {Pawn, Rook, Queen};
      knights[s] = board_i[s].kind == Knight;
      bishops[s] = board_i[s].kind == Bishop;
      own_pieces[s] = board_i[s].own && board_i[s].kind inside {Knight, Bishop, Rook, Queen};
    end
    for (int file = 0; file < 8; file++) promoting[file] = board_i[48+file] == {1'b1, Pawn};
  end

  logic knight, dark_bishop, light_bishop, minors_cannot_mate;
  assign knight = knights != '0;
  assign dark_bishop = (bishops & Dark) != '0;
  assign light_bishop = (bishops & ~Dark) != '0;
  assign minors_cannot_mate =
      knight ? !dark_bishop && !light_bishop : !dark_bishop || !light_bishop;

  always_ff @(posedge clk_i) begin
    material_o <= '{
        insufficient: mating == '0 && !more_than_one(knights) && minors_cannot_mate,
        non_pawn: own_pieces != '0,
        promoting: promoting != '0
    };
  end

endmodule
