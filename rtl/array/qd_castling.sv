// Whether the mover may castle on one side, by the Chess960 rules, which include the standard ones.
module qd_castling
  import qd_chess_pkg::*;
#(
    parameter int Side = Short
) (
    input file_t       king_i,
    input maybe_file_t rook_i,

    // The home rank, by file.
    input logic [7:0] occupied_i,
    input logic [7:0] attacked_i,
    input logic [7:0] pinned_i,

    output logic legal_o
);

  // The files from `start` to `finish`, both included.
  function automatic logic [7:0] span(file_t start, file_t finish);
    logic [7:0] from_start, from_finish;
    from_start = 8'hff << start;
    from_finish = 8'hff << finish;
    return (from_start ^ from_finish) | (8'd1 << start) | (8'd1 << finish);
  endfunction

  logic [7:0] king_path, rook_path, others;

  assign king_path = span(king_i, CastledKingFile[Side]);
  assign rook_path = span(rook_i.file, CastledRookFile[Side]);
  assign others = occupied_i & ~(8'd1 << king_i) & ~(8'd1 << rook_i.file);

  // A pinned rook hides an attack on the king's destination.
  assign legal_o = rook_i.valid && ((king_path | rook_path) & others) == '0 &&
      (king_path & attacked_i) == '0 && !pinned_i[rook_i.file];

endmodule
