// The card's clock. This is plain Verilog with its dividers as macros, because Yosys's SystemVerilog
// reader cannot pass parameters to a vendor cell.
module ecp5_pll (
    input  wire clk_i,
    output wire clk_o,
    output wire locked_o
);

  // The loop filter and the phase are as Project Trellis's ecppll sets them.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(`INPUT_DIVIDER),
      .CLKFB_DIV(`FEEDBACK_DIVIDER),
      .CLKOP_DIV(`OUTPUT_DIVIDER),
      .CLKOP_CPHASE((`OUTPUT_DIVIDER - 1) / 2),
      .CLKOP_ENABLE("ENABLED"),
      .FEEDBK_PATH("CLKOP")
  ) u_pll (
      .CLKI(clk_i),
      .CLKFB(clk_o),
      .CLKOP(clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0),
      .PHASESEL0(1'b0),
      .PHASESEL1(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1),
      .PLLWAKESYNC(1'b0),
      .ENCLKOP(1'b0)
  );

endmodule
