// Drives a 16-bit SDRAM of 4 banks, 8,192 rows and 512 columns, at 64 to 65 MHz. Each access is a
// burst of four words with auto-precharge, at a CAS latency of 2, so each takes a fixed time. Every
// pin is registered.
module qd_sdram_controller
  import qd_table_pkg::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    output logic started_o, // from `StartClocks` after reset

    // At most one of the three is taken, in a clock with idle_o. The caller times the refreshes.
    output logic              idle_o,
    input  logic              refresh_i,
    input  logic              read_i,
    input  logic              write_i,
    input  logic [21:0]       burst_i,
    input  logic [ 3:0][15:0] words_i,    // two clocks after write_i

    // Nine clocks after read_i.
    output logic             arrived_o,
    output logic [3:0][15:0] words_o,

    output sdram_pins_t        sdram_o,
    input  logic        [15:0] sdram_i
);

  localparam logic [12:0] AllBanks = 13'h400;  // the same bit asks for auto-precharge
  localparam logic [12:0] Mode = 13'b000_0_00_010_0_010;  // CAS latency 2, bursts of 4 in order
  localparam int ArrivalClocks = 9;

  logic [$clog2(StartClocks)-1:0] start_q;
  logic [3:0] left_q;
  logic [ArrivalClocks:1] reads_q;
  logic [5:1] writes_q;
  logic [6:0] column_q;
  logic [3:1][15:0] unsent_q;
  logic setting_up;

  assign setting_up = !started_o && int'(start_q) >= PauseClocks && start_q[2:0] == 0;
  assign idle_o = started_o && left_q == 0;
  assign arrived_o = reads_q[ArrivalClocks];

  always_ff @(posedge clk_i) begin
    if (!started_o) start_q <= start_q + 1'b1;
    if (int'(start_q) == StartClocks - 1) started_o <= 1'b1;
    if (left_q != 0) left_q <= left_q - 1'b1;
    reads_q <= {reads_q[ArrivalClocks-1:1], idle_o && read_i};
    writes_q <= {writes_q[4:1], idle_o && write_i};

    sdram_o.command <= SdramNop;
    if (setting_up) begin
      // A precharge, 14 refreshes, and the mode.
      sdram_o.command <= start_q[6:3] == '0 ? SdramPrecharge :
          start_q[6:3] == '1 ? SdramLoadMode : SdramRefresh;
      {sdram_o.bank, sdram_o.address} <= {2'b00, start_q[6:3] == '0 ? AllBanks : Mode};
    end else if (idle_o && (read_i || write_i)) begin
      sdram_o.command <= SdramActivate;
      {sdram_o.address, sdram_o.bank, column_q} <= burst_i;
      left_q <= read_i ? 4'(ReadClocks - 1) : 4'(WriteClocks - 1);
    end else if (idle_o && refresh_i) begin
      sdram_o.command <= SdramRefresh;
      left_q <= 4'(RefreshClocks - 1);
    end else if (reads_q[2] || writes_q[2]) begin
      sdram_o.command <= reads_q[2] ? SdramRead : SdramWrite;
      sdram_o.address <= AllBanks | 13'({column_q, 2'b00});
    end

    sdram_o.drives <= writes_q[5:2] != '0;
    {unsent_q, sdram_o.data} <= writes_q[2] ? words_i : 64'(unsent_q);
    words_o <= {sdram_i, words_o[3:1]};

    if (!rst_ni) begin
      {start_q, started_o, left_q, reads_q, writes_q, sdram_o.drives} <= '0;
      sdram_o.command <= SdramNop;
    end
  end

`ifdef QD_ASSERTIONS
  `QD_ASSERTIONS_AFTER_RESET()
  `QD_ASSERT_IF(OneAtATime, idle_o, $onehot0({refresh_i, read_i, write_i}))
`endif

endmodule
