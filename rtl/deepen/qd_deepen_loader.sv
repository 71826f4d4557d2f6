// Takes deepen jobs and parts of the network out of a lane's requests. The lane's own loader gets
// every other request, and a deepen job's position.
module qd_deepen_loader
  import qd_wire_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::beat_t;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,
    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o,

    input  logic       [Contexts-1:0] busy_i,
    input  context_t                  fetching_i,
    output logic                      starts_o,       // in that context
    output logic                      starts_last_o,
    output start_t                    start_o,
    output list_word_t                list_o,

    output image_t       image_o,
    output logic         sweeps_o,
    output logic   [9:0] swept_o,
    output logic         forgets_o, // the sweep's last clock

    // The reply to a part of the network. Its tag is that of start_o.
    output logic    answer_valid_o,
    input  logic    answer_ready_i,
    output status_t answer_o
);

  typedef enum logic [2:0] {
    Reading,
    Waiting,   // for contexts
    Sweeping,
    Listing,
    Starting,
    Answering
  } state_e;

  // The header is word 0 here.
  localparam int LastRank = 1 + GenerateRequestRanks + 7;
  localparam int ImageStart = 1 + NetworkRequestImage;

  request_header_t header;
  root_word_t root;
  window_word_t window;
  plan_word_t plan;
  method_word_t method;
  assign {header, root, window, plan, method} = {5{beat_i.word}};

  state_e state_q;
  logic [7:0] index_q;
  opcode_t opcode_q, opcode;
  logic deepens, loads, forwards, takes, reads;

  assign opcode = index_q == 0 ? header.opcode : opcode_q;
  assign deepens = opcode == OpcodeDeepen;
  assign loads = opcode == OpcodeLoadNetwork;
  assign forwards = !loads && !(deepens && int'(index_q) > LastRank);
  assign valid_o = valid_i && rst_ni && state_q == Reading && forwards;
  assign beat_o = '{
          last: beat_i.last || (deepens && int'(index_q) == LastRank),
          word: beat_i.word
      };

  // A part waits until no job could read the weights.
  always_comb begin
    if (!rst_ni || state_q != Reading) ready_o = rst_ni && state_q == Listing;
    else if (loads) ready_o = index_q != 0 || (ready_i && busy_i == '0);
    else ready_o = !forwards || ready_i;
  end

  assign takes = valid_i && ready_o;
  assign reads = takes && state_q == Reading;

  function automatic logic has(technique_t technique);
    return (method.techniques & technique) != '0;
  endfunction

  // ---- The fixed words ----

  word_t held_id_q, named_id_q;
  logic [5:0] held_parts_q, part_q;
  logic [4:0] wanted_q;
  context_t first_free;
  logic same_id_q, fits_q, forgets_q, has_lists_q, searches, shared;

  assign searches = method.purpose inside {PurposeShared, PurposeIsolated};
  assign shared = method.purpose == PurposeShared;

  always_ff @(posedge clk_i) begin
    if (reads && index_q == 0) {opcode_q, start_o.job.tag} <= {header.opcode, header.tag};
    if (state_q == Reading && opcode_q == OpcodeDeepen) begin
      unique case (int'(index_q) - 1)
        DeepenRequestRoot: begin
          {start_o.clock, start_o.job.black} <= {root.clock, root.black};
          {start_o.job.game_keys, start_o.job.root_moves} <= {root.game_keys, root.root_moves};
        end
        DeepenRequestKey: start_o.key.low <= beat_i.word[23:0];
        DeepenRequestKey + 1: start_o.key.high <= beat_i.word;
        DeepenRequestWindow: {start_o.alpha, start_o.beta} <= {window.alpha, window.beta};
        DeepenRequestPlan: begin
          {start_o.first_depth, start_o.job.last_depth} <= {plan.first_depth, plan.last_depth};
          {start_o.job.margin, start_o.job.age, wanted_q} <= {plan.margin, plan.age, plan.contexts};
        end
        DeepenRequestMethod: begin
          // A proof prunes nothing, and only a shared job reads what other contexts write.
          start_o.job.uses <= '{
              table_cutoffs: searches && has(TechniqueTable),
              null_move: searches && has(TechniqueNullMove),
              reductions: searches && has(TechniqueReductions),
              futility: searches && has(TechniqueFutility),
              late_moves: searches && has(TechniqueLateMoves),
              exchanges: searches && has(TechniqueExchanges),
              check_extension: searches && has(TechniqueCheckExtension),
              singular_extension: searches && has(TechniqueSingularExtension),
              escapes: searches && has(TechniqueEscapes),
              history: searches && has(TechniqueHistory),
              killers: has(TechniqueKillers),
              deferring: shared && has(TechniqueDeferring),
              quiet_checks: searches && has(TechniqueQuietChecks),
              pawn_threats: searches && has(TechniquePawnThreats),
              catching_up: searches && has(TechniqueCatchingUp),
              correction: shared && has(TechniqueCorrection)
          };
          {start_o.job.shared, start_o.job.proves} <= {shared, !searches};
          start_o.job.isolated <= method.purpose == PurposeIsolated;
          start_o.job.all_checks <= method.purpose == PurposeCheckingMate;
          start_o.job.grades_draws <= searches && method.grade_draws;
          forgets_q <= shared && method.forget;
        end
        DeepenRequestWeights: begin
          start_o.other_weights <= !start_o.job.proves &&
              (beat_i.word != held_id_q || int'(held_parts_q) != NetworkParts);
        end
        DeepenRequestNodes: begin
          {start_o.job.limited, start_o.job.limit_less_one} <= {
            beat_i.word != 0, beat_i.word - 1'b1
          };
          has_lists_q <= !beat_i.last;
        end
        default: ;
      endcase
    end
    if (starts_o) wanted_q <= wanted_q - 1'b1;
    if (state_q == Waiting) start_o.job.team <= first_free;

    if (reads && loads && int'(index_q) == 1 + NetworkRequestWeights) begin
      {named_id_q, same_id_q} <= {beat_i.word, beat_i.word == held_id_q};
    end
    if (reads && loads && int'(index_q) == 1 + NetworkRequestPart) begin
      part_q <= beat_i.word[5:0];
      fits_q <= beat_i.word[5:0] == 0 || (same_id_q && beat_i.word[5:0] <= held_parts_q);
    end
    image_o <= '{
        write: reads && loads && int'(index_q) >= ImageStart && fits_q,
        address: {part_q, 7'(index_q - 8'(ImageStart))},
        word: beat_i.word
    };
    if (image_o.write) {held_id_q, held_parts_q} <= {named_id_q, part_q + 1'b1};
    if (!rst_ni) {held_parts_q, image_o.write} <= '0;
  end

  assign answer_valid_o = state_q == Answering;
  assign answer_o = fits_q ? StatusOk : StatusOtherWeights;

  // ---- The team is the lowest contexts that are free ----

  logic [13:0] sweep_q;
  logic [5:0] listed_q;
  logic room_q, begun_q, sweeps_first;

  always_comb begin
    first_free = '0;
    for (int c = Contexts - 1; c >= 0; c--) if (!busy_i[c]) first_free = context_t'(c);
  end

  assign sweeps_first = forgets_q && !start_o.other_weights;
  assign starts_o = state_q == Starting && (begun_q || fetching_i == start_o.job.team) &&
      !busy_i[fetching_i];
  assign starts_last_o = wanted_q == 1;
  assign sweeps_o = state_q == Sweeping;
  assign swept_o = sweep_q[13:4];
  assign forgets_o = sweeps_o && int'(sweep_q) == Contexts * SweepPasses - 1;

  always_ff @(posedge clk_i) begin
    room_q <= 5'($countones(~busy_i)) >= wanted_q;
    begun_q <= state_q == Starting && (begun_q || starts_o);
    sweep_q <= sweeps_o ? sweep_q + 1'b1 : '0;
    listed_q <= state_q == Listing ? listed_q + 6'(takes) : '0;
    list_o <= '{
        game_key: takes && state_q == Listing && listed_q < 6'(start_o.job.game_keys),
        root_moves: takes && state_q == Listing && listed_q >= 6'(start_o.job.game_keys),
        team: start_o.job.team,
        index:
        5'(
        listed_q < 6'(start_o.job.game_keys) ? listed_q : listed_q - 6'(start_o.job.game_keys)
        ),
        word: beat_i.word
    };

    unique case (state_q)
      Reading: begin
        if (takes) index_q <= beat_i.last ? '0 : index_q + 1'b1;
        if (takes && deepens && int'(index_q) == DeepenRequestWords) begin
          index_q <= '0;
          state_q <= Waiting;
        end else if (takes && loads && beat_i.last) begin
          state_q <= fits_q && int'(part_q) == NetworkParts - 1 ? Sweeping : Answering;
        end
      end
      Waiting: begin
        if (sweeps_first ? busy_i == '0 : room_q) begin
          state_q <= sweeps_first ? Sweeping : has_lists_q ? Listing : Starting;
        end
      end
      Sweeping: begin
        if (forgets_o)
          state_q <= opcode_q != OpcodeDeepen ? Answering : has_lists_q ? Listing : Starting;
      end
      Listing: if (takes && beat_i.last) state_q <= Starting;
      Starting: if (starts_o && starts_last_o) state_q <= Reading;
      default: if (answer_ready_i) state_q <= Reading;
    endcase

    if (!rst_ni) begin
      state_q <= Reading;
      index_q <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(SweepsAnIdleLane, sweeps_o || image_o.write, busy_i == '0)
  `QD_ASSERT_IF(LaneHoldsThePosition, starts_o, !ready_i)
`endif

endmodule
