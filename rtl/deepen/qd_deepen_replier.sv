// Sends the replies of deepen, exchange and network jobs, one at a time. It takes a context's
// report as the context goes by, and copies the line before any pass can change it.
module qd_deepen_replier
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_lane_pkg::Contexts;
  import qd_lane_pkg::context_t;
  import qd_lane_pkg::beat_t;
  import qd_lane_pkg::tag_t;
  import qd_score_pkg::*;
  import qd_table_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic       new_age_i,
    input logic [3:0] age_i,

    input  pass_t              rank_i,
    input  root_report_t       report_i,
    input  logic               has_news_i,
    output logic               told_o,
    output logic               replied_o,
    output context_t           line_context_o,
    output logic         [3:0] line_index_o,
    input  move_t              line_move_i,

    input pass_t   enter_i,
    input logic    shares_i,
    input record_t shared_i,

    input  logic    answer_valid_i,
    output logic    answer_ready_o,
    input  tag_t    answer_tag_i,
    input  status_t answer_i,

    input  logic       wish_valid_i,
    output logic       wish_ready_o,
    input  tag_t       wish_tag_i,
    input  wish_word_t wish_i,

    output logic  valid_o,
    input  logic  ready_i,
    output beat_t beat_o
);

  typedef enum logic [2:0] {
    Free,
    Gathering,  // each context in turn may give a report
    Copying,    // for 16 clocks
    Tallying,
    Sending
  } state_e;

  state_e state_q;
  reply_header_t header_q;
  traffic_word_t traffic_q;
  word_t nodes_q;
  logic [5:0] most_entries_q;
  depth_t entry_depth_q, report_depth_q;
  context_t turn_q;
  logic [4:0] turns_q;
  logic exchanges;

  assign exchanges = header_q.opcode == OpcodeExchange;

  // ---- Taking a job, and reports ----

  task_e job_task;
  logic rewriting, worth_telling, examines, captures, gathered;

  assign job_task = rank_i.thread.job_task;
  assign replied_o = rst_ni && state_q == Free && job_task == TaskReply;
  assign answer_ready_o = state_q == Free && !replied_o;
  assign wish_ready_o = answer_ready_o && !answer_valid_i;

  assign rewriting =
      rank_i.ply == 0 && job_task inside {TaskLine, TaskMalus, TaskFlip, TaskFlipBack};
  assign worth_telling = has_news_i && !rewriting && rank_i.job.shared && rank_i.job.age == age_i &&
      !(job_task inside {TaskIdle, TaskEnd, TaskReply}) && report_depth_q != 0 &&
      (report_i.depth >= report_depth_q || report_i.score >= score_t'(LeastMateScore) ||
       report_i.score <= -score_t'(LeastMateScore));
  assign examines = state_q == Gathering && rank_i.index == turn_q;
  assign told_o = examines && worth_telling;
  assign captures = told_o || (replied_o && rank_i.thread.status == StatusOk);
  assign gathered = int'(turns_q) == Contexts || int'(traffic_q.reports) == MaxReports;

  report_word_t report_q;
  move_t first_q, earlier_q, move;
  logic [5:0] base_q, words_q;  // of this report, and of all
  logic [3:0] copied;

  assign copied = line_index_o - 1'b1;
  assign move = copied == 0 ? first_q : line_move_i;

  logic [5:0] sent_record_q;
  word_t record_word;

  qd_lut_ram #(
      .Width($bits(word_t)),
      .AddressBits($bits(words_q))
  ) u_reports (
      .clk_i,
      .write_i(state_q == Copying && line_index_o <= report_q.moves),
      .write_address_i(line_index_o == 0 ? base_q : base_q + 6'(copied[3:1]) + 1'b1),
      .write_data_i(line_index_o == 0 ? report_q :
                    copied[0] ? {1'b0, move, 1'b0, earlier_q} : word_t'(move)),
      .read_address_i(sent_record_q),
      .read_data_o(record_word)
  );

  // ---- The words of the reply ----

  typedef enum logic [2:0] {
    HeaderWord,
    NodesWord,
    TrafficWord,
    KeyWord,
    CheckWord,
    VerdictWord,
    ReportWord
  } word_e;

  word_e word_q;
  logic [7:0] left_q;
  logic [5:0] entries, entries_left_q;
  logic sends;
  word_t nodes;
  logic [15:0] offered;
  logic [8:0] waiting;
  record_t record;

  qd_exports u_exports (
      .clk_i,
      .rst_ni,
      .new_age_i,
      .age_i,
      .least_depth_i(entry_depth_q),
      .enter_i,
      .shares_i,
      .shared_i,
      .tallies_i(state_q == Tallying),
      .keeps_i(state_q inside {Tallying, Sending}),
      .nodes_o(nodes),
      .offered_o(offered),
      .waiting_o(waiting),
      .takes_i(sends && word_q == VerdictWord),
      .record_o(record)
  );

  assign entries = waiting < 9'(most_entries_q) ? waiting[5:0] : most_entries_q;

  // A product would be given a multiplier, which is far away and slow.
  logic [7:0] entry_words;
  assign entry_words = 8'({entries, 1'b0}) + 8'(entries);
  if (EntryLayoutWords != 3) begin : g_check
    $error("an entry's words are counted as three");
  end
  assign valid_o = state_q == Sending;
  assign sends = valid_o && ready_i;

  always_comb begin
    reply_header_t header;
    header = header_q;
    header.length = left_q;
    beat_o.last = left_q == 0;
    unique case (word_q)
      HeaderWord: beat_o.word = header;
      NodesWord: beat_o.word = nodes_q;
      TrafficWord: beat_o.word = traffic_q;
      KeyWord: beat_o.word = record.key.high;
      CheckWord: begin
        beat_o.word = check_word_t'{
            key: record.key.low,
            depth: record.depth,
            bound: record.bound,
            default: '0
        };
      end
      VerdictWord:
      beat_o.word = verdict_word_t'{move: record.move, score: record.score, default: '0};
      default: beat_o.word = record_word;
    endcase
  end

  always_ff @(posedge clk_i) begin
    line_index_o <= state_q == Copying ? line_index_o + 1'b1 : '0;
    earlier_q <= move;
    if (state_q != Sending) begin
      word_q <= HeaderWord;
      sent_record_q <= '0;
    end

    unique case (state_q)
      Free: begin
        {traffic_q, turns_q, base_q, words_q, left_q, header_q} <= '0;
        nodes_q <= rank_i.thread.nodes_wrapped ? '1 : rank_i.thread.nodes;
        if (replied_o) begin
          {header_q.tag, header_q.opcode} <= {rank_i.job.tag, OpcodeDeepen};
          header_q.status <= rank_i.thread.status;
          state_q <= captures ? Copying : Sending;
        end else if (answer_valid_i) begin
          {header_q.tag, header_q.opcode, header_q.status} <= {
            answer_tag_i, OpcodeLoadNetwork, answer_i
          };
          state_q <= Sending;
        end else if (wish_valid_i) begin
          {header_q.tag, header_q.opcode} <= {wish_tag_i, OpcodeExchange};
          {most_entries_q, entry_depth_q} <= {wish_i.entries, wish_i.entry_depth};
          report_depth_q <= wish_i.report_depth;
          state_q <= Gathering;
        end
      end
      Gathering: begin
        if (examines) begin
          {turn_q, turns_q} <= {turn_q + 1'b1, turns_q + 1'b1};
          traffic_q.reports <= traffic_q.reports + 3'(told_o);
          if (told_o) state_q <= Copying;
          else if (int'(turns_q) == Contexts - 1) state_q <= Tallying;
        end
      end
      Copying: begin
        words_q <= base_q + 6'((5'(report_q.moves) + 5'd3) >> 1);
        left_q <= 8'(words_q) + 8'(DeepenReplyReport);
        if (line_index_o == '1) begin
          base_q <= words_q;
          state_q <= !exchanges ? Sending : gathered ? Tallying : Gathering;
        end
      end
      Tallying: begin
        {nodes_q, traffic_q.offered} <= {nodes, offered};
        {traffic_q.entries, entries_left_q} <= {2{entries}};
        left_q <= 8'(ExchangeReplyWords) + 8'(words_q) + entry_words;
        state_q <= Sending;
      end
      default: begin
        if (sends) begin
          left_q <= left_q - 1'b1;
          if (beat_o.last) state_q <= Free;
          unique case (word_q)
            NodesWord: word_q <= exchanges ? TrafficWord : ReportWord;
            TrafficWord, VerdictWord: begin
              word_q <= entries_left_q == 0 ? ReportWord : KeyWord;
              entries_left_q <= entries_left_q - 1'b1;
            end
            ReportWord: sent_record_q <= sent_record_q + 1'b1;
            default: word_q <= word_e'(word_q + 1'b1);
          endcase
        end
      end
    endcase

    if (state_q != Copying) begin
      line_context_o <= rank_i.index;
      first_q <= report_i.move;
      report_q <= '{
          score: report_i.score,
          bound: report_i.bound,
          depth: report_i.depth,
          whole: report_i.whole,
          reporter: rank_i.job.shared ? rank_i.index : '0,
          moves: report_i.length
      };
    end

    if (!rst_ni) begin
      state_q <= Free;
      {turn_q, entry_depth_q} <= '0;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_STREAM(ReplyHeld, valid_o, ready_i, beat_o)
`endif

endmodule
