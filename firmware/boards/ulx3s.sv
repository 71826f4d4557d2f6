// The ULX3S, with any size of FPGA.
module ulx3s (
    input  logic       clk_i,
    input  logic       button_ni,     // PWR
    input  logic       rx_i,
    output logic       tx_o,
    output logic [2:0] leds_o,        // alive, traffic, error
    output logic       wifi_gpio0_o,
    input  logic       wifi_strap_i,  // here only for its pull-up

    output logic        sdram_clk_o,
    output logic        sdram_cke_o,
    output logic        sdram_cs_no,
    output logic [ 2:0] sdram_command_no,  // RAS#, CAS# and WE#, from the highest bit
    output logic [ 1:0] sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic [ 1:0] sdram_mask_o,
    inout  wire  [15:0] sdram_data_io
);

  // Left low, this makes boards up to v3.0 reboot.
  assign wifi_gpio0_o = 1'b1;

  logic card_clk;
  qd_table_pkg::sdram_pins_t sdram;
  logic [15:0] read_q;
  logic [2:0] leds;

  assign {sdram_cke_o, sdram_mask_o} = 3'b100;
  assign sdram_cs_no = qd_board_pkg::SdramSlotBits == 0;
  assign {sdram_command_no, sdram_bank_o, sdram_address_o} = {
    sdram.command, sdram.bank, sdram.address
  };
  assign sdram_data_io = sdram.drives ? sdram.data : 'z;

  // The chip's clock is inverted, so it takes each command in mid-clock, and its data is taken there.
  ecp5_inverted_clock u_sdram_clock (
      .clk_i(card_clk),
      .pin_o(sdram_clk_o)
  );

  always_ff @(negedge card_clk) read_q <= sdram_data_io;

  // nextpnr reports only the slowest output, so every one is held to the SDRAM's limit.
  always_ff @(posedge card_clk) leds_o <= leds;

  ecp5_card u_card (
      .clk_i,
      .reset_i(!button_ni),
      .rx_i,
      .tx_o,
      .alive_o(leds[0]),
      .traffic_o(leds[1]),
      .error_o(leds[2]),
      .card_clk_o(card_clk),
      .sdram_o(sdram),
      .sdram_i(read_q)
  );

endmodule
