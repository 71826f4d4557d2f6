// Functional coverage of the search, with the macro of corners.sv: what passes find and make.
module search_corners
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_node_pkg::*;
  import qd_pass_pkg::*;
(
    input logic clk_i,
    input logic rst_ni
);

  /* verilator lint_off UNUSEDSIGNAL */
  pass_t pass, entering;
  assign pass = qd_deepen.rank;
  assign entering = qd_deepen.enter;

  logic reset_q = 1'b0, running_q = 1'b0;
  always_ff @(posedge clk_i)
    {running_q, reset_q} <= {
      reset_q && qd_deepen.settled, reset_q || !rst_ni
    };

  logic picks, makes;
  assign picks = pass.thread.job_task == TaskPick;
  assign makes = entering.work.counted;

  `CORNER(shared_job, picks && pass.job.shared);
  `CORNER(isolated_job, picks && pass.job.isolated);
  `CORNER(proof, picks && pass.job.proves && !pass.job.all_checks);
  `CORNER(proof_by_checks, picks && pass.job.all_checks);
  `CORNER(listed_root_moves, picks && pass.ply == 0 && pass.job.root_moves != 0);
  `CORNER(null_move, pass.thread.job_task == TaskNullMove);
  `CORNER(re_search, pass.thread.job_task == TaskWiden);
  `CORNER(move_of_two_passes, pass.thread.job_task == TaskFinishMove);
  `CORNER(wait_for_the_sdram, pass.thread.job_task == TaskAwait);
  `CORNER(singular_search, picks && pass.node.phase == InSingular);
  `CORNER(full_stack_in_search, makes && int'(entering.ply) == MaxSearchPly - 1);
  `CORNER(under_promotion, makes && entering.node.attempt.move.promotion == Knight);
  `CORNER(abort_in_search, makes && qd_deepen.aborted_i);
  `CORNER(entry_from_the_host, qd_deepen.imported);
  `CORNER(entry_for_the_host, qd_deepen.shares);
  `CORNER(report_in_an_exchange, qd_deepen.told);
  `CORNER(new_age_during_a_job, qd_deepen.new_age && qd_deepen.held_q != '0);
  `CORNER(listing_beside_a_search, qd_deepen.held_q != '0 && qd_deepen.held_q != qd_deepen.busy_i);

endmodule

bind qd_deepen search_corners u_corners (.*);
