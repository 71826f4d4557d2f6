"""`play`, fed lines as a player would type them."""

import contextlib
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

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


def test_a_saved_game_is_resumed_with_its_side_strength_and_repetitions(tmp_path):
    path = tmp_path / "my game.pgn"
    first = outcome(f"Kb1\nKa1\nKb1\nsave {path}\n", "--fen", CAGED, "--elo", 900)
    assert outcome("quit\n", "--resume", path) == first
    assert len(saved_games(path)) == 1

    result = play("Ka1\n", "--resume", path)
    assert "You play White, against 900 Elo" in result.stdout
    assert "threefold repetition" in result.stdout
    earlier, ended = saved_games(path)
    assert (earlier.headers["Result"], ended.headers["Result"]) == ("*", "1/2-1/2")
    assert (ended.headers["BlackElo"], ended.end().ply()) == ("900", 8)


def test_a_resumed_game_is_added_once_for_each_change(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = tmp_path / "game.pgn"
    outcome("Kb1\nsave ~/game.pgn\n", "--fen", CAGED, "--pgn", path)
    outcome(f"Kb2\nsave {path}\n", "--resume", path)
    outcome("", "--resume", path, "--pgn", f"{tmp_path}/./game.pgn")
    outcome("", "--resume", path, "--elo", 900)
    outcome("undo\nundo\n", "--resume", path)
    saved = [(game.end().ply(), game.headers.get("BlackElo")) for game in saved_games(path)]
    assert saved == [(2, None), (4, None), (4, "900"), (0, "900")]


def test_any_unfinished_game_can_be_resumed_into_another_file(tmp_path):
    source, copy = tmp_path / "theirs.pgn", tmp_path / "mine.pgn"
    source.write_bytes(text := "1. d4 d5 1-0\r\n\r\n1. f3 e5 2. g4 *".encode("utf-16"))
    assert outcome("Qh4\n", "--resume", source, "--pgn", copy)["result"] == "0-1"
    assert (source.read_bytes(), saved_games(copy)[0].end().ply()) == (text, 4)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("1. e4 *\n\n1. d4 1-0", [], ":3: the last game cannot be resumed: it has ended, 1-0"),
        ("1. e4 -- *", [], "null move"),
        ("1. e4 *\n\n1. e5 *", [], "e5"),
        ("", [], "no game"),
        ("1. e4 *", ["--fen", CAGED], "--fen"),
        ("1. e4 *", ["--elo", 3000], "800 to 2500"),
    ],
)
def test_a_game_that_cannot_be_resumed_is_left_as_it_is(tmp_path, text, flags, cause):
    path = tmp_path / "game.pgn"
    path.write_text(text)
    result = play("e5\n", "--resume", path, *flags)
    assert (result.returncode, result.stdout, path.read_text()) == (2, "", text)
    assert cause in result.stderr


def test_a_failed_save_does_not_end_the_game(tmp_path):
    notes = tmp_path / "weights.bin"
    notes.write_bytes(bytes(range(256)))
    result = play(f"save\nsave {tmp_path}/no/such.pgn\nsave {notes}\nRf8\n", "--fen", CAGED)
    assert (result.stdout.count("Try again"), "Result: 1-0" in result.stdout) == (3, True)
    assert notes.read_bytes() == bytes(range(256))


@contextlib.contextmanager
def on_a_terminal(*arguments, **variables):
    """Gives the process, its terminal, and a function that types keys and reads up to a text."""
    master, slave = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "", **variables}
    command = [PROGRAM, "play", "--depth", "2", *map(str, arguments)]

    def converse(keys, awaited):
        deadline = time.monotonic() + 60
        # The editor shows its prompt just before it takes the terminal over.
        while keys and termios.tcgetattr(slave)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        os.write(master, keys.encode())
        seen = b""
        while not seen.endswith(awaited.encode()):
            assert select.select([master], [], [], 60)[0], seen
            seen += os.read(master, 1)
        return seen.decode()

    with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment) as process:
        try:
            yield process, slave, converse
        finally:
            process.kill()
            os.close(master)
            os.close(slave)


def test_a_terminal_gets_colours_with_the_last_move_and_a_check_marked():
    with on_a_terminal("--fen", CAGED) as (_, _, converse):
        boards = [converse("", "1. "), converse("Rf8\n", "checkmate")]
    before, after = (re.findall(r"\[48;5;(\d+);38;5;(\d+)m (.)", board) for board in boards)
    assert (len(before), len({ground for ground, _, _ in before})) == (64, 2)
    assert [man for _, _, man in after[:8]] == list("     ♜ ♚")
    assert after[5][1] != after[7][1]
    marked = [place for place in range(64) if before[place][0] != after[place][0]]
    assert [chess.square_name(place ^ 56) for place in marked] == ["f8", "h8", "f1"]


def test_a_terminal_edits_and_recalls_lines_and_no_color_keeps_it_plain():
    left, up = "\x1b[D", "\x1b[A"
    with on_a_terminal("--fen", CAGED, NO_COLOR="1") as (_, _, converse):
        assert " 7  R . . . . . . ." in converse("", "1. ")
        converse(f"K1{left}b\n", "Kg8")
        converse("", "\n2. ")
        converse(f"{up}\x7f2\n", "2... Kh8")
        converse("", "\n3. ")
        assert "38;5" not in converse("♖f8\n", "Result: 1-0")


@pytest.mark.parametrize("saves", [False, True])
def test_an_interrupt_at_the_prompt_leaves_the_terminal_as_it_was(tmp_path, saves):
    path = tmp_path / "game.pgn"
    with on_a_terminal(*(["--pgn", path] if saves else [])) as (process, terminal, converse):
        converse("", "1. ")
        converse("e4\n", "Quadrille plays")
        converse("", "\n2. ")
        converse("N", "N")
        assert not termios.tcgetattr(terminal)[3] & termios.ICANON
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == -signal.SIGINT
        assert termios.tcgetattr(terminal)[3] & termios.ICANON
    assert not saves or saved_games(path)[0].end().ply() == 2
