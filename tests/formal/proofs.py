"""The proofs, and the faults that each must find. NAME's harness is prove_NAME.sv."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Proof:
    # Each is a file, a piece of its text, and what breaks it.
    faults: list[tuple[str, str, str]]
    # A pipeline with no feedback starts here in any state, so this many clocks are a whole proof.
    # Otherwise, property-directed reachability proves it for all time.
    clocks: int | None = None
    # Files named SORT_PART.sv, each of which takes the place of qd_PART.
    stand_ins: tuple[str, ...] = ()
    # Modules whose assertions are left out, since a proof of their own covers them at a small size.
    proved_apart: tuple[str, ...] = ()
    # Whether the design's own assertions are proved beside the harness's.
    with_design: bool = True


@dataclass(frozen=True)
class Theorem:
    """Of a pipeline with no feedback, against the rules of chess."""

    # The clocks after which its assertions hold, from any state.
    latency: int
    # As a Proof's, and then the assertion that must fail.
    faults: list[tuple[str, str, str, str]]
    # Signals that become free inputs.
    cut: tuple[str, ...] = ()


PROOFS = {
    "rays": Proof(
        clocks=9,
        faults=[
            ("qd_square", "probe: empty_3,", "probe: empty_3 && rank_i != 6,"),
            ("qd_square", "threat: empty_7 || king_7,", "threat: empty_7,"),
            ("qd_square", "sight: empty_7,", "sight: !piece_7.own,"),
            ("qd_square", "slides(own_8, d) && free_8[d%4]", "slides(own_8, d)"),
            ("qd_board", "file < 8 && rank >= 0", "file < 7 && rank >= 0"),
        ],
    ),
    "arbiter": Proof(
        clocks=4,
        faults=[
            ("qd_best_bids", "|(high & low)", "|low"),
            ("qd_first_square", "present[2*n] ? leader", "!present[2*n+1] ? leader"),
            ("qd_arbiter", "more_than_one(requests)", "more_than_one(finalists)"),
        ],
    ),
    "fifo": Proof(
        faults=[
            ("qd_fifo", "read_q != committed_q &&", "read_q != write_q &&"),
            ("qd_fifo", "read || (valid_o && !ready_i)", "read"),
            ("qd_fifo", "{~read_q[AddressBits], read_q[AddressBits-1:0]}", "read_q - 1'b1"),
            ("qd_fifo", "commit_i && !discard_i", "commit_i"),
        ]
    ),
    "skid": Proof(
        faults=[
            ("qd_skid_buffer", "if (ready_o) spare_q", "spare_q"),
            ("qd_skid_buffer", "valid_i || !ready_o;", "valid_i;"),
        ]
    ),
    "crossing": Proof(
        faults=[
            ("qd_async_fifo", "count ^ (count >> 1)", "count"),
            ("qd_async_fifo", "!= OneLap", "!= '1"),
            (
                "qd_async_fifo",
                "read_gray_q != written_seen_q[1]",
                "read_gray_q < written_seen_q[1]",
            ),
        ]
    ),
    "deframer": Proof(
        faults=[
            ("qd_deframer", "word_valid_o <= holding_q", "word_valid_o <= 1'b1"),
            ("qd_deframer", "escaped_q ? byte_i ^", "1'b0 ? byte_i ^"),
            ("qd_deframer", "rst_ni && started_q", "rst_ni"),
            ("qd_deframer", " && count_q == 0 && !escaped_q", " && count_q == 0"),
        ]
    ),
    "streams": Proof(
        stand_ins=("any_ram", "any_lane"),
        proved_apart=("qd_fifo",),
        faults=[
            (
                "qd_reply_arbiter",
                "!(ready_i && beat_o.last) : locked_q",
                "!(ready_i && beat_o.last) : 1'b0",
            ),
            ("qd_reply_buffer", ".read_i(advance)", ".read_i(1'b1)"),
            ("qd_control_responder", "if (valid_o && ready_i)", "if (valid_o)"),
            ("qd_framer", "advance = !valid_o || ready_i", "advance = 1'b1"),
            ("qd_core", "|| (job_valid && job_ready &&", "|| (job_valid &&"),
        ],
    ),
    "invariants": Proof(
        stand_ins=("any_ram",),
        proved_apart=("qd_fifo",),
        faults=[
            ("qd_receiver", "if (headers_q != 2) headers_q", "headers_q"),
            ("qd_uart_rx", "bits_q <= '0;", ""),
            ("qd_transfer_ender", "if (gap_q != 0) gap_q", "gap_q"),
            ("qd_pcie_registers", "write_i && !wants_run_q", "write_i"),
            ("qd_move_picker", "& ~done_i &", "&"),
        ],
    ),
    "whole_entries": Proof(
        stand_ins=("tearing_ram",),
        with_design=False,
        faults=[
            ("qd_forwarding_ram", "met_q ? written_q : stored", "stored"),
            ("qd_forwarding_ram", "write_i && write_address_i", "write_address_i"),
        ],
    ),
    "own_stacks": Proof(
        stand_ins=("any_ram",),
        with_design=False,
        faults=[("qd_decide", "{prune_o.index, prune_o.ply}", "{enter_i.index, prune_o.ply}")],
    ),
    "rules": Theorem(
        latency=0,
        faults=[("chess_rules", "next.castling &= ~Rank1;", ";", "StaysSound")],
    ),
    "scan": Theorem(
        latency=4,
        cut=("piece_7", "state_7", "arrival_7"),
        faults=[
            # A missed pin, on one diagonal.
            ("qd_square", "pinned_9 <= on_line_8", "pinned_9 <= |lines_8[2:0]", "OtherMoves"),
            # En passant that uncovers a rook.
            ("qd_en_passant", "~pair_blocks_8[4'(file_i.file)+:2]", "2'b11", "EnPassant"),
            # Castling through check, though not out of it or into it.
            (
                "qd_castling",
                "(king_path & attacked_i) == '0",
                "!attacked_i[king_i] && !attacked_i[CastledKingFile[Side]]",
                "Castling",
            ),
            # A missed discovered check.
            (
                "qd_scanner",
                "double_check_9 || (in_check_9 && !direct_9)",
                "double_check_9",
                "DiscoveredCheck",
            ),
        ],
    ),
    "picker": Theorem(
        latency=18,
        faults=[
            # A move skipped, and a move given twice.
            (
                "qd_move_picker",
                "!aggressor_i.contested && aggressor_spent_6",
                "aggressor_spent_6",
                "CrossesOff",
            ),
            ("qd_move_picker", "promotion_fits_6 && !repeated_6", "promotion_fits_6", "GivesNew"),
        ],
    ),
}
