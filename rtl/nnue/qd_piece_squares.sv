// The piece-square tables: their totals for White at each ply of each context, updated by the
// move's delta, and tapered by the game's phase.
module qd_piece_squares
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_pass_pkg::*;
  import qd_nnue_pkg::*;
(
    input logic clk_i,

    input image_t image_i,

    input delta_t       delta_i,   // the lookup stage
    input logic   [8:0] source_i,  // the same: a context and a ply
    input logic   [8:0] result_i,  // the reach stage

    output bucket_t bucket_o,  // the threats stage, and not from a register

    // The admit stage.
    output logic [16:0] size_o,
    output logic        for_black_o  // the tables favour Black
);

  typedef logic signed [17:0] total_t;
  typedef struct packed {
    total_t     opening;
    total_t     ending;
    logic [6:0] phase;
  } totals_t;

  function automatic logic [6:0] phase_of(feature_t feature);
    if (!feature.valid) return '0;
    unique case (feature.kind)
      Knight, Bishop: return 1;
      Rook: return 2;
      Queen: return 4;
      default: return '0;
    endcase
  endfunction

  weight_word_t word;
  feature_t [2:0] features, features_q;
  logic [2:0][1:0][12:0] worths_q;
  logic [2:0] subtracts_q;

  assign word = image_i.word;
  assign features = {delta_i.captured, delta_i.added, delta_i.removed};

  for (genvar f = 0; f < 3; f++) begin : g_feature
    logic [1:0][12:0] worth;
    logic subtracts;

    qd_ram #(
        .Width($bits(worth)),
        .AddressBits(9)
    ) u_table (
        .clk_i,
        .write_i(image_i.write && int'(image_i.address) < RowsStart),
        .write_address_i(image_i.address[8:0] + 9'd64),
        .write_data_i({word.opening, word.ending}),
        .read_i(1'b1),
        .read_address_i({features[f].kind, seen_by(features[f].black, features[f].square)}),
        .read_data_o(worth)
    );

    // To subtract is to add the complement, and 1.
    assign subtracts = features_q[f].black == (f == 1);

    always_ff @(posedge clk_i) begin
      {worths_q[f], subtracts_q[f]} <= features_q[f].valid && features_q[f].kind != None ?
          {subtracts ? ~worth : worth, subtracts} : '0;
    end
  end

  totals_t stored, before_q, totals_q;
  logic [6:0] phase_change_q, phase;
  logic restarts_q;

  qd_ram #(
      .Width($bits(totals_t)),
      .AddressBits($bits(source_i))
  ) u_stack (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(result_i),
      .write_data_i(totals_q),
      .read_i(1'b1),
      .read_address_i(source_i),
      .read_data_o(stored)
  );

  function automatic total_t moved(total_t total, logic [12:0] a, logic [12:0] b, logic [12:0] c);
    return total + total_t'(signed'(a)) + total_t'(signed'(b)) + total_t'(signed'(c)) +
        total_t'($countones(subtracts_q));
  endfunction

  assign phase = before_q.phase + phase_change_q;

  always_comb begin
    bucket_o = '0;
    for (int b = 1; b < Buckets; b++) if (phase >= 7'(3 * b - 2)) bucket_o = bucket_t'(b);
  end

  logic [4:0] weight_q;
  logic signed [22:0] opening_q, ending_q, blend;
  logic [18:0] eighths_q;
  logic negative_q;

  assign blend = opening_q + ending_q;

  // 2**20 / 3, rounded up, divides exactly below 2**19.
  localparam logic [38:0] Third = 349_526;

  always_ff @(posedge clk_i) begin
    {features_q, restarts_q} <= {features, delta_i.restarts};

    before_q <= restarts_q ? '0 : stored;
    phase_change_q <= phase_of(features_q[1]) - phase_of(features_q[0]) - phase_of(features_q[2]);

    totals_q.opening <= moved(before_q.opening, worths_q[0][1], worths_q[1][1], worths_q[2][1]);
    totals_q.ending <= moved(before_q.ending, worths_q[0][0], worths_q[1][0], worths_q[2][0]);
    totals_q.phase <= phase;
    weight_q <= phase > 7'(OpeningPhase) ? 5'(OpeningPhase) : phase[4:0];

    opening_q <= 23'(totals_q.opening) * signed'(23'(weight_q));
    ending_q <= 23'(totals_q.ending) * signed'(23'(5'(5'(OpeningPhase) - weight_q)));

    // The division by 24 rounds towards zero.
    negative_q <= blend < 0;
    eighths_q <= 19'((blend < 0 ? -blend : blend) >> 3);

    for_black_o <= negative_q;
    size_o <= 17'((39'(eighths_q) * Third) >> 20);
  end

endmodule
