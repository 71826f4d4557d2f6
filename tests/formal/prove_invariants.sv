// The RTL's own assertions hold, whatever the inputs, in the modules that no other proof includes.
// An unconnected input is free.
module prove_invariants (
    input logic clk_i,
    input logic reset_i
);

  logic rst_ni;
  any_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_no(rst_ni)
  );

  qd_link link (
      .clk_i,
      .rst_ni
  );
  qd_uart uart (
      .clk_i,
      .rst_ni
  );
  qd_status_leds #(
      .ClockKhz(1)
  ) leds (
      .clk_i,
      .rst_ni
  );
  qd_transfer_ender #(
      .GapClocks(5)
  ) ender (
      .clk_i,
      .rst_ni
  );
  qd_pcie_endpoint endpoint (
      .clk_i,
      .rst_ni
  );
  qd_request_decoder decoder (
      .clk_i,
      .rst_ni
  );
  qd_job_loader loader (
      .clk_i,
      .rst_ni
  );
  qd_move_picker picker (.clk_i);
  qd_reset_sync reset_sync (.clk_i);

  always_comb begin
    if (rst_ni) begin
      cover (link.frame_valid && link.frame_ready);
      cover (endpoint.asked && endpoint.completion_sent);
      cover (ender.last_o);
      cover (loader.loaded_o);
    end
  end

endmodule
