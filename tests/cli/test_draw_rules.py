"""Repetitions and the fifty-move count, in the tables, the search and the book."""

import struct
import subprocess

import chess
import chess.polyglot
import pytest

from program import PROGRAM, THREE_MEN, Uci, ask
from referee import check_line

KNIGHT_STRAYED = (
    "8/5B2/8/1k6/3K4/4N3/8/8 w - - 40 12",
    "e3d5 b5c6 d5e3 c6b5 e3d5 b5c6 d4c4 c6d6 f7g6 d6e5 c4c5 e5e6 c5d4 e6d7 d4e5 d7c6",
)
FAR_FROM_THE_CORNER = (
    "8/8/8/8/6B1/8/5K2/5N1k w - - 0 20",
    "f1e3 h1h2 e3f1 h2h1 f1e3 h1h2 g4h5 h2h1 h5e2 h1h2 e3c4 h2h3 e2d1 h3h4 d1g4 h4g5 g4e2 g5h4 "
    "c4a5 h4h3 f2g1 h3h4 a5b7 h4h3 e2b5 h3h4 b5a4 h4h5 a4c2 h5h4 b7c5 h4h5 c2h7 h5g5 c5b3 g5f4 "
    "b3a5 f4g3 h7g6 g3h4",
)
KING_STRAYED = ("8/8/3k2K1/8/5P2/8/8/8 w - - 0 5", "g6f5 d6e7 f5g6 e7d6 g6f5 d6e7")
QUEENS = "6k1/5pp1/7p/3q4/8/4Q2P/5PP1/6K1 w - - 99 90"
QUEEN_OFFERED_TWICE = (
    "6k1/5pp1/7p/3qQ3/8/8/5PP1/6K1 b - - 0 50",
    "g8h7 e5e3 h7g8 e3e5 g8h7 e5e3 h7g8",
)
KNIGHTS_OUT_AND_BACK = "d2d4 d7d5 g1f3 g8f6 f3g1 f6g8"

both_colours = pytest.mark.parametrize("mirrored", [False, True])
every_way = pytest.mark.parametrize(
    "flags", [[], ["--threads", "3"], ["--offload", "on"], ["--card", "rtl"]], ids=str
)


def mirror(move):
    return move.translate(str.maketrans("12345678", "87654321"))


def game(fen, moves="", mirrored=False):
    board = chess.Board(fen).mirror() if mirrored else chess.Board(fen)
    for move in moves.split():
        board.push_uci(mirror(move) if mirrored else move)
    return board


def position(board):
    return f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}"


def answer(uci, board, go):
    """The score and the move, once the line is checked."""
    uci.send(position(board), f"go {go}")
    *lines, best = uci.until("bestmove")
    words = [line for line in lines if " multipv 1 " in line][-1].split()
    assert check_line(board, words).uci() == best.split()[1]
    return " ".join(words[words.index("score") + 1 :][:2]), best.split()[1]


def search(board, go, *flags, options=()):
    with Uci(*flags) as uci:
        uci.send(*(f"setoption name {option}" for option in options))
        return answer(uci, board, go)


def hangs_a_piece(board, move):
    board = board.copy()
    board.push_uci(move)
    pieces = board.occupied_co[not board.turn] & ~board.pawns
    return any(
        not board.is_attacked_by(not board.turn, capture.to_square)
        or board.piece_type_at(capture.from_square) < board.piece_type_at(capture.to_square)
        for capture in board.generate_legal_moves(to_mask=pieces)
    )


@pytest.fixture(scope="module")
def bishop_and_knight(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    ask("endgame", "build", "KBNK", "-o", f"{folder}/")
    return folder


@both_colours
@every_way
def test_tables_keep_a_win_that_a_repetition_could_take(bishop_and_knight, mirrored, flags):
    board = game(*KNIGHT_STRAYED, mirrored)
    score, move = search(board, "nodes 500", "--endgames", bishop_and_knight, *flags)
    assert score.startswith("mate")
    assert (mirror(move) if mirrored else move) in ("g6f7", "g6d3", "d5e7", "d5f4", "d5c3")


@both_colours
@every_way
def test_tables_claim_no_win_that_a_repetition_takes(mirrored, flags):
    board = game(*KING_STRAYED, mirrored)
    assert search(board, "depth 2", "--endgames", THREE_MEN, *flags)[0] == "cp 0"


def test_time_cuts_a_long_proof_short_and_then_no_win_is_claimed(bishop_and_knight):
    board = game(*FAR_FROM_THE_CORNER)
    with Uci("--endgames", bishop_and_knight) as uci:
        unit, value = answer(uci, board, "movetime 1")[0].split()
        assert unit == "cp" and 0 < int(value) <= 100
        assert answer(uci, board, "depth 1")[0] == "mate 30"


def test_a_move_that_a_repetition_spoils_is_a_draw_in_searchmoves(bishop_and_knight):
    board = game(*KNIGHT_STRAYED)
    assert search(board, "depth 9 searchmoves d5e3", "--endgames", bishop_and_knight)[0] == "cp 0"


@both_colours
@every_way
@pytest.mark.parametrize("start", [(QUEENS, ""), QUEEN_OFFERED_TWICE], ids=["fifty", "threefold"])
def test_a_draw_that_must_be_claimed_is_entered_safely(start, mirrored, flags):
    board = game(*start, mirrored)
    assert not hangs_a_piece(
        board, search(board, "depth 3" if "rtl" in flags else "depth 10", *flags)[1]
    )


def test_it_is_entered_safely_without_draw_differentiation():
    board = game("6k1/8/8/3q4/8/4Q3/8/6K1 w - - 99 90")
    off = ["Draw Differentiation value false"]
    assert search(board, "depth 6 searchmoves e3e5 e3e1", options=off) == ("cp 0", "e3e1")


def test_it_is_not_entered_with_mate_to_follow():
    board = game("1r4k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 99 90")
    assert search(board, "depth 6 searchmoves d1d7 d1e1") == ("cp 0", "d1e1")


def test_a_lost_side_takes_even_an_unsafe_draw():
    fen, moves = QUEEN_OFFERED_TWICE
    board = game(fen.replace("6k1/", "rr4k1/"), moves)
    assert search(board, "depth 8") == ("cp 0", "e3e5")


def test_a_mate_from_an_earlier_search_is_not_believed_past_a_repetition():
    board = game(
        "3K3k/3Q4/8/8/8/8/8/8 w - - 81 70",
        "d8e8 h8g8 d7b7 g8h8 e8f7 h8h7 b7a6 h7h8 a6b7 h8h7 f7e8 h7h8 b7a6",
    )
    assert search(board, "depth 1", "--endgames", THREE_MEN)[0] == "cp 0"
    with Uci() as uci:
        assert answer(uci, game(board.fen()), "depth 12")[0] == "mate -3"
        assert answer(uci, board, "depth 8")[0].startswith("cp")


def write_book(path, fen, *lines):
    entries = set()
    for line in lines:
        board = chess.Board(fen)
        for move in map(chess.Move.from_uci, line.split()):
            packed = move.from_square << 6 | move.to_square
            entries.add(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), packed, 1, 0))
            board.push(move)
    path.write_bytes(b"".join(sorted(entries)))
    return path


def book_moves(book, board):
    with Uci() as uci:
        uci.send(f"setoption name BookFile value {book}", position(board), *["go depth 1"] * 20)
        answers = [uci.until("bestmove") for _ in range(20)]
    return {lines[-1].split()[1] for lines in answers if "info string book move" in lines}


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", {"g1f3"}), ("g1f3", {"g8f6"}), ("g1f3 g8f6", set()), ("g1f3 g8f6 f3g1", set())],
)
def test_the_book_is_left_before_either_side_can_claim_a_threefold(tmp_path, more, expected):
    book = write_book(tmp_path / "book.bin", chess.STARTING_FEN, KNIGHTS_OUT_AND_BACK)
    assert book_moves(book, game(chess.STARTING_FEN, f"{KNIGHTS_OUT_AND_BACK} {more}")) == expected


@pytest.mark.parametrize(
    ("clock", "expected"), [(97, {"g1f3", "e2e4"}), (98, {"e2e4"}), (99, {"e2e4"})]
)
def test_the_book_keeps_clear_of_the_fifty_move_rule(tmp_path, clock, expected):
    fen = chess.STARTING_FEN.replace(" 0 1", f" {clock} 60")
    assert book_moves(write_book(tmp_path / "book.bin", fen, "g1f3", "e2e4"), game(fen)) == expected


def test_play_leaves_the_book_before_a_threefold(tmp_path):
    book = write_book(tmp_path / "book.bin", chess.STARTING_FEN, KNIGHTS_OUT_AND_BACK)
    command = [PROGRAM, "play", "--depth", "4", "--book", book]
    typed = "d4\nNf3\nNg1\nNf3\nNg1\n"
    shown = subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout
    replies = [line for line in shown.splitlines() if "Quadrille plays" in line]
    assert [line.endswith("(book)") for line in replies] == [True] * 4 + [False]


def test_material_is_won_back_rather_than_left_to_a_claim():
    fen = "1r4k1/5pp1/7p/3q4/8/7P/5PP1/3R2K1 w - - 99 90"
    assert ask("analyse", "--fen", fen, "--depth", 10)["bestmove"] == "d1d5"
