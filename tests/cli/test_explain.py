"""`explain` and `--trace`: what the RTL's own signals say."""

import os
import re
import signal
import struct
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import chess
import pytest

from program import PROGRAM, ROOT, Uci, ask, run, shell

FENS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "4k2r/1P3pp1/8/b2pP2q/4N3/2N5/4R3/R3K3 w Qk d6 0 1",
    "3r2k1/8/1q6/3n4/8/3b4/5N2/3K1R1r w - - 0 1",
    "k3r3/1r5b/8/1b1qP3/1RNNB3/r1RKR2r/2BRB3/1b1r1b2 w - - 0 1",
    "7k/8/8/8/1b6/5n2/8/4K3 w - - 0 1",
    "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
]
BOARDS = [board for fen in FENS for board in (chess.Board(fen), chess.Board(fen).mirror())]


def names(squares):
    return [chess.square_name(square) for square in sorted(set(squares))]


def attacks_of(board, piece_type, square):
    board = board.copy()
    board.set_piece_at(square, chess.Piece(piece_type, chess.WHITE))
    return board.attacks(square)


def shields(board, king_colour):
    """The mover's pieces that alone stand between that king and a slider of the other colour."""
    king = board.king(king_colour)
    for square in chess.SquareSet(board.occupied_co[board.turn]):
        without = board.copy()
        without.remove_piece_at(square)
        if without.attackers(not king_colour, king) - board.attackers(not king_colour, king):
            yield square


def expected_view(board):
    own = chess.SquareSet(board.occupied_co[board.turn])
    kingless = board.copy()
    kingless.remove_piece_at(board.king(board.turn))
    enemy_king = board.king(not board.turn)
    seen = attacks_of(board, chess.QUEEN, enemy_king) | attacks_of(board, chess.KNIGHT, enemy_king)
    plain = [m for m in board.legal_moves if not (board.is_castling(m) or board.is_en_passant(m))]
    return {
        "checkers": names(board.checkers()),
        "attacked": names(s for s in chess.SQUARES if kingless.is_attacked_by(not board.turn, s)),
        "pinned": names(shields(board, board.turn)),
        "targets": names(move.to_square for move in plain),
        "checking_squares": names(seen - own),
        "discoverers": names(shields(board, not board.turn)),
    }


def marks(picture, group):
    return sorted(mark.get("class") for mark in picture.find(f".//*[@id='{group}']"))


def steps_of_sliders(board, colour):
    """Each step along each ray, as two square names. A ray passes through the other king."""
    board = board.copy()
    board.remove_piece_at(board.king(not colour))
    sliders = (board.bishops | board.rooks | board.queens) & board.occupied_co[colour]
    for slider in chess.SquareSet(sliders):
        for square in board.attacks(slider):
            path = [slider, *chess.SquareSet.between(slider, square)]
            before = min(path, key=lambda each: chess.square_distance(each, square))
            yield chess.square_name(before) + chess.square_name(square)


@pytest.mark.parametrize("board", BOARDS, ids=chess.Board.fen)
def test_the_signals_and_the_picture_agree_with_python_chess(board, tmp_path):
    path = tmp_path / "view.svg"
    view = ask("explain", "--fen", board.fen(), "-o", path)
    moves = view.pop("moves")
    assert view == expected_view(board)
    assert moves == ask("moves", "--fen", board.fen())["moves"]

    picture = ElementTree.parse(path).getroot()
    for group, squares in view.items():
        assert marks(picture, group) == sorted(squares)
    assert marks(picture, "threats") == sorted(set(steps_of_sliders(board, not board.turn)))
    listed = [text.text for text in picture.find(".//*[@id='moves']")][1::2]
    assert listed == [move["uci"] for move in moves]


def test_the_manual_shows_what_explain_draws_now():
    kept = (ROOT / "docs/images/explain.svg").read_text()
    fen = re.search(r">([^<>]+), with \w+ to move", kept)[1]
    assert run("explain", "--fen", fen).stdout == kept


def test_explain_refuses_what_it_cannot_do_and_keeps_the_old_picture(tmp_path):
    path = tmp_path / "view.svg"
    path.write_text("old")
    for arguments, cause in [
        (["--card", "emulator", "-o", path], "rtl"),
        (["--fen", "8/8/8/8/8/8/8/8 w - -", "-o", path], "king"),
        (["-o", tmp_path / "absent/view.svg"], "absent"),
        (["-o", tmp_path / "both", "--trace", tmp_path / "both"], "same file"),
        (["--trace", ""], "name of a file"),
    ]:
        result = run("explain", *arguments)
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr
    assert path.read_text() == "old"


def clocks_in(waveform):
    """From the header, which is filled in when the file is closed."""
    kind, _, _, end = struct.unpack(">BQQQ", waveform.read_bytes()[:25])
    assert kind == 0
    return end // 10


def test_a_trace_holds_every_clock_and_changes_no_answer(tmp_path):
    path = tmp_path / "run.fst"
    traced = ask("perft", 2, "--card", "rtl", "--trace", path)
    plain = ask("perft", 2, "--card", "rtl")
    assert (traced["nodes"], traced["cycles"]) == (400, plain["cycles"])
    assert clocks_in(path) >= traced["cycles"]


def test_each_card_has_a_trace_of_its_own(tmp_path):
    ask("perft", 2, "--card", "rtl", "--card", "rtl", "--trace", tmp_path / "run.fst")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run-2.fst", "run.fst"]


def test_uci_is_traced_too(tmp_path):
    with Uci("--card", "rtl", "--offload", "off", "--trace", tmp_path / "run.fst") as engine:
        engine.send("go depth 1")
        engine.until("bestmove")
        engine.send("quit")
        assert engine.process.wait(60) == 0
    assert clocks_in(tmp_path / "run.fst") > 100


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


def let_it_trace(process, folder):
    while process.poll() is None and not any(folder.rglob("*.hier")) and cpu_seconds(process) < 10:
        time.sleep(0.1)
    opened = cpu_seconds(process)
    while process.poll() is None and cpu_seconds(process) < opened + 2:
        time.sleep(0.1)


def test_a_killed_trace_leaves_the_older_one_and_blocks_no_other(tmp_path):
    path = tmp_path / "run.fst"
    ask("moves", "--card", "rtl", "--trace", path)
    older = path.read_bytes()
    with subprocess.Popen([PROGRAM, "perft", "9", "--card", "rtl", "--trace", path]) as process:
        let_it_trace(process, tmp_path)
        process.kill()
    assert path.read_bytes() == older
    cycles = ask("perft", 2, "--card", "rtl", "--trace", path)["cycles"]
    assert (clocks_in(path) >= cycles, list(tmp_path.iterdir())) == (True, [path])


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_a_trace_on_a_full_disk_is_an_error(tmp_path, monkeypatch, share):
    command = "q perft 2 --card rtl --trace run.fst"
    assert shell(command, tmp_path).returncode == 0
    older = (tmp_path / "run.fst").read_bytes()
    # Verilator's writer would crash if it were freed after a failure, so it is left.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    full = shell(f"ulimit -f {int(share * len(older) / 1024)}; {command}", tmp_path)
    assert (full.returncode, b"cannot write" in full.stderr) == (1, True)
    assert (tmp_path / "run.fst").read_bytes() == older
    assert shell(command, tmp_path).returncode == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "run.fst"]


def test_an_interrupted_trace_is_whole(tmp_path):
    path = tmp_path / "run.fst"
    with subprocess.Popen([PROGRAM, "perft", "9", "--card", "rtl", "--trace", path]) as process:
        let_it_trace(process, tmp_path)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) != 0
    assert clocks_in(path) > 0


def test_a_trace_needs_the_rtl_and_replaces_only_a_waveform(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text("1. e4 *\n")
    for card, cause in [("emulator", "needs --card rtl"), ("rtl", "not an FST")]:
        result = run("moves", "--card", card, "--trace", path)
        assert result.returncode == 2
        assert cause in result.stderr
    scratch = path.rename(tmp_path / "run.fst.hier")
    assert run("moves", "--card", "rtl", "--trace", tmp_path / "run.fst").returncode == 0
    assert scratch.read_text() == "1. e4 *\n"


def test_the_layout_names_only_signals_that_a_trace_has(tmp_path):
    path = tmp_path / "run.fst"
    ask("explain", "--trace", path)
    signals, scopes = set(), []
    for line in subprocess.check_output(["fst2vcd", path], text=True).splitlines():
        match line.split():
            case ["$scope", _, name, *_]:
                scopes.append(name)
            case ["$upscope", *_]:
                scopes.pop()
            case ["$var", _, _, _, *name, "$end"]:
                signals.add(".".join([*scopes, "".join(name)]))
    layout = (ROOT / "sim/rtl/quadrille.gtkw").read_text().splitlines()
    wanted = {line for line in layout if line.startswith("TOP.")}
    assert len(wanted) > 20
    assert wanted <= signals
