// Finds draws by repetition and by the fifty-move rule. Zobrist keys are relative to the job's
// root, and are compared only across reversible moves.
module qd_repetition
  import qd_wire_pkg::*;
  import qd_chess_pkg::*;
  import qd_array_pkg::*;
  import qd_lane_pkg::*;
  import qd_search_pkg::*;
(
    input logic clk_i,

    input logic                    starts_i,
    input past_t                   past_i,
    input word_t [MaxPastKeys-1:0] past_keys_i,

    input context_t fetching_i,
    input slot_t    slots_i   [Contexts],

    /* verilator lint_off UNUSEDSIGNAL */
    input  move_delta_t delta_i,  // stage 6
    /* verilator lint_on UNUSEDSIGNAL */
    output logic        drawn_o   // stage 12: of the child
);

  localparam int Banks = RememberedPlies / 2;

  typedef struct packed {
    word_t      key;
    logic [4:0] reversible_plies;  // how many plies back a repetition could lie
    logic [6:0] clock;
  } key_state_t;

  // ---- Stages 6 to 8: the child's key and halfmove clock ----

  function automatic word_t piece_key(int index);
    word_t key;
    key = word_t'(index);
    for (int round = 0; round < KeyRounds; round++) begin
      key = key * word_t'(KeyMultiplier);
      key = key ^ (key >> 15);
    end
    return key;
  endfunction

  word_t piece_keys[2**(1+$bits(piece_square_t))];
  initial begin
    for (int index = 0; index < $size(piece_keys); index++) piece_keys[index] = piece_key(index);
  end

  word_t removed_7, added_7, change_8;
  past_t past_7, past_8;
  key_state_t key_state_7, key_state_8, key_state_9;
  logic resets_7, resets_8, loses_7, loses_8;
  ply_t ply_8, ply_9;
  logic [4:0] plies_8;

  assign plies_8 = key_state_8.reversible_plies;
  assign ply_8 = new_ply(slots_i[8].phase, slots_i[8].ply);

  always_ff @(posedge clk_i) begin
    removed_7 <= piece_keys[{slots_i[6].ply[0], delta_i.removed}];
    added_7 <= piece_keys[{slots_i[6].ply[0], delta_i.added}];
  end

  qd_ram #(
      .Width($bits(past_t)),
      .AddressBits($bits(context_t))
  ) u_pasts (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(past_i),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 6)),
      .read_data_o(past_7)
  );

  qd_ram #(
      .Width($bits(key_state_t)),
      .AddressBits($bits(context_t) + $bits(ply_t))
  ) u_key_states (
      .clk_i,
      .write_i(1'b1),
      .write_address_i({in_stage(fetching_i, 9), ply_9}),
      .write_data_i(key_state_9),
      .read_i(1'b1),
      .read_address_i({in_stage(fetching_i, 6), slots_i[6].ply}),
      .read_data_o(key_state_7)
  );

  always_ff @(posedge clk_i) begin
    resets_7 <= slots_i[6].phase == MakeMove && (delta_i.capture || delta_i.removed.kind == Pawn);
    loses_7 <= slots_i[6].phase != MakeMove || delta_i.loses_rights;
    {past_8, key_state_8, resets_8, loses_8} <= {past_7, key_state_7, resets_7, loses_7};
    change_8 <= removed_7 ^ added_7;

    ply_9 <= ply_8;
    key_state_9 <= '{
        key: key_state_8.key ^ change_8,
        reversible_plies: resets_8 || loses_8 ? '0 : plies_8 + 5'(plies_8 != 5'(RememberedPlies)),
        clock: resets_8 ? '0 : key_state_8.clock + 1'b1
    };
    if (slots_i[8].phase == ScanRoot) begin
      key_state_9 <= '{key: '0, reversible_plies: 5'(past_8.plies), clock: past_8.clock};
    end
  end

  // ---- Stage 9: compare it with every earlier position that had the same mover ----

  logic [Banks-1:0] on_path_10;
  logic [MaxPastKeys-1:0] in_past_10;
  word_t [MaxPastKeys-1:0] past_keys_9;
  logic fifty_10, drawn_11;

  // Pairs of plies are interleaved across the banks, so that one read of each bank gives every
  // candidate.
  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    word_t key_9;
    logic [4:0] back_9;
    logic wraps_8;

    assign wraps_8 = {1'b0, ply_8[3:1]} < 4'(bank + 1);

    qd_ram #(
        .Width($bits(word_t)),
        .AddressBits($bits(context_t) + 2)
    ) u_keys (
        .clk_i,
        .write_i(ply_9[3:1] == bank),
        .write_address_i({in_stage(fetching_i, 9), ply_9[4], ply_9[0]}),
        .write_data_i(key_state_9.key),
        .read_i(1'b1),
        .read_address_i({in_stage(fetching_i, 8), ply_8[4] ^ wraps_8, ply_8[0]}),
        .read_data_o(key_9)
    );

    always_ff @(posedge clk_i) begin
      back_9 <= {ply_8[3:1] == bank, ply_8[3:1] - 3'(bank), 1'b0};
      on_path_10[bank] <= key_9 == key_state_9.key &&
          back_9 <= key_state_9.reversible_plies && back_9 <= ply_9;
    end
  end

  qd_ram #(
      .Width($bits(past_keys_i)),
      .AddressBits($bits(context_t))
  ) u_past_keys (
      .clk_i,
      .write_i(starts_i),
      .write_address_i(fetching_i),
      .write_data_i(past_keys_i),
      .read_i(1'b1),
      .read_address_i(in_stage(fetching_i, 8)),
      .read_data_o(past_keys_9)
  );

  always_ff @(posedge clk_i) begin
    for (int key = 0; key < MaxPastKeys; key++) begin
      in_past_10[key] <= past_keys_9[key] == key_state_9.key && ply_9[0] != key[0] &&
          6'(ply_9) + 6'(key) < 6'(key_state_9.reversible_plies);
    end
    fifty_10 <= key_state_9.clock >= 7'(FiftyMovePlies);
    drawn_11 <= on_path_10 != '0 || in_past_10 != '0 || fifty_10;
    drawn_o <= drawn_11;
  end

endmodule
