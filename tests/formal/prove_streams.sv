// The streams of the core, a lane's reply buffer, the framer and the TLP sender keep the
// valid/ready rule, and replies are never interleaved. An unconnected input is free.
module prove_streams
  import qd_lane_pkg::*;
(
    input logic clk_i,
    input logic reset_i
);

  logic rst_ni;
  any_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_no(rst_ni)
  );

  `define RULES(name, valid, ready, data) \
      stream_rules #(66) name (clk_i, rst_ni, valid, ready, 66'(data))

  qd_core #(
      .Lanes(2),
      .Search(1'b0)
  ) core (
      .clk_i,
      .rst_ni
  );

  `RULES(u_arrived, core.arrived_valid, core.arrived_ready, core.arrived);
  `RULES(u_answer, core.answer_valid, core.answer_ready, core.answer);
  `RULES(u_queued, core.queued_valid, core.queued_ready, core.queued);
  `RULES(u_job, core.job_valid, core.job_ready, core.job);
  `RULES(u_merged, core.merged_valid, core.merged_ready, core.merged);
  `RULES(u_reply, core.reply_valid_o, core.reply_ready_i, {core.reply_last_o, core.reply_word_o});
  for (genvar s = 0; s < 3; s++) begin : g_source
    `RULES(u_source, core.source_valid[s], core.source_ready[s], core.sources[s]);
  end

  logic [2:0] midway_q, transfers;
  assign transfers = core.source_valid & core.source_ready;

  always_ff @(posedge clk_i) begin
    if (transfers != '0) midway_q <= core.merged.last ? '0 : transfers;
    if (!rst_ni) midway_q <= '0;
  end

  always_comb begin
    if (rst_ni) begin
      assert ($countones(transfers | midway_q) <= 1);
      assert ((transfers != '0) == (core.merged_valid && core.merged_ready));
      cover (midway_q[0] && !core.source_valid[0] && core.source_valid[1]);
    end
  end

  qd_reply_buffer reply_buffer (
      .clk_i,
      .rst_ni
  );

  `RULES(u_reply_buffer, reply_buffer.valid_o, reply_buffer.ready_i, reply_buffer.beat_o);

  qd_framer framer (
      .clk_i,
      .rst_ni
  );

  `RULES(u_framer, framer.valid_o, framer.ready_i, framer.byte_o);

  qd_tlp_sender sender (
      .clk_i,
      .rst_ni
  );

  `RULES(u_sender, sender.valid_o, sender.ready_i, {sender.data_o, sender.both_o, sender.last_o});

endmodule
