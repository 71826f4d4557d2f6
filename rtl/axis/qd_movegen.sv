// The move generator as a core of its own: positions in, and lists of legal moves out, in the same
// order, on AXI4-Stream ports. docs/core.md is its datasheet.
//
// Eight positions take turns at the array. Each gets two null moves, as a lane's job does: one to
// see that the enemy is not in check, and one back to scan it. Then each pass gives a move.
module qd_movegen
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_movegen_pkg::*;
(
    input logic aclk,
    input logic aresetn, // synchronous

    // Ready waits for valid, and comes from a register.
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [287:0] s_axis_tdata,

    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [31:0] m_axis_tdata,
    output logic        m_axis_tlast
);

  logic clk_i, rst_ni;
  assign {clk_i, rst_ni} = {aclk, aresetn};

  // What a pass does, and so also what a slot's next pass is to do.
  typedef enum logic [2:0] {
    Free,
    Wait,
    Refuse,
    ScanEnemy,
    ScanRoot,
    MakeMove
  } task_e;

  // ---- Two clocks before stage 0: choose the pass of the slot whose turn it is ----

  setup_t setup;
  position_t position;
  logic checked, bad, loads;
  slot_t turn_q, loading_q;
  task_e due_q[Slots];
  task_e chosen;
  logic [Slots-1:0] room, sent, black_q, in_check_q;
  maybe_file_t en_passant_q[Slots];

  assign setup = s_axis_tdata;

  qd_movegen_input u_input (
      .clk_i,
      .rst_ni,
      .valid_i(s_axis_tvalid),
      .setup_i(setup),
      .taken_i(s_axis_tready),
      .checked_o(checked),
      .bad_o(bad),
      .position_o(position)
  );

  assign loads = checked && !s_axis_tready && turn_q == loading_q && due_q[turn_q] == Free;

  always_comb begin
    chosen = due_q[turn_q];
    if (chosen == MakeMove && !room[turn_q]) chosen = Wait;
    if (loads) chosen = bad ? Refuse : ScanEnemy;
  end

  // ---- Stages 0 to 11: the array ----

  task_e fetched_q;
  task_e [ReportLatency:0] tasks_q;  // by stage
  slot_t fetched, reporting;
  command_t command_q;
  frame_t frame, frame_q, new_frame;
  cursor_t cursor_q, old_cursor, new_cursor;
  /* verilator lint_off UNUSEDSIGNAL */
  report_t report;
  /* verilator lint_on UNUSEDSIGNAL */

  assign fetched = turn_q - 1'b1;
  assign reporting = turn_q - slot_t'(2 + ReportLatency);

  qd_ram #(
      .Width($bits(frame_t)),
      .AddressBits($bits(slot_t))
  ) u_frames (
      .clk_i,
      .write_i(tasks_q[ReportLatency] inside {ScanEnemy, ScanRoot}),
      .write_address_i(reporting),
      .write_data_i(new_frame),
      .read_i(1'b1),
      .read_address_i(turn_q),
      .read_data_o(frame)
  );

  qd_delay #(
      .Width($bits(cursor_t)),
      .Clocks(CursorLatency)
  ) u_cursors (
      .clk_i,
      .data_i(cursor_q),
      .data_o(old_cursor)
  );

  always_ff @(posedge clk_i) begin
    frame_q <= frame;
    if (s_axis_tready) frame_q.position <= position;
    command_q <= '{
        null_move: fetched_q != MakeMove,
        en_passant: fetched_q == ScanRoot ? en_passant_q[fetched] : '0,
        movegen_config: '{mode: qd_wire_pkg::ModeAll, default: '0}
    };
    cursor_q <= tasks_q[CursorLatency] == MakeMove ? new_cursor : old_cursor;
    if (fetched_q == ScanRoot) cursor_q <= '0;
  end

  /* verilator lint_off PINCONNECTEMPTY */
  qd_array u_array (
      .clk_i,
      .command_i(command_q),
      .frame_i(frame_q),
      .cursor_i(cursor_q),
      .check_info_i('0),
      .steer_i('0),
      .detail_o(),
      .cursor_o(new_cursor),
      .check_info_o(),
      .report_o(report),
      .frame_o(new_frame),
      .count_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- Stage 11: a move, or the trailer ----

  task_e reported;
  logic moving, refuses, ends;
  move_t move;
  qd_wire_pkg::move_word_t move_word;
  trailer_t trailer;

  // A slot's next pass has started by now, so one more follows the pass that ends its list.
  assign reported = tasks_q[ReportLatency];
  assign moving = reported == MakeMove && due_q[reporting] == MakeMove;
  assign refuses = reported == Refuse || (reported == ScanEnemy && report.checks.in_check);
  assign ends = refuses || (moving && !report.choice.moved && !report.choice.more);

  always_comb begin
    move = report.choice.move;
    if (black_q[reporting]) {move.to, move.from} = {mirrored(move.to), mirrored(move.from)};
  end

  assign move_word = '{
          move: move,
          capture: report.choice.capture,
          en_passant: report.choice.en_passant,
          castle: report.choice.castle,
          direct_check: report.checks.direct,
          discovered_check: report.checks.discovered,
          double_check: report.checks.double_check,
          default: '0
      };
  assign trailer = '{refused: refuses, in_check: !refuses && in_check_q[reporting], default: '0};

  qd_movegen_output u_output (
      .clk_i,
      .rst_ni,
      .write_i(ends || (moving && report.choice.moved)),
      .slot_i(reporting),
      .last_i(ends),
      .word_i(ends ? trailer : move_word),
      .room_o(room),
      .sent_o(sent),
      .valid_o(m_axis_tvalid),
      .ready_i(m_axis_tready),
      .last_o(m_axis_tlast),
      .word_o(m_axis_tdata)
  );

  always_ff @(posedge clk_i) begin
    turn_q <= turn_q + 1'b1;
    s_axis_tready <= loads;
    fetched_q <= chosen;
    tasks_q <= {tasks_q[ReportLatency-1:0], fetched_q};

    if (loads) begin
      loading_q <= loading_q + 1'b1;
      black_q[turn_q] <= setup.black_to_move;
      en_passant_q[turn_q] <= setup.en_passant;
    end
    if (reported == ScanRoot) in_check_q[reporting] <= report.checks.in_check;

    if (loads || chosen == ScanRoot) due_q[turn_q] <= Wait;
    if (reported == ScanEnemy) due_q[reporting] <= ScanRoot;
    if (reported == ScanRoot) due_q[reporting] <= MakeMove;
    if (ends) due_q[reporting] <= Wait;
    for (int slot = 0; slot < Slots; slot++) if (sent[slot] || !rst_ni) due_q[slot] <= Free;

    if (!rst_ni) begin
      {turn_q, loading_q, s_axis_tready} <= '0;
      fetched_q <= Free;
      tasks_q <= {(ReportLatency + 1) {Free}};
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(ScanIsAwaited, reported inside {Refuse, ScanEnemy, ScanRoot},
                due_q[reporting] == Wait)
`endif

endmodule
