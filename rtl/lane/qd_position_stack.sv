// Each context's stack of positions. A frame is written once, when its move is made; a cursor is
// written back after every pass. So unmaking a move only decrements the ply.
module qd_position_stack
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
(
    input logic     clk_i,
    input context_t fetching_i,            // the context in the fetch stage
    input slot_t    slots_i   [Contexts],
    /* verilator lint_off UNUSEDSIGNAL */
    input guest_t   guest_i,
    /* verilator lint_on UNUSEDSIGNAL */

    // For the array, in the operand stage.
    output frame_t      frame_o,
    output cursor_t     cursor_o,
    output check_info_t check_info_o,

    // From the array.
    input frame_t      frame_i,
    input cursor_t     cursor_i,
    input check_info_t check_info_i
);

  localparam int NodeBits = $bits(context_t) + $bits(ply_t);

  ply_t made_ply;
  assign made_ply = new_ply(slots_i[ReportLatency].phase, slots_i[ReportLatency].ply);

  qd_ram #(
      .Width($bits(frame_t)),
      .AddressBits(NodeBits)
  ) u_frames (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({
        in_stage(fetching_i, ReportLatency), guest_i.makes ? guest_i.made_ply : made_ply
      }),
      .write_data_i(frame_i),
      .read_i(1'b1),
      .read_address_i({
        fetching_i, guest_i.fetches ? guest_i.fetched_ply : slots_i[FetchStage].ply
      }),
      .read_data_o(frame_o)
  );

  cursor_t stored;

  qd_ram #(
      .Width($bits(cursor_t)),
      .AddressBits(NodeBits)
  ) u_cursors (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, CursorLatency), slots_i[CursorLatency].ply}),
      .write_data_i(cursor_i),
      .read_i(1'b1),
      .read_address_i({fetching_i, slots_i[FetchStage].ply}),
      .read_data_o(stored)
  );

  always_comb begin
    cursor_o = stored;
    if (slots_i[OperandStage].new_node) {cursor_o.done, cursor_o.masked, cursor_o.promotion} = '0;
  end

  qd_ram #(
      .Width($bits(check_info_t)),
      .AddressBits($bits(context_t))
  ) u_check_infos (
      .clk_i,
      .write_i(slots_i[CheckInfoLatency].phase == ScanEnemy),
      .write_address_i(in_stage(fetching_i, CheckInfoLatency)),
      .write_data_i(check_info_i),
      .read_i(1'b1),
      .read_address_i(fetching_i),
      .read_data_o(check_info_o)
  );

endmodule
