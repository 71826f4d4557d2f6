// The card's clock. This is plain Verilog with its dividers as macros, because Yosys's SystemVerilog
// reader cannot pass parameters to a vendor cell.
module ecp5_pll (
    input  wire clk_i,
    output wire clk_o,
    output wire locked_o
);

  // The loop runs through an output of its own, so the clock need not be a multiple of the phase
  // detector's rate.
  wire feedback;

  // The loop filter is as Project Trellis's ecppll sets it.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(`INPUT_DIVIDER),
      .CLKFB_DIV(1),
      .CLKOP_DIV(`FEEDBACK_DIVIDER),
      .CLKOP_CPHASE(`FEEDBACK_DIVIDER - 1),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOS_DIV(`OUTPUT_DIVIDER),
      .CLKOS_CPHASE(`OUTPUT_DIVIDER - 1),
      .CLKOS_ENABLE("ENABLED"),
      .FEEDBK_PATH("CLKOP")
  ) u_pll (
      .CLKI(clk_i),
      .CLKFB(feedback),
      .CLKOP(feedback),
      .CLKOS(clk_o),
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

// Sends a clock out inverted, from the register in its pin.
module ecp5_inverted_clock (
    input  wire clk_i,
    output wire pin_o
);

  ODDRX1F u_register (
      .SCLK(clk_i),
      .RST(1'b0),
      .D0(1'b0),
      .D1(1'b1),
      .Q(pin_o)
  );

endmodule
