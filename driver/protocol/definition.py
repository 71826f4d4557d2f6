"""The wire protocol. generate.py writes the SystemVerilog, the C++ and the manual from it."""

from schema import Bus, Constant, Enumeration, Field, Message, Part, Word

CONSTANTS = (
    Constant("protocol_version", 2, "Changes only when a message goes, or changes meaning"),
    Constant("magic", 0x4C524451, "`QDRL` in little-endian bytes"),
    Constant("tag_count", 1024, "Tags run from 0 to one less than this"),
    Constant("max_reply_moves", 64, "Most moves in one generate reply"),
    Constant("max_perft_depth", 30, "Deepest perft job"),
    Constant("max_men", 16, "Most pieces and pawns of one side"),
    Constant("max_search_ply", 31, "A node this far from the root is a leaf"),
    Constant("remembered_plies", 16, "How many plies back a search looks for a repetition"),
    Constant("fifty_move_plies", 100, "A halfmove clock of this or more is a draw"),
    Constant("mate_score", 32000, "A mate scores this, less its plies from the job's root"),
    Constant("least_mate_score", 31000, "Scores this far from zero are mates"),
    Constant("max_evaluation", 20000, "An evaluation is clamped to this either way"),
    Constant("draw_band", 15, "A graded draw scores no further than this from zero"),
    Constant("draw_step", 64, "The evaluation that raises a graded draw's score by one"),
    Constant("max_weight", 4095, "Largest weight"),
    Constant("max_deepen_depth", 31, "Deepest iteration of a deepen job"),
    Constant("max_line_moves", 15, "Longest principal variation that a context keeps"),
    Constant("max_game_keys", 8, "Most positions of the game that a deepen request names"),
    Constant("max_root_moves", 64, "Most root moves that a deepen request names"),
    Constant("max_table_score", 21000, "No table entry's score is further from zero"),
    Constant("max_entries", 60, "Most table entries in an exchange request, or in its reply"),
    Constant("max_reports", 7, "Most reports in an exchange reply"),
    Constant("export_entries", 256, "Table entries that can wait for an exchange"),
    Constant("network_parts", 53, "Requests that load one evaluation for deepen jobs"),
    Constant("frame_flag", 0x7E, "Starts and ends a frame"),
    Constant("frame_escape", 0x7D, "Comes before a flag or escape byte inside a frame"),
    Constant("frame_escape_bit", 0x20, "Inverted in the byte after an escape"),
    Constant("max_frame_words", 128, "Longest payload of a frame"),
    Constant("window_words", 512, "Most words that the card may have unacknowledged"),
    Constant("knock", 0x447D517D, "Four bytes, low first, that select the UART's baud rate"),
)

USB = Bus(
    "usb",
    "High-speed USB",
    (
        Constant("endpoint", 1, "The number of the bulk endpoint, each way"),
        Constant("packet_bytes", 512, "The longest packet"),
        Constant("receive_words", 2048, "The card's credit when it holds nothing"),
        Constant("transfer_gap_us", 40, "Microseconds between the ends of transfers to the host"),
    ),
)


def _hex(name: str, value: int, meaning: str) -> Constant:
    return Constant(name, value, meaning, hexadecimal=True)


PCIE = Bus(
    "pcie",
    "PCIe",
    (
        _hex("vendor_id", 0x10EE, "In the configuration space"),
        _hex("device_id", 0x7011, "The same"),
        _hex("subsystem_id", 0x5144, "The same. It tells a card from other designs on that block"),
        _hex("bar_bytes", 0x4000, "The size of BAR0"),
        _hex("magic_register", 0x00, "Reads `magic`"),
        _hex("version_register", 0x04, "Reads a [`version_word`](#version_word)"),
        _hex("build_register", 0x08, "Reads the build id"),
        _hex("status_register", 0x0C, "Reads the sum of the four flags that are set"),
        _hex("credit_register", 0x10, "Reads how many more words the job window can take"),
        _hex("replied_register", 0x14, "Reads the count of words in whole replies"),
        _hex("copied_register", 0x18, "Reads the count of those that have gone to the ring"),
        _hex("control_register", 0x20, "Takes 0, or `run_flag`, perhaps with `ring_flag`"),
        _hex("consumed_register", 0x24, "Takes the count of reply words that the host has read"),
        _hex("ring_low_register", 0x28, "Takes the low half of the ring's bus address"),
        _hex("ring_high_register", 0x2C, "Takes its high half"),
        _hex("ring_bits_register", 0x30, "Takes n, for a ring of 2^n words"),
        _hex("job_window", 0x1000, "Takes request word i, at 4 * (i mod `buffer_words`)"),
        _hex("reply_window", 0x2000, "Reads reply word i, placed in the same way"),
        Constant("run_flag", 1, "The core runs. Without it, every job and count is forgotten"),
        Constant("ring_flag", 2, "Replies go to the ring"),
        Constant("master_flag", 4, "Bus mastering is on"),
        Constant("lost_flag", 8, "A write was dropped, so the job window takes no more"),
        Constant("buffer_words", 1024, "What the card holds of each stream"),
        Constant("count_bits", 20, "A count starts at 0, and wraps at this many bits"),
        Constant("least_ring_bits", 5, "For the smallest ring"),
        Constant("most_ring_bits", 16, "For the largest"),
    ),
)

BUSES = (USB, PCIE)

ENUMERATIONS = (
    Enumeration(
        "opcode",
        4,
        (
            Constant("identify", 1, "Describe the card"),
            Constant("generate", 2, "List legal moves in order, with flags"),
            Constant("perft", 3, "Count the leaves of the move tree"),
            Constant("abort", 4, "End the job that has this tag"),
            Constant("deepen", 7, "Search a position by iterative deepening, on several contexts"),
            Constant("exchange", 8, "Trade table entries, and hear how deepen jobs are doing"),
            Constant("load_network", 9, "Load one part of the evaluation for deepen jobs"),
        ),
    ),
    Enumeration(
        "status",
        4,
        (
            Constant("ok", 0, "The payload is the answer"),
            Constant("aborted", 1, "An abort ended the job"),
            Constant("bad_opcode", 2, "The card has no such job"),
            Constant("bad_length", 3, "The request has the wrong number of words"),
            Constant("bad_argument", 4, "A field is out of range, or a reserved bit is set"),
            Constant("bad_position", 5, "The position breaks a rule under Positions"),
            Constant("other_weights", 6, "The card does not hold the weights that are named"),
        ),
    ),
    Enumeration(
        "mode",
        2,
        (
            Constant("all", 0, "Every legal move"),
            Constant("captures", 1, "Captures and promotions"),
            Constant("checks", 2, "Moves that give check"),
        ),
    ),
    Enumeration(
        "capability",
        16,
        (
            Constant("generate", 1, "Runs generate jobs"),
            Constant("perft", 2, "Runs perft jobs"),
            Constant("search", 4, "Runs deepen and exchange jobs, and loads a network"),
        ),
    ),
    Enumeration(
        "bound",
        2,
        (
            Constant("none", 0, "Nothing is known of the score"),
            Constant("upper", 1, "The score is alpha or less, and the true one no higher"),
            Constant("lower", 2, "The score is beta or more, and the true one no lower"),
            Constant("exact", 3, "The score is inside the window"),
        ),
    ),
    Enumeration(
        "purpose",
        2,
        (
            Constant("shared", 0, "Several contexts search together, through the lane's table"),
            Constant("isolated", 1, "One context searches, with nothing from any other job"),
            Constant("mate", 2, "An isolated proof of a mate, or of none"),
            Constant("checking_mate", 3, "The same, if the attacker must check at every move"),
        ),
    ),
    Enumeration(
        "technique",
        16,
        (
            Constant("table", 1, "Transposition table cutoffs"),
            Constant("null_move", 2, "Null move pruning"),
            Constant("reductions", 4, "Late move and internal iterative reductions"),
            Constant("futility", 8, "Futility, reverse futility and delta pruning, and razoring"),
            Constant("late_moves", 16, "Late move pruning"),
            Constant("exchanges", 32, "Prunes or reduces moves that fail a two-ply SEE"),
            Constant("check_extension", 64, "Extends a check that SEE finds safe"),
            Constant("singular_extension", 128, "Singular extensions and multi-cut"),
            Constant("escapes", 256, "Moves a kind of piece that is under threat first"),
            Constant("history", 512, "Orders and reduces quiet moves by piece and target"),
            Constant("killers", 1024, "Two killers"),
            Constant("deferring", 2048, "Puts off a move that another context is searching"),
            Constant("quiet_checks", 4096, "Keeps the checks when quiet moves are pruned"),
            Constant("pawn_threats", 8192, "Puts a piece's move to where a pawn can take it last"),
            Constant("catching_up", 16384, "Skips iterations that another context has ended"),
            Constant("correction", 32768, "Correction history, in a shared job"),
        ),
    ),
    Enumeration(
        "frame_kind",
        4,
        (
            Constant("data", 1, "Either way: words of the stream"),
            Constant("gap", 2, "Either way: data, and a request to send again from `ack`"),
            Constant("ack", 3, "To the card: an acknowledgement that wants no answer"),
            Constant("open", 4, "To the card: start this connection"),
            Constant("open_echo", 5, "To the card: start one that sends every word back"),
            Constant("close", 6, "To the card: end any connection, and every job"),
            Constant("closed", 7, "To the host: this connection is not open"),
        ),
    ),
)

_TAG = Field("tag", 0, 10, "Chosen by the host; the reply repeats it")
_OPCODE = Field("opcode", 12, 4, "The kind of job")
_LENGTH = Field("length", 16, 8, "Words after the header")

WORDS = (
    Word("request_header", (_TAG, _OPCODE, _LENGTH)),
    Word(
        "reply_header",
        (
            _TAG,
            _OPCODE,
            _LENGTH,
            Field("status", 24, 4, "A reply that is not `ok` has no payload"),
            Field("in_check", 28, 1, "In an `ok` generate reply: the mover is in check"),
        ),
    ),
    Word(
        "state_word",
        (
            Field("own_short", 0, 4, "8 + the file of the mover's h-side castling rook, or 0"),
            Field("own_long", 4, 4, "The same for the a-side"),
            Field("enemy_short", 8, 4, "The same for the enemy's h-side"),
            Field("enemy_long", 12, 4, "The same for the enemy's a-side"),
            Field("en_passant", 16, 4, "8 + the file of a pawn that just moved two squares, or 0"),
            Field("own_king", 20, 6, "The square of the mover's king"),
            Field("enemy_king", 26, 6, "The square of the enemy king"),
        ),
    ),
    Word(
        "range_word",
        (
            Field("skip", 0, 9, "Moves to leave out from the start of the order"),
            Field("count", 16, 7, "Moves wanted, from 1 to `max_reply_moves`"),
            Field("mode", 24, 2, "Which moves"),
        ),
    ),
    Word("hash_word", (Field("move", 0, 15, "The hash move, or 0"),)),
    Word(
        "killer_word",
        (
            Field("first", 0, 15, "The first killer, or 0"),
            Field("second", 16, 15, "The second killer, or 0"),
        ),
    ),
    Word("depth_word", (Field("depth", 0, 8, "Plies, up to `max_perft_depth`"),)),
    Word(
        "move_word",
        (
            Field("move", 0, 15, "The move"),
            Field("capture", 16, 1, "It takes a piece, en passant included"),
            Field("en_passant", 17, 1, "It takes en passant"),
            Field("castle", 18, 1, "It castles"),
            Field("direct_check", 19, 1, "The moved piece checks; in castling, the rook"),
            Field("discovered_check", 20, 1, "Another piece checks"),
            Field("double_check", 21, 1, "Two pieces check"),
        ),
    ),
    Word(
        "window_word",
        (
            Field("alpha", 0, 16, "Signed, and at least -1 - `mate_score`"),
            Field("beta", 16, 16, "Signed, above alpha, and at most `mate_score` + 1"),
        ),
    ),
    Word(
        "verdict_word",
        (
            Field("move", 0, 15, "The best move, or 0 if no move scored above alpha"),
            Field("score", 16, 16, "Signed, for the mover"),
        ),
    ),
    Word(
        "weight_word",
        (
            Field("opening", 0, 13, "Signed: the piece's worth with all pieces on the board"),
            Field("ending", 16, 13, "Signed: its worth with only kings and pawns"),
        ),
    ),
    Word(
        "root_word",
        (
            Field("clock", 0, 7, "The halfmove clock, up to `fifty_move_plies`"),
            Field("black", 7, 1, "The mover is Black, which only the Zobrist keys depend on"),
            Field("game_keys", 8, 4, "How many follow the request, up to `max_game_keys`"),
            Field("root_moves", 12, 7, "How many follow those, up to `max_root_moves`; 0 for all"),
        ),
    ),
    Word(
        "plan_word",
        (
            Field("first_depth", 0, 5, "Of the first iteration, from 1"),
            Field("last_depth", 5, 5, "Of the last, from `first_depth`"),
            Field("margin", 10, 8, "Of aspiration windows; with 0, the window never changes"),
            Field("contexts", 18, 5, "From 1 to those of a lane; 1 unless the job is shared"),
            Field("age", 23, 4, "Of a shared job: changes with each search of the host's"),
        ),
    ),
    Word(
        "method_word",
        (
            Field("techniques", 0, 16, "The sum of the techniques to use"),
            Field("purpose", 16, 2, "The kind of job"),
            Field("grade_draws", 18, 1, "Score a draw by its evaluation, within `draw_band`"),
            Field("forget", 19, 1, "A shared job first clears the table and the histories"),
        ),
    ),
    Word(
        "pair_word",
        (
            Field("first", 0, 15, "A move"),
            Field("second", 16, 15, "The next; 0 after the last of an odd number"),
        ),
    ),
    Word(
        "report_word",
        (
            Field("score", 0, 16, "Signed, for the root's mover"),
            Field("bound", 16, 2, "What the score proves of the line; `none` if there is neither"),
            Field("depth", 18, 5, "Of the iteration that gave it"),
            Field("whole", 23, 1, "That iteration has ended, so no move is better"),
            Field("reporter", 24, 4, "The number of the context; 0 unless the job is shared"),
            Field("moves", 28, 4, "Of the line, which follows in pair words"),
        ),
    ),
    Word(
        "wish_word",
        (
            Field("entries", 0, 6, "The most to send back, up to `max_entries`"),
            Field("entry_depth", 8, 5, "From now on, export entries this deep or more; 0 for none"),
            Field("report_depth", 16, 5, "Send back mates, and reports this deep; 0 for none"),
        ),
    ),
    Word(
        "traffic_word",
        (
            Field("entries", 0, 6, "How many follow"),
            Field("reports", 8, 3, "How many follow those"),
            Field("offered", 16, 16, "Entries exported or dropped since the last reply; saturates"),
        ),
    ),
    Word(
        "check_word",
        (
            Field("key", 0, 24, "The low bits of the Zobrist key"),
            Field("depth", 24, 5, "Plies"),
            Field("bound", 29, 2, "What the score proves; with `none`, only the move counts"),
        ),
    ),
    Word(
        "version_word",
        (
            Field("protocol", 0, 16, "`protocol_version`"),
            Field("board", 16, 8, "The board's number; 0 in a simulation"),
        ),
    ),
    Word(
        "shape_word",
        (
            Field("lanes", 0, 8, "Lanes on the card"),
            Field("contexts", 8, 8, "Jobs that one lane runs at once"),
            Field("capabilities", 16, 16, "The sum of the card's capabilities"),
        ),
    ),
    Word(
        "limit_word",
        (
            Field("perft_depth", 0, 8, "`max_perft_depth`"),
            Field("reply_moves", 8, 8, "`max_reply_moves`"),
            Field("queue_words", 16, 16, "Request words that can wait for a context"),
        ),
    ),
    Word(
        "control_word",
        (
            Field("kind", 0, 4, "The kind of frame"),
            Field("credit", 4, 12, "From the card: words after `ack` that it has room for"),
            Field("connection", 16, 16, "Chosen by the host"),
        ),
    ),
    Word(
        "place_word",
        (
            Field("offset", 0, 16, "Words of the stream before this payload"),
            Field("ack", 16, 16, "Words of the other stream received in order"),
        ),
    ),
)

_POSITION = (Part("state", "state_word"), Part("ranks", "One word a rank, nearest first", 8))

MESSAGES = (
    Message(
        "generate_request",
        (
            *_POSITION,
            Part("range", "range_word"),
            Part("hash", "hash_word"),
            Part("killers", "killer_word"),
        ),
    ),
    Message("perft_request", (*_POSITION, Part("depth", "depth_word"))),
    Message("perft_reply", (Part("leaves", "The count, low word first", 2),)),
    Message(
        "deepen_request",
        (
            *_POSITION,
            Part("root", "root_word"),
            Part("key", "The root's Zobrist key, low word first", 2),
            Part("window", "window_word"),
            Part("plan", "plan_word"),
            Part("method", "method_word"),
            Part("weights", "The id of the evaluation to use"),
            Part("nodes", "The most that each context may visit; 0 for no limit"),
        ),
    ),
    Message(
        "deepen_reply",
        (Part("nodes", "Of the context that reports; saturates"), Part("report", "report_word")),
    ),
    Message("exchange_request", (Part("wish", "wish_word"),)),
    Message(
        "exchange_reply",
        (
            Part("nodes", "Visited by shared jobs since the last reply, modulo 2^32"),
            Part("traffic", "traffic_word"),
        ),
    ),
    Message(
        "entry_layout",
        (
            Part("key", "The high word of the Zobrist key"),
            Part("check", "check_word"),
            Part("verdict", "verdict_word"),
        ),
    ),
    Message(
        "network_request",
        (
            Part("weights", "The id of the whole evaluation, chosen by the host"),
            Part("part", "From 0 to one less than `network_parts`"),
            Part("image", "That part of [the image](lane.md#the-evaluation)", 128),
        ),
    ),
    Message(
        "identify_reply",
        (
            Part("magic", "`magic`"),
            Part("version", "version_word"),
            Part("build", "The build id"),
            Part("clock", "The clock in kHz; 0 in a simulation"),
            Part("shape", "shape_word"),
            Part("limits", "limit_word"),
            Part("accepted", "Jobs queued since reset, modulo 2^32"),
            Part("refused", "Requests refused on arrival since reset, modulo 2^32"),
        ),
    ),
)


def _precedence(square: int) -> tuple[int, int, int]:
    rank, file = divmod(square, 8)
    return (2 * file - 7) ** 2 + (2 * rank - 7) ** 2, -rank, file


# Nearest the centre first; then further up the board; then nearer the a-file.
SQUARE_ORDER = tuple(sorted(range(64), key=_precedence))
