// qd_core with a ULX3S's SDRAM, as it is once the sweep that follows a reset has ended. That sweep
// takes 42 million clocks, so the chip's model starts empty instead.
module qd_swept_core (
    input logic clk_i,
    input logic rst_ni,

    input  logic        request_valid_i,
    output logic        request_ready_o,
    input  logic [31:0] request_word_i,
    input  logic        request_last_i,
    output logic        reply_valid_o,
    input  logic        reply_ready_i,
    output logic [31:0] reply_word_o,
    output logic        reply_last_o,

    output logic [ 2:0] sdram_command_o,
    output logic [ 1:0] sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic        sdram_drives_o,
    output logic [15:0] sdram_data_o,
    input  logic [15:0] sdram_i
);

  localparam int SlotBits = 22;

  qd_table_pkg::sdram_pins_t sdram_o;
  assign {sdram_command_o, sdram_bank_o, sdram_address_o, sdram_drives_o, sdram_data_o} = sdram_o;

  qd_core #(.SdramSlotBits(SlotBits)) u_core (.*);

  `define SDRAM u_core.g_lane[0].u_lane.g_deepen.u_deepen.u_barrel.g_sdram.u_sdram

  always @(posedge clk_i) begin
    if (!rst_ni) release `SDRAM.swept_q;
    else if (`SDRAM.started) force `SDRAM.swept_q = '1;
  end

endmodule
