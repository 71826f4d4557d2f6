"""`play`, fed lines as a player would type them."""

import json
import signal
import struct
import subprocess

import chess
import chess.pgn
import chess.polyglot
import pytest

from program import PROGRAM

# Black's king has one move at a time, between g8 and h8.
CAGED = "7k/R7/8/8/8/8/8/K4R2 w - - 0 1"


def play(typed, *arguments):
    command = [PROGRAM, "play", "--depth", "2", *map(str, arguments)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=60)


def outcome(typed, *arguments):
    result = play(typed, "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def saved_games(path):
    with path.open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


@pytest.mark.parametrize(
    ("fen", "typed", "result", "reason"),
    [
        (CAGED, "Rf8", "1-0", "checkmate"),
        ("1r4k1/8/8/8/8/8/r7/7K w - - 0 1", "h1g1", "0-1", "checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "1/2-1/2", "stalemate"),
        ("7k/8/8/8/8/8/1r6/K7 w - - 0 1", "kxb2", "1/2-1/2", "insufficient material"),
        (CAGED, "Kb1\nKa1\nKb1\nKa1", "1/2-1/2", "threefold repetition"),
        (CAGED.replace(" 0 ", " 99 "), "Kb1", "1/2-1/2", "fifty-move rule"),
        (CAGED.replace(" 0 ", " 99 "), "Rf8", "1-0", "checkmate"),
        ("1R5k/8/6K1/8/8/8/8/8 b - - 0 1", "", "1-0", "checkmate"),
        (CAGED, " Resign \r\n", "0-1", "White resigns"),
        (CAGED, "quit\nRf8", "*", "unfinished"),
        (CAGED, "", "*", "unfinished"),
    ],
)
def test_how_a_game_ends(fen, typed, result, reason):
    answer = outcome(typed, "--fen", fen)
    assert (answer["result"], answer["reason"]) == (result, reason)


def test_a_bad_move_is_explained_and_asked_for_again():
    result = play("Qh5\nwhat\n\nRf7\nRf8\n", "--fen", CAGED)
    assert result.returncode == 0
    for part in ("illegal move 'Qh5'", "unreadable move 'what'", "Raf7 or Rff7", "Result: 1-0"):
        assert part in result.stdout


def test_commands_tell_the_truth_and_make_no_move():
    result = play("help\nhint\nmoves\nboard\nfen\n", "--fen", CAGED, "--json")
    board = chess.Board(CAGED)
    assert json.loads(result.stdout)["moves"] == []
    for part in ("resign", "Hint: Rf8#", " 7  R . . . . . . .\n", CAGED):
        assert part in result.stderr
    assert " ".join(sorted(map(board.san, board.legal_moves))) in result.stderr


def test_undo_takes_back_a_move_of_each_side():
    assert outcome("undo\nKb1\nKb2\nundo\nKc1\n", "--fen", CAGED)["moves"] == [
        "a1b1",
        "h8g8",
        "b1c1",
        "g8h8",
    ]
    assert len(outcome("Nf6\nundo\nundo\n", "--side", "Black")["moves"]) == 1


def test_games_are_added_to_the_file(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text('[Event "Old"]\n\n1. d4 *')
    outcome("Kb1\nRa2\nresign\n", "--fen", CAGED, "--pgn", path)
    answer = outcome("e6\n", "--side", "black", "--pgn", path)
    old, resigned, unfinished = saved_games(path)
    assert (old.headers["Event"], old.next().san()) == ("Old", "d4")
    assert (resigned.board().fen(), resigned.headers["Result"]) == (CAGED, "0-1")
    assert unfinished.headers["White"].startswith("Quadrille")
    assert unfinished.end().board().fen() == answer["fen"]


def test_an_interrupted_game_is_saved(tmp_path):
    path = tmp_path / "game.pgn"
    command = [PROGRAM, "play", "--depth", "2", "--pgn", path]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        print("e4", file=process.stdin, flush=True)
        next(line for line in process.stdout if "Quadrille plays" in line)
        process.terminate()
        process.communicate(timeout=30)
    assert process.returncode == -signal.SIGTERM
    assert saved_games(path)[0].end().ply() == 2


def test_the_engine_follows_a_book_past_a_pinned_en_passant(tmp_path):
    board = chess.Board()
    entries = []
    line = ["e4", "d6", "e5", "Qd7", "h3", "Qe6", "h4", "f5", "Rh2"]
    for move in map(board.parse_san, line):
        packed = move.from_square << 6 | move.to_square
        entries.append(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), packed, 1, 0))
        board.push(move)
    book = tmp_path / "book.bin"
    book.write_bytes(b"".join(sorted(entries)))
    answer = outcome("\n".join(line[1::2]), "--side", "black", "--book", book)
    assert answer["fen"] == board.fen()


@pytest.mark.parametrize("option", ["--book", "--pgn", "--side"])
def test_a_bad_option_is_refused_before_the_game(tmp_path, option):
    result = play("e4\n", option, tmp_path / "no/such")
    assert (result.returncode, result.stdout) == (2, "")
    assert "no/such" in result.stderr
