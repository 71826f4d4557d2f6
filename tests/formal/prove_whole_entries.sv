// Each way of the table gives the whole of the entry last written at its index, though block RAM
// may mix two. The solver chooses which index to watch.
module prove_whole_entries
  import qd_stage_pkg::*;
  import qd_table_pkg::*;
(
    input logic       clk_i,
    input logic [4:0] choice_i
);

  localparam int DeepBits = 5;

  logic chosen_q = 1'b0;
  logic [DeepBits-1:0] watched_q;

  always_ff @(posedge clk_i) if (!chosen_q) {chosen_q, watched_q} <= {1'b1, choice_i};

  // An unconnected input is free.
  qd_table #(.DeepBits(DeepBits)) ways (.clk_i);

  for (genvar w = 0; w < 3; w++) begin : g_way
    localparam int Dropped = w == int'(Recent) ? 1 : 0;
    logic known_q = 1'b0;
    logic asked_q, writes, reads;
    entry_t last_q;

    assign writes = chosen_q && ways.writes_q[w] && ways.written_q[w] >> Dropped == watched_q;
    assign reads = ways.indexes_q[w] >> Dropped == watched_q;

    always_ff @(posedge clk_i) begin
      if (writes) {known_q, last_q} <= {1'b1, ways.entry_o};
      asked_q <= reads;
    end

    always_comb begin
      if (known_q && asked_q) assert (ways.g_way[w].entry == last_q);
      cover (known_q && writes && reads && ways.entry_o != last_q);
    end
  end

endmodule
