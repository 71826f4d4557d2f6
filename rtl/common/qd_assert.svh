// Assertion macros. A module's assertions close it, inside `ifdef QD_ASSERTIONS, so they exist only
// for a tool that reads this file first, in the same compilation unit, and without SYNTHESIS.
//
// They are immediate assertions, which Verilator and Yosys read alike. Those under `ifndef FORMAL
// are left out of the proofs: they rest on a module's inputs, on a memory's contents, or on a
// counter too wide for the solver.
`ifndef SYNTHESIS
`define QD_ASSERTIONS

// The project's Verilated models define QD_ASSERT_BY_DPI, and turn a failure into a C++ exception.
`ifdef QD_ASSERT_BY_DPI
import "DPI-C" function void qd_assertion_failed(
  string file,
  string name,
  string scope
);
`define QD_CHECK(name, holds) \
  if (!(holds)) qd_assertion_failed(`__FILE__, `"name`", $sformatf("%m"));
`else
`define QD_CHECK(name, holds) name: assert (holds);
`endif

// Registers start with random values, so a scope first says when its assertions apply. With this,
// they apply outside reset, once there has been one.
`define QD_ASSERTIONS_AFTER_RESET(clk = clk_i, rst_n = rst_ni) \
  logic was_reset_q, checking; \
  initial was_reset_q = 1'b0; \
  always @(posedge clk) if (!rst_n) was_reset_q <= 1'b1; \
  assign checking = was_reset_q && rst_n;

// With this, they apply once a pipeline with no reset has filled.
`define QD_ASSERTIONS_AFTER_CLOCKS(clocks) \
  logic [clocks-1:0] filled_q; \
  logic checking; \
  initial filled_q = '0; \
  always @(posedge clk_i) filled_q <= ~(~filled_q << 1); \
  assign checking = filled_q[clocks-1];

`define QD_ASSERT(name, holds, clk = clk_i) \
  always @(posedge clk) if (checking) `QD_CHECK(name, holds)

// SVA's `when |-> holds`.
`define QD_ASSERT_IF(name, when, holds) \
  always @(posedge clk_i) if (checking && (when)) `QD_CHECK(name, holds)

// SVA's `when |=> holds`.
`define QD_ASSERT_NEXT(name, when, holds) \
  logic name``_due_q; \
  initial name``_due_q = 1'b0; \
  always @(posedge clk_i) name``_due_q <= checking && (when); \
  `QD_ASSERT_IF(name, name``_due_q, holds)

// SVA's `when |=> $stable(value)`.
`define QD_ASSERT_STABLE(name, when, value) \
  logic [$bits(value)-1:0] name``_past_q; \
  always @(posedge clk_i) name``_past_q <= value; \
  `QD_ASSERT_NEXT(name, when, value == name``_past_q)

// The valid/ready rule: valid and data hold until ready.
`define QD_ASSERT_STREAM(name, valid, ready, data) \
  `QD_ASSERT_STABLE(name, valid && !ready, {valid, data})

`endif
