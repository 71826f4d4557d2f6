// Each context's stack of nodes. A frame is written once, when its move is made; a cursor is
// written back after every pass. So going up or down the tree is only a change of ply.
module qd_stacks
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
(
    input logic     clk_i,
    input context_t fetching_i,  // the context in the fetch stage
    input turn_t    turns_i[Contexts],

    // For the array, in the catch stage.
    output frame_t  frame_o,
    output cursor_t cursor_o,
    output survey_t survey_o,

    // From the array.
    input frame_t  frame_i,
    input cursor_t cursor_i,
    input survey_t survey_i
);

  localparam int NodeBits = $bits(context_t) + $bits(ply_t);

  ply_t made_ply;
  assign made_ply = new_ply(turns_i[ReportLatency].phase, turns_i[ReportLatency].ply);

  qd_ram #(
      .Width($bits(frame_t)),
      .AddressBits(NodeBits)
  ) u_frames (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, ReportLatency), made_ply}),
      .write_data_i(frame_i),
      .read_i(1'b1),
      .read_address_i({fetching_i, turns_i[FetchStage].ply}),
      .read_data_o(frame_o)
  );

  cursor_t stored;

  qd_ram #(
      .Width($bits(cursor_t)),
      .AddressBits(NodeBits)
  ) u_cursors (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, CursorLatency), turns_i[CursorLatency].ply}),
      .write_data_i(cursor_i),
      .read_i(1'b1),
      .read_address_i({fetching_i, turns_i[FetchStage].ply}),
      .read_data_o(stored)
  );

  always_comb begin
    cursor_o = stored;
    if (turns_i[CatchStage].fresh) {cursor_o.done, cursor_o.masked, cursor_o.promotion} = '0;
  end

  qd_ram #(
      .Width($bits(survey_t)),
      .AddressBits($bits(context_t))
  ) u_surveys (
      .clk_i,
      .write_i(turns_i[SurveyLatency].phase == Survey),
      .write_address_i(in_stage(fetching_i, SurveyLatency)),
      .write_data_i(survey_i),
      .read_i(1'b1),
      .read_address_i(fetching_i),
      .read_data_o(survey_o)
  );

endmodule
