// The child's Zobrist key, and its keys for correction history. The keys of pieces and rights are
// the host's: the outputs of SplitMix64 from 0, in the order of driver/chess/zobrist.hpp.
module qd_keys
  import qd_chess_pkg::*;
  import qd_table_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input delta_t  delta_i,   // the lookup stage
    input pass_t   make_i,
    input rights_t rights_i,  // the make stage
    input pass_t   threats_i,

    output key_t             early_key_o,       // the threats stage, and not from a register
    output key_t             key_o,             // the reach stage
    output correction_keys_t correction_keys_o  // the same
);

  localparam int RightsKeys = 2 * 7 * 64;
  localparam int BlackMovesKey = RightsKeys + 64;

  function automatic key_t zobrist(int number);
    logic [63:0] value;
    value = (64'(number) + 1) * 64'h9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 64'hbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 64'h94d049bb133111eb;
    value = value ^ (value >> 31);
    return {value[63:32], value[23:0]};
  endfunction

  function automatic key_t piece_key(int black, int kind, int square);
    return zobrist(7 * 64 * black + 64 * kind + square);
  endfunction

  // ---- Lookup and make ----

  localparam int Features = 3;

  key_t piece_keys[1024];  // by feature
  initial for (int n = 0; n < 1024; n++) piece_keys[n] = piece_key(n / 64 % 2, n / 128, n % 64);

  feature_t [Features-1:0] features, features_at_make, features_at_threats;
  key_t [Features-1:0] read_q, pieces_q;

  assign features = {delta_i.captured, delta_i.added, delta_i.removed};

  always_ff @(posedge clk_i) begin
    {features_at_make, features_at_threats} <= {features, features_at_make};
    for (int f = 0; f < Features; f++) begin
      read_q[f] <= piece_keys[features[f][9:0]];
      pieces_q[f] <= features_at_make[f].valid && features_at_make[f].kind != None ? read_q[f] : '0;
    end
  end

  // By colour and file.
  key_t rook_keys[16], en_passant_keys[16], castled_keys[4];

  for (genvar n = 0; n < 16; n++) begin : g_right
    localparam key_t RookKey = zobrist(RightsKeys + 56 * (n / 8) + n % 8);
    localparam key_t EnPassantKey = zobrist(RightsKeys + 16 + 24 * (n / 8) + n % 8);
    assign {rook_keys[n], en_passant_keys[n]} = {RookKey, EnPassantKey};
  end
  for (genvar n = 0; n < 4; n++) begin : g_castled
    localparam int Square = 56 * (n / 2) + int'(CastledRookFile[n%2]);
    localparam key_t Key = piece_key(n / 2, int'(Rook), Square);
    assign castled_keys[n] = Key;
  end

  localparam key_t BlackMoves = zobrist(BlackMovesKey);

  logic black;
  key_t rooks, en_passant, castled, rights_q;
  logic [9:0] castled_q;

  assign black = make_i.job.black ^ make_i.ply[0];
  assign castled = rights_i.castle != '0 ? castled_keys[{black, rights_i.castle[Long]}] : '0;

  always_comb begin
    {rooks, en_passant} = '0;
    for (int side = 0; side < 2; side++) begin
      if (rights_i.own_rooks[side].valid)
        rooks ^= rook_keys[{black, rights_i.own_rooks[side].file}];
    end
    if (rights_i.enemy_rook.valid) rooks ^= rook_keys[{!black, rights_i.enemy_rook.file}];
    if (rights_i.old_en_passant.valid) begin
      en_passant ^= en_passant_keys[{!black, rights_i.old_en_passant.file}];
    end
    if (rights_i.new_en_passant.valid) begin
      en_passant ^= en_passant_keys[{black, rights_i.new_en_passant.file}];
    end
  end

  always_ff @(posedge clk_i) begin
    rights_q <= rooks ^ en_passant ^ castled ^ BlackMoves;
    castled_q <= castled.low[9:0];
  end

  // ---- Threats ----

  correction_keys_t keys;
  logic [9:0] move, last_move;

  assign early_key_o = threats_i.node.key ^ pieces_q[0] ^ pieces_q[1] ^ pieces_q[2] ^ rights_q;
  assign move = 10'({threats_i.node.attempt.piece, threats_i.node.attempt.move.to});
  assign last_move = 10'({threats_i.node.parent.piece, threats_i.node.parent.move[11:6]});

  always_comb begin
    keys = threats_i.node.correction_keys;
    for (int f = 0; f < Features; f++) begin
      if (features_at_threats[f].kind == Pawn) keys[0] ^= pieces_q[f].low[9:0];
      else if (features_at_threats[f].black) keys[2] ^= pieces_q[f].low[9:0];
      else keys[1] ^= pieces_q[f].low[9:0];
    end
    if (threats_i.job.black ^ threats_i.ply[0]) keys[2] ^= castled_q;
    else keys[1] ^= castled_q;
    if (threats_i.work.moves) keys[3] = move ^ (last_move << 4) ^ (last_move >> 6);
  end

  always_ff @(posedge clk_i) {key_o, correction_keys_o} <= {early_key_o, keys};

endmodule
