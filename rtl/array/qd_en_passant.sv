// Which en passant captures are legal. The capture empties two squares, so the squares' own pin
// logic cannot decide it.
module qd_en_passant
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
(
    input logic        clk_i,
    input maybe_file_t file_i,  // stage 8
    input scan_bus_t   scan_i,

    // Each rule reads a few fields of one rank.
    /* verilator lint_off UNUSEDSIGNAL */
    input local_t locals_i[64],
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [1:0] legal_o  // stage 10, by the side that the capture comes from
);

  localparam int Pawns = 8 * EnPassantVictimRank;
  localparam int Targets = 8 * EnPassantRank;

  logic [8:0] pair_blocks_8;  // bit f: files f - 1 and f are the only blockers on the rank
  logic [7:0] blocks_8, evasion_9;
  logic [1:0] captures_9[8];

  assign pair_blocks_8[0] = 1'b0;
  assign pair_blocks_8[8] = 1'b0;

  for (genvar f = 0; f < 8; f++) begin : g_file
    if (f > 0) begin : g_pair
      assign pair_blocks_8[f] =
          (locals_i[Pawns+f-1].sight_8[FromWest] && locals_i[Pawns+f].threat_8[FromEast]) ||
          (locals_i[Pawns+f-1].threat_8[FromWest] && locals_i[Pawns+f].sight_8[FromEast]);
    end
    // A pin on the file does not matter: the capturing pawn becomes the blocker.
    assign blocks_8[f] =
        locals_i[Pawns+f].lines_8[RisingAxis] || locals_i[Pawns+f].lines_8[FallingAxis];
    assign evasion_9[f] = locals_i[Pawns+f].evasion_9 || locals_i[Targets+f].evasion_9;
    assign captures_9[f] = locals_i[Targets+f].pawn_capture_9;
  end

  file_t file_9;
  logic [1:0] safe_9;

  always_ff @(posedge clk_i) begin
    file_9 <= file_i.file;
    safe_9 <= file_i.valid && !blocks_8[file_i.file] ? ~pair_blocks_8[4'(file_i.file)+:2] : '0;
    legal_o <= scan_i.no_check_9 || (scan_i.single_check_9 && evasion_9[file_9])
        ? safe_9 & captures_9[file_9] : '0;
  end

endmodule
