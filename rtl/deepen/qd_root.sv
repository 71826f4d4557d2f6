// Each context's iterations: their depths, their aspiration windows, and its report. The model's is
// sim/lane/root.cpp.
module qd_root
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_stage_pkg::*;
  import qd_score_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,

    input start_t start_i,
    input pass_t  bid_i,
    input pass_t  probe_i,
    input pass_t  origin_i,
    input pass_t  lookup_i,
    input pass_t  make_i,
    input pass_t  threats_i,

    // The rank stage: the report as the context's last pass left it.
    output root_report_t report_o,
    output logic         has_news_o,
    input  logic         told_i,

    // The probe stage.
    output goal_t iteration_o,
    output move_t first_move_o,

    output logic ends_o  // the decide stage: if the root closes, no iteration follows
);

  typedef struct packed {
    score_t       alpha;
    score_t       beta;
    depth_t       depth;
    score_t       margin;
    root_report_t report;
    logic         news;
  } root_t;

  root_t stored, at_rank, at_target, at_probe, at_origin, at_lookup, at_make, at_threats;

  qd_lut_ram #(
      .Width($bits(root_t)),
      .AddressBits($bits(context_t))
  ) u_roots (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(threats_i.index),
      .write_data_i(at_threats),
      .read_address_i(bid_i.index),
      .read_data_o(stored)
  );

  function automatic root_t noted(root_t root, note_e note, node_t node);
    root_t next;
    next = root;
    if (note != NoNote) begin
      next.report.bound = note == NoteMove && node.cut_off ? BoundLower : BoundExact;
      next.report.score = node.best;
      next.report.depth = root.depth;
      next.report.whole = note == NoteNoMoves;
      next.report.length = note == NoteNoMoves ? 4'd0 : node.cut_off ? 4'd1 : node.line_length;
      next.report.move = node.best_move;
      next.news = root.news || note == NoteMove;
    end
    return next;
  endfunction

  // Contexts whose windows differ soon search different trees.
  function automatic score_t first_margin(deepen_job_t job, context_t index);
    return score_t'(job.margin) + (job.shared ? score_t'(index[2:0]) : 16'sd0);
  endfunction

  always_ff @(posedge clk_i) begin
    at_rank <= noted(stored, bid_i.thread.note, bid_i.node);
    if (bid_i.thread.job_task == TaskLoad) begin
      at_rank <= '{
          alpha: start_i.alpha,
          beta: start_i.beta,
          depth: start_i.first_depth,
          margin: first_margin(bid_i.job, bid_i.index),
          default: '0
      };
    end
    at_target <= at_rank;
    if (told_i) at_target.news <= 1'b0;
    at_probe <= at_target;
  end

  assign {report_o, has_news_o} = {at_rank.report, at_rank.news};
  assign iteration_o = {at_probe.alpha, at_probe.beta, at_probe.depth, PvNode};
  assign first_move_o = at_probe.report.length != 0 ? at_probe.report.move : '0;

  // ---- Probe to make: the root closes ----

  typedef struct packed {
    logic closes;
    logic scored;  // some listed move was legal
    logic low;
    logic high;
    logic again;   // the iteration, with a wider window
    logic last;
  } closure_t;

  closure_t probed, closure_at_origin, closure_at_lookup, closure_at_make;
  score_t size_q, margin_q, below_q, above_q;
  depth_t deepest_q[Contexts];  // by team: the last iteration that any has finished
  depth_t deepest, next_depth_q;
  logic [5:0] stepped;
  logic finishes, wide_q, ends_at_threats;

  always_comb begin
    probed.closes = probe_i.work.closes && probe_i.ply == 0 &&
        !(probe_i.node.filter == ChecksOnly && !at_probe.depth[0] && !probe_i.node.cut_off);
    probed.scored = probe_i.node.best != -Infinity;
    probed.low = probe_i.node.best <= at_probe.alpha;
    probed.high = probe_i.node.best >= at_probe.beta;
    probed.again = (probed.low || probed.high) && probe_i.job.margin != 0;
    probed.last = 6'(at_probe.depth) + 6'(probe_i.job.proves) >= 6'(probe_i.job.last_depth);
  end

  assign finishes =
      closure_at_lookup.closes && closure_at_lookup.scored && !closure_at_lookup.again;
  assign deepest = deepest_q[lookup_i.job.team];
  assign stepped = lookup_i.job.uses.catching_up && deepest > at_lookup.depth ?
      6'(deepest) + 1'b1 : 6'(at_lookup.depth) + (lookup_i.job.proves ? 6'd2 : 6'd1);

  always_ff @(posedge clk_i) begin
    at_origin <= probed.closes ? noted(at_probe, probe_i.thread.note, probe_i.node) : at_probe;
    closure_at_origin <= probed;

    {at_lookup, closure_at_lookup} <= {at_origin, closure_at_origin};
    size_q <= origin_i.node.best < 0 ? -origin_i.node.best : origin_i.node.best;
    if (!closure_at_origin.again) margin_q <= first_margin(origin_i.job, origin_i.index);
    else margin_q <= at_origin.margin >= Certain / 2 ? Certain : at_origin.margin << 1;

    {at_make, closure_at_make} <= {at_lookup, closure_at_lookup};
    if (closure_at_lookup.closes) at_make.margin <= margin_q;
    if (lookup_i.job.proves && size_q >= score_t'(LeastMateScore)) closure_at_make.last <= 1'b1;
    // An edge among the mates opens fully, so that a mate is never a mere bound.
    wide_q <= wide_t'(size_q) + wide_t'(margin_q) >= wide_t'(Certain);
    below_q <= lookup_i.node.best - margin_q;
    above_q <= lookup_i.node.best + margin_q;
    next_depth_q <= stepped > 6'(lookup_i.job.last_depth) ? lookup_i.job.last_depth : stepped[4:0];
    if (lookup_i.thread.job_task == TaskLoad) deepest_q[lookup_i.job.team] <= '0;
    else if (finishes && at_lookup.depth > deepest) deepest_q[lookup_i.job.team] <= at_lookup.depth;
  end

  root_t closed;
  logic opens;

  assign opens = wide_q || (!closure_at_make.again && next_depth_q < AspirationDepth);

  always_comb begin
    closed = at_make;
    if (closure_at_make.again) begin
      if (closure_at_make.low) closed.alpha = opens ? -Infinity : below_q;
      else closed.beta = opens ? Infinity : above_q;
      // Its move stands, but no longer has the score that it had.
      if (closure_at_make.low && at_make.report.length != 0) begin
        {closed.report.bound, closed.report.score} = {BoundUpper, make_i.node.best};
        {closed.report.depth, closed.report.whole, closed.news} = {at_make.depth, 2'b01};
      end
    end else begin
      if (make_i.node.best_move == '0) begin
        closed.report.bound = closure_at_make.low ? BoundUpper :
            closure_at_make.high ? BoundLower : BoundExact;
        {closed.report.score, closed.report.depth} = {make_i.node.best, at_make.depth};
        closed.report.length = '0;
      end
      {closed.report.whole, closed.news} = 2'b11;
      closed.depth = next_depth_q;
      if (make_i.job.margin != 0) begin
        closed.alpha = opens ? -Infinity : below_q;
        closed.beta = opens ? Infinity : above_q;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    at_threats <= closure_at_make.closes && closure_at_make.scored ? closed : at_make;
    ends_at_threats <= !closure_at_make.scored || (closure_at_make.last && !closure_at_make.again);
  end

  qd_delay #(
      .Clocks(AtDecide - AtThreats)
  ) u_ends (
      .clk_i,
      .data_i(ends_at_threats),
      .data_o(ends_o)
  );

endmodule
