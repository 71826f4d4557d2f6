// Deserialises one valid generate, perft or search request, and holds it until a context takes it.
module qd_job_loader
  import qd_wire_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic  valid_i,
    output logic  ready_o,
    input  beat_t beat_i,
    input  held_t held_i,

    // job_o.position still holds in the clock after take_i.
    output logic    loaded_o,
    input  logic    take_i,
    output job_t    job_o,
    output search_t search_o
);

  // Every request starts with the position. The header is word 0 here.
  localparam int State = 1 + GenerateRequestState;
  localparam int Ranks = 1 + GenerateRequestRanks;
  localparam int PastKeys = 1 + SearchRequestWords;

  // The request decoder has checked the bits that are dropped here.
  /* verilator lint_off UNUSEDSIGNAL */
  request_header_t header;
  range_word_t range;
  depth_word_t depth;
  killer_word_t killers;
  window_word_t window;
  task_word_t task_word;
  budget_word_t budget;
  rules_word_t rules;
  /* verilator lint_on UNUSEDSIGNAL */
  assign {header, range, depth, killers, window, task_word, budget, rules} = {8{beat_i.word}};

  logic [PastKeys+MaxPastKeys-1:0] expected_q, arrives;  // one-hot: the word that comes next
  logic generates, searches;

  assign ready_o = !loaded_o;
  assign arrives = loaded_o ? '0 : expected_q;
  assign generates = job_o.job_config.opcode == OpcodeGenerate;
  assign searches = job_o.job_config.opcode == OpcodeSearch;

  // A word's register loads on every clock until the word arrives, so its enable needs no valid_i.
  always_ff @(posedge clk_i) begin
    if (arrives[0]) begin
      job_o.job_config.tag <= header.tag;
      job_o.job_config.opcode <= header.opcode;
      job_o.job_config.other_weights <= 1'b0;
      job_o.movegen_config <= '0;
      search_o.past.plies <= 3'(header.length - 8'(SearchRequestWords));
    end
    if (arrives[State]) job_o.position.state <= beat_i.word;
    for (int rank = 0; rank < 8; rank++) begin
      if (arrives[Ranks+rank]) job_o.position.board[8*rank+:8] <= beat_i.word;
    end
    if (arrives[1+PerftRequestDepth]) job_o.job_config.depth <= ply_t'(depth.depth);
    if (arrives[1+GenerateRequestRange] && generates) begin
      job_o.job_config.skip <= range.skip;
      job_o.job_config.count <= range.count;
      job_o.movegen_config.mode <= range.mode;
    end

    if (arrives[1+SearchRequestWindow]) begin
      {search_o.search_config.alpha, search_o.search_config.beta} <= {window.alpha, window.beta};
    end
    // A search has its hints where a generate request has them. Quiescence takes none.
    if (arrives[1+SearchRequestTask]) begin
      job_o.movegen_config.hash <= generates || task_word.depth != 0 ? task_word.move : '0;
      search_o.search_config.depth <= task_word.depth;
      search_o.past.clock <= task_word.clock;
    end
    if (arrives[1+SearchRequestKillers] && (generates || search_o.search_config.depth != 0)) begin
      job_o.movegen_config.killers <= {killers.second, killers.first};
    end
    if (arrives[1+SearchRequestBudget]) begin
      {search_o.search_config.node_limit, search_o.eval_config.bias} <= {budget.nodes, budget.bias};
    end
    if (arrives[1+SearchRequestRules] && searches) begin
      search_o.search_config.pruning <= rules.pruning;
      search_o.eval_config.grade_draws <= rules.grade_draws;
      job_o.job_config.other_weights <= !held_i.complete || rules.weights != held_i.id;
    end
    for (int key = 0; key < MaxPastKeys; key++) begin
      if (arrives[PastKeys+key]) search_o.past_keys[key] <= beat_i.word;
    end

    if (!rst_ni) begin
      expected_q <= 1;
      loaded_o <= 1'b0;
    end else if (valid_i && ready_o) begin
      expected_q <= beat_i.last ? 1 : expected_q << 1;
      loaded_o <= beat_i.last;
    end else if (take_i) begin
      loaded_o <= 1'b0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(AtHeaderWhenLoaded, loaded_o, expected_q == 1)
`ifndef FORMAL
  `QD_ASSERT(RequestFits, $onehot(expected_q))
  `QD_ASSERT_IF(TakenOnlyWhenLoaded, take_i, loaded_o)
`endif
`endif

endmodule
