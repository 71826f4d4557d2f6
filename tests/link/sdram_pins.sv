// The ULX3S's top level, with the SDRAM's end of the data bus.
module sdram_pins (
    input  logic clk_i,
    input  logic button_ni,
    output logic done_o,
    output logic wrong_o,

    output logic        chip_clk_o,
    output logic        enabled_o,      // clocked, selected and not masked
    output logic [ 2:0] command_o,
    output logic [ 1:0] bank_o,
    output logic [12:0] address_o,
    output logic        driven_o,       // by the FPGA
    output logic [15:0] data_o,
    input  logic        chip_drives_i,
    input  logic [15:0] chip_data_i
);

  logic clock_enable, select_n;
  logic [1:0] mask;
  logic [2:0] leds;
  wire [15:0] bus;

  assign bus = chip_drives_i ? chip_data_i : 'z;
  assign {driven_o, data_o} = {bus !== 'z, bus};
  assign enabled_o = clock_enable && !select_n && mask == '0;
  assign {done_o, wrong_o} = {leds[0], leds[2]};

  ulx3s u_board (
      .clk_i,
      .button_ni,
      .rx_i(1'b1),
      .tx_o(),
      .leds_o(leds),
      .wifi_gpio0_o(),
      .wifi_strap_i(1'b1),
      .sdram_clk_o(chip_clk_o),
      .sdram_cke_o(clock_enable),
      .sdram_cs_no(select_n),
      .sdram_command_no(command_o),
      .sdram_bank_o(bank_o),
      .sdram_address_o(address_o),
      .sdram_mask_o(mask),
      .sdram_data_io(bus)
  );

endmodule
