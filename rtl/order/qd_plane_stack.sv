// Each context's stack of planes. A pass takes its node's, crosses off what it picks or keeps only
// the checks, and writes them back. A new node's come straight from the pass that made it.
module qd_plane_stack
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::ply_t;
  import qd_stage_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
(
    input logic clk_i,

    // The decide stage: where the next pass's planes come from.
    input context_t index_i,
    input ply_t     ply_i,
    input logic     scanned_i,
    input planes_t  new_planes_i, // the operand stage

    input  terrain_t terrain_i,  // the bid stage
    output planes_t  at_bid_o,
    output planes_t  at_probe_o,

    // The make stage.
    input crossing_t crossing_i,
    input logic      surveys_i,

    input detail_t detail_i,
    input pass_t   legal_i,
    input pass_t   summary_i,

    output remains_t remains_o  // the admit stage
);

  localparam int Unreachable = 16;

  planes_t at_make, crossed, at_legal, kept, at_summary;
  logic [$bits(planes_t)-1:Unreachable] stored;
  logic scanned_q;

  qd_ram #(
      .Width($bits(stored)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_planes (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({summary_i.index, summary_i.ply}),
      .write_data_i({at_summary[King:Knight], at_summary[int'(Pawn)][63:Unreachable]}),
      .read_i(1'b1),
      .read_address_i({index_i, ply_i}),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    scanned_q <= scanned_i;
    at_bid_o <= scanned_q ? new_planes_i & Reachable : {stored, {Unreachable{1'b0}}};
  end

  qd_delay #(
      .Width($bits(planes_t)),
      .Clocks(AtProbe - AtBid)
  ) u_to_probe (
      .clk_i,
      .data_i(at_bid_o),
      .data_o(at_probe_o)
  );

  qd_delay #(
      .Width($bits(planes_t)),
      .Clocks(AtMake - AtProbe)
  ) u_to_make (
      .clk_i,
      .data_i(at_probe_o),
      .data_o(at_make)
  );

  // ---- Make ----

  for (genvar k = int'(Pawn); k <= int'(King); k++) begin : g_kind
    logic crosses;
    assign crosses = crossing_i.valid && crossing_i.kind == kind_t'(k);
    assign crossed[k] = at_make[k] & ~square_mask(crossing_i.square, crosses);
  end

  logic surveys;

  qd_delay #(
      .Width($bits(planes_t) + 1),
      .Clocks(AtLegal - AtMake)
  ) u_to_legal (
      .clk_i,
      .data_i({surveys_i, crossed}),
      .data_o({surveys, at_legal})
  );

  // ---- Reach and legal: checks-only mode. A survey's null move has flipped the board ----

  squares_t [Rook:Pawn] checks, checks_q;
  logic [7:0] discovering;
  kinds_t discovering_q;
  terrain_t terrain_at_legal, terrain;

  always_comb begin
    discovering = '0;
    for (int s = 0; s < 64; s++) begin
      for (int k = int'(Pawn); k <= int'(Rook); k++)
      checks[k][s^56] = detail_i.squares[s].checks_8[k];
      discovering |= 8'b1 << detail_i.squares[s].blocker_8;
    end
  end

  always_ff @(posedge clk_i) {checks_q, discovering_q} <= {checks, discovering[King:Pawn]};

  qd_delay #(
      .Width($bits(terrain_t)),
      .Clocks(AtLegal - AtBid)
  ) u_terrain (
      .clk_i,
      .data_i(terrain_i),
      .data_o(terrain_at_legal)
  );

  // What is left may check: the scan after each move has the last word. Only a proof loses noisy
  // moves, and it keeps promotions and en passant.
  always_comb begin
    planes_t checking, quiet;
    quiet = quiet_targets(terrain_at_legal.vacant, terrain_at_legal.en_passant);
    checking = {64'b0, checks_q[int'(Rook)] | checks_q[int'(Bishop)], checks_q};
    checking[int'(Pawn)] |= LastRankSquares | en_passant_square(terrain_at_legal.en_passant);
    if (!legal_i.job.proves) checking |= ~quiet;
    for (int k = int'(Pawn); k <= int'(King); k++) begin
      kept[k] = surveys && !discovering_q[k] ? at_legal[k] & checking[k] : at_legal[k];
    end
  end

  // ---- Summary ----

  planes_t quiet_at_summary;
  assign quiet_at_summary = quiet_targets(terrain.vacant, terrain.en_passant);

  always_ff @(posedge clk_i) begin
    {at_summary, terrain} <= {kept, terrain_at_legal};
    remains_o <= '{
        noisy: (at_summary & ~quiet_at_summary) != '0,
        quiet: (at_summary & quiet_at_summary) != '0,
        escapes:
        (
        safe_kinds(at_summary, terrain.vacant, terrain.guarded) & summary_i.node.order.threatened
        ) != '0
    };
  end

endmodule
