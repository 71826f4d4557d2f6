// Whether the child is drawn: by repetition, by the fifty-move rule or for want of material. The
// path's keys are in eight banks, so that all within reach are compared at once.
module qd_draws
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::ply_t;
  import qd_stage_pkg::*;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input list_word_t        list_i,
    input pass_t             make_i,
    input pass_t             threats_i,
    input pass_t             reach_i,
    input key_t              key_i,      // the reach stage
    input piece_t     [63:0] board_i,    // the admit stage

    output logic [6:0] clock_o,      // the admit stage
    output logic       drawn_o,      // the enter stage
    output logic       has_pieces_o  // the same: the mover has more than king and pawns
);

  localparam int Banks = RememberedPlies / 2;

  // ---- Make and threats: how far back a repetition could lie ----

  logic [6:0] clock_q;
  ply_t since_null_q, ply_q, ply_at_reach, reach;

  always_ff @(posedge clk_i) begin
    clock_q <= make_i.node.attempt.piece == Pawn || make_i.node.attempt.takes_on_target ?
        '0 : make_i.node.clock + 1'b1;
    since_null_q <= make_i.work.nulls ? '0 : make_i.node.plies_since_null + 1'b1;
    {ply_q, ply_at_reach} <= {make_i.ply + 1'b1, ply_q};
  end

  assign reach = clock_q < 7'(since_null_q) ? ply_t'(clock_q) : since_null_q;

  // ---- Reach: compare ----

  logic [Banks-1:0] repeats_path;
  logic [MaxGameKeys-1:0] repeats_game;

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    logic [2:0] pairs;
    logic [5:0] back, earlier;
    word_t key, key_q;
    logic counts_q;

    assign pairs = ply_q[3:1] - 3'(b);
    assign back = pairs == 0 ? 6'(RememberedPlies) : 6'({pairs, 1'b0});
    assign earlier = 6'(ply_q) - back;

    qd_lut_ram #(
        .Width($bits(word_t)),
        .AddressBits($bits(context_t) + 2)
    ) u_path (
        .clk_i,
        .write_i(ply_at_reach[3:1] == 3'(b)),
        .write_address_i({ply_at_reach[4], ply_at_reach[0], reach_i.index}),
        .write_data_i(key_i.high),
        .read_address_i({earlier[4], ply_q[0], threats_i.index}),
        .read_data_o(key)
    );

    // The root must stand a third time, and the shortest mate repeats nothing.
    always_ff @(posedge clk_i) begin
      key_q <= key;
      counts_q <= pairs != 1 && back <= 6'(reach) && !earlier[5] && earlier != 0 &&
          !threats_i.job.proves;
      repeats_path[b] <= counts_q && key_q == key_i.high;
    end
  end

  for (genvar k = 0; k < MaxGameKeys; k++) begin : g_game
    word_t key;
    logic counts_q;

    qd_lut_ram #(
        .Width($bits(word_t)),
        .AddressBits($bits(context_t))
    ) u_keys (
        .clk_i,
        .write_i(list_i.game_key && list_i.index == 5'(k)),
        .write_address_i(list_i.team),
        .write_data_i(list_i.word),
        .read_address_i(reach_i.job.team),
        .read_data_o(key)
    );

    always_ff @(posedge clk_i) begin
      counts_q <= reach == ply_q && threats_i.job.game_keys > 4'(k);
      repeats_game[k] <= counts_q && key == key_i.high;
    end
  end

  logic repeated;

  qd_delay #(
      .Clocks(AtAdmit - AtLegal)
  ) u_repeated (
      .clk_i,
      .data_i(repeats_path != '0 || repeats_game != '0),
      .data_o(repeated)
  );

  qd_delay #(
      .Width(7),
      .Clocks(AtAdmit - AtThreats)
  ) u_clock (
      .clk_i,
      .data_i(clock_q),
      .data_o(clock_o)
  );

  // ---- Admit: no series of moves can mate with at most one knight, or bishops on one colour ----

  localparam squares_t Dark = 64'haa55_aa55_aa55_aa55;

  squares_t mating, knights, bishops, pieces;
  logic by_rule_q, mating_q, knight_q, knights_q, dark_q, light_q;

  always_comb begin
    for (int s = 0; s < 64; s++) begin
      mating[s] = board_i[s].kind inside {Pawn, Rook, Queen};
      knights[s] = board_i[s].kind == Knight;
      bishops[s] = board_i[s].kind == Bishop;
      pieces[s] = board_i[s].own && !(board_i[s].kind inside {Pawn, King});
    end
  end

  always_ff @(posedge clk_i) begin
    by_rule_q <= repeated || clock_o >= 7'(FiftyMovePlies);
    {mating_q, knight_q, knights_q} <= {mating != '0, knights != '0, more_than_one(knights)};
    {dark_q, light_q} <= {(bishops & Dark) != '0, (bishops & ~Dark) != '0};
    has_pieces_o <= pieces != '0;
  end

  assign drawn_o = by_rule_q ||
      (!mating_q && (knight_q ? !knights_q && !dark_q && !light_q : !(dark_q && light_q)));

endmodule
