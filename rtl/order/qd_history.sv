// Each context's history heuristic, by piece and target. Counters of 9 bits are in block RAM. The
// squares see only each counter's level, which LUT RAM holds for all of them at once.
module qd_history
  import qd_chess_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::ply_t;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
  import qd_order_pkg::*;
(
    input logic clk_i,

    input pass_t target_i,
    input pass_t origin_i,
    input pass_t make_i,
    input pass_t operand_i, // with the next pass's ply

    // The origin stage.
    input logic rewards_i,
    input logic vindicates_i,

    output levels_t levels_o  // the bid stage; all equal in a proof
);

  typedef logic signed [8:0] counter_t;
  localparam int MostCounter = 255;
  localparam int LevelFloors[7] = '{-96, -40, -12, 0, 8, 32, 96};

  // ---- The quiet moves that each node has tried. A move is written whether or not it will count

  logic [8:0] tried, tried_q;  // a kind and a target

  qd_ram #(
      .Width($bits(tried)),
      .AddressBits($bits(context_t) + $bits(ply_t) + $clog2(MalusMoves))
  ) u_tried (
      .clk_i,
      .write_i(make_i.work.moves && make_i.node.quiet_count != 4'(MalusMoves)),
      .write_address_i({make_i.index, make_i.ply, make_i.node.quiet_count[2:0]}),
      .write_data_i({make_i.node.attempt.piece, make_i.node.attempt.move.to}),
      .read_i(1'b1),
      .read_address_i({target_i.index, target_i.thread.malus_ply, target_i.thread.count[2:0]}),
      .read_data_o(tried)
  );

  always_ff @(posedge clk_i) tried_q <= tried;

  // ---- An update takes six clocks, from the origin stage ----

  typedef struct packed {
    logic [2:0] plane;   // the kind, from 0
    logic       black;
    context_t   index;
    square_t    square;  // as the mover sees it
  } cell_t;

  typedef struct packed {
    logic       valid;
    logic       clears;
    logic       lowers;
    logic [5:0] bonus;
    cell_t      place;
  } update_t;

  update_t asked, reading_q, read_q, scaling_q, adding_q, writing_q;

  always_comb begin
    kind_t kind;
    square_t square;
    logic odd;
    asked = '0;
    asked.lowers = origin_i.thread.job_task == TaskMalus;
    asked.clears = origin_i.work.sweeps || origin_i.work.clears_slice;
    asked.valid = asked.lowers || asked.clears || rewards_i || vindicates_i;
    asked.bonus = history_bonus(origin_i.node.goal.depth);
    {kind, square} = {origin_i.node.attempt.piece, origin_i.node.attempt.move.to};
    odd = origin_i.ply[0];
    if (asked.lowers) begin
      {asked.bonus, kind, square, odd} = {
        origin_i.thread.malus, tried_q, origin_i.thread.malus_ply[0]
      };
    end else if (!origin_i.node.cut_off) begin
      asked.bonus >>= 1;
      {kind, square, odd} = {origin_i.node.parent.piece, origin_i.node.parent.move[11:6], !odd};
    end
    asked.place.plane = kind - Pawn;
    asked.place.black = origin_i.job.black ^ odd;
    asked.place.square = seen_by(asked.place.black, square);
    if (asked.clears)
      {asked.place.plane, asked.place.black, asked.place.square} = origin_i.thread.count;
    asked.place.index = origin_i.index;
  end

  counter_t stored, counter_q, moved_q, updated_q;
  logic signed [14:0] gravity_q;
  logic signed [10:0] sum;
  level_t level;

  qd_ram #(
      .Width($bits(counter_t)),
      .AddressBits($bits(cell_t)),
      .Words(Contexts * SweepPasses)
  ) u_counters (
      .clk_i,
      .write_i(writing_q.valid),
      .write_address_i(writing_q.place),
      .write_data_i(updated_q),
      .read_i(reading_q.valid),
      .read_address_i(reading_q.place),
      .read_data_o(stored)
  );

  // Gravity, so that old bonuses fade. It rounds towards zero.
  assign sum = 11'(moved_q) + (adding_q.lowers ? -11'(adding_q.bonus) : 11'(adding_q.bonus)) -
      11'(gravity_q / 15'sd256);

  always_ff @(posedge clk_i) begin
    {reading_q, read_q, scaling_q, adding_q, writing_q} <= {
      asked, reading_q, read_q, scaling_q, adding_q
    };
    {counter_q, moved_q} <= {stored, counter_q};
    gravity_q <= 15'(counter_q) * signed'(15'(scaling_q.bonus));
    if (adding_q.clears) updated_q <= '0;
    else if (sum > 11'(MostCounter)) updated_q <= counter_t'(MostCounter);
    else if (sum < 11'(-MostCounter)) updated_q <= counter_t'(-MostCounter);
    else updated_q <= counter_t'(sum);
  end

  always_comb begin
    level = '0;
    for (int l = 0; l < 7; l++)
    if (updated_q >= counter_t'(LevelFloors[l])) level = level_t'(l + 1);
  end

  // ---- The levels ----

  level_t level_q;
  logic [$bits(context_t):0] row_q, row;
  logic [5:0] planes_q;
  squares_t squares_q;
  levels_t levels;

  assign row = {operand_i.job.black ^ operand_i.ply[0], operand_i.index};

  always_ff @(posedge clk_i) begin
    level_q <= level;
    row_q <= {writing_q.place.black, writing_q.place.index};
    planes_q <= writing_q.valid ? 6'b1 << writing_q.place.plane : '0;
    squares_q <= square_mask(writing_q.place.square, 1'b1);
    levels_o <= operand_i.job.proves ? '0 : levels;
  end

  for (genvar k = int'(Pawn); k <= int'(King); k++) begin : g_kind
    for (genvar s = 0; s < 64; s++) begin : g_square
      level_t held;
      // No pawn's quiet move ends on the other ranks.
      if (k == int'(Pawn) && (s < 16 || s >= 56)) begin : g_never
        assign held = '0;
      end else begin : g_level
        qd_lut_ram #(
            .Width($bits(level_t)),
            .AddressBits($bits(row))
        ) u_level (
            .clk_i,
            .write_i(planes_q[k-1] && squares_q[s]),
            .write_address_i(row_q),
            .write_data_i(level_q),
            .read_address_i(row),
            .read_data_o(held)
        );
      end
      assign {levels[2][k][s], levels[1][k][s], levels[0][k][s]} = held;
    end
  end

endmodule
