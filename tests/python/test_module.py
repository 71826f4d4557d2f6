"""The Python package, as pip installed it. install.sh runs this."""

import _thread
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from random import Random

import chess
import chess.variant
import pytest
import quadrille

ROOT = Path(__file__).parents[2]
MATE_IN_THREE = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
CARDS = ["emulator", "rtl", "timed:ecpix5-85f-hs"]


@pytest.fixture
def card():
    with quadrille.Card(threads=2) as opened:
        yield opened


def play(games):
    """Yields one board again and again, as it changes. Every other game is Chess960."""
    random = Random(1)
    for game in range(games):
        board = chess.Board.from_chess960_pos(random.randrange(960)) if game % 2 else chess.Board()
        while board.ply() < 150:
            yield board
            if not (moves := list(board.legal_moves)):
                break
            board.push(random.choice(moves))


def test_the_manual_example_runs(capsys):
    page = (ROOT / "docs/python.md").read_text()
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], {})
    lines = capsys.readouterr().out.splitlines()
    assert "'e5c6'" in lines[0]
    assert lines[1:4] == ["4865609", "{'f8c5': 3}", "f8c5 None 3"]


def test_moves_and_flags_agree_with_python_chess(card):
    seen = set()
    for board, moves in zip(play(30), card.moves(play(30)), strict=True):
        assert sorted(map(str, moves)) == sorted(move.uci() for move in board.legal_moves)
        for move in moves:
            own = chess.Move(move.from_square, move.to_square, move.promotion)
            flags = move.capture, move.en_passant, move.castle, move.check
            asks = board.is_capture, board.is_en_passant, board.is_castling, board.gives_check
            assert (own.uci(), *flags) == (move.uci, *(ask(own) for ask in asks))
            seen |= {index for index, flag in enumerate(flags) if flag}
    assert len(seen) == 4


def test_kinds_of_check_and_of_list(card):
    moves = {m.uci: m for m in card.moves("4k3/8/8/8/4N3/8/8/K3R3 w - - 0 1", only="checks")}
    assert len(moves) == 8
    assert (moves["e4f6"].direct_check, moves["e4f6"].double_check) == (True, True)
    assert (moves["e4c3"].direct_check, moves["e4c3"].discovered_check) == (False, True)
    assert len(set(card.moves(KIWIPETE, "captures"))) == 8
    assert card.moves(KIWIPETE) == card.moves(chess.Board(KIWIPETE))
    assert card.moves([]) == card.analyse([]) == []
    with quadrille.Card(chess960=True) as shuffled:
        assert "e1h1" in map(str, shuffled.moves(KIWIPETE))


@pytest.mark.parametrize("name", CARDS)
def test_every_card_does_every_job(name):
    with quadrille.Card(name) as card:
        assert len(card.moves(KIWIPETE)) == 48
        assert [card.perft(KIWIPETE, depth) for depth in (0, 1, 2)] == [1, 48, 2039]
        assert card.perft(["8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"], 4) == [43238]
        back_rank = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
        results = [card.analyse(back_rank, depth=3), *card.analyse([back_rank] * 2, depth=3)]
        assert {(each.bestmove, each.cp, each.mate) for each in results} == {("a1a8", None, 1)}
        assert card.mate(back_rank, 1).keys == {"a1a8": 1}


def test_evaluation_is_for_the_mover_and_follows_the_weights(card):
    board = chess.Board("4k3/8/8/8/8/8/4P3/Q3K3 w - - 0 1")
    ahead, mirrored, behind = card.evaluate([board, board.mirror(), board.fen().replace("w", "b")])
    assert ahead == mirrored > 500 > -500 > behind
    with quadrille.Card(weights=ROOT / "tests/stored/weights-1/weights.txt") as plain:
        assert plain.evaluate(board) != ahead


def test_analysis_repeats_keeps_its_order_and_sees_repetitions():
    with quadrille.Card() as card:
        first = card.analyse(KIWIPETE, nodes=5000, multipv=3)
        assert first == card.analyse(KIWIPETE, nodes=5000, multipv=3)
        assert len({line.bestmove for line in (first, *first.runners_up)}) == 3
        mated = "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1"
        over, mates = card.analyse([mated, MATE_IN_THREE], depth=8)
        assert (over.bestmove, over.mate, mates.mate) == (None, 0, 3)

        board = chess.Board("6k1/8/8/8/8/8/8/QR4K1 b - - 0 1")
        for move in ["g8f8", "g1f1", "f8g8", "f1g1"] * 2:
            board.push_uci(move)
        assert card.analyse(board, depth=4).cp == 0
        assert card.analyse(board.fen(), depth=4).cp != 0


def test_a_board_is_searched_as_it_stands_whatever_its_past():
    turned, late, cheated = chess.Board(), chess.Board(KIWIPETE), chess.Board(chess960=1)
    turned.push_san("Nf3")
    turned.turn = 1
    late.push_san("Rb1")
    late.halfmove_clock = 99
    cheated.push_uci("g1f3")
    cheated.push(chess.Move.from_uci("g8g5"))
    with quadrille.Card() as card:
        for board in (turned, late, cheated):
            assert card.analyse(board, depth=3) == card.analyse(board.fen(), depth=3)


def test_a_proof_says_whether_it_is_complete(card):
    none, found = card.mate([chess.STARTING_FEN, MATE_IN_THREE], 3)
    assert (none.mate_in, none.complete, found.mate_in, found.complete) == (None, True, 3, True)
    assert not card.mate(KIWIPETE, 9, nodes=1000).complete
    quiet_key = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
    assert card.mate(quiet_key, 2).keys == {"a1a6": 2}
    assert card.mate(quiet_key, 2, checks_only=True).keys == {}


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda card: card.moves("8/8/8/8/8/8/8/8 w - -"), ValueError, "no king"),
        (lambda card: card.moves("\udce9\x1b"), quadrille.InputError, r"^[ -~]*$"),
        (lambda card: card.moves([KIWIPETE] * 700 + [""]), ValueError, "^position 700: "),
        (lambda card: card.evaluate(chess.Board(None)), quadrille.InputError, "no king"),
        (lambda card: card.moves(chess.variant.AtomicBoard()), ValueError, "not standard chess"),
        (lambda card: card.moves([None]), TypeError, "FEN or a chess.Board, not NoneType"),
        (lambda card: card.moves(b"fen"), TypeError, "FEN or a chess.Board, not bytes"),
        (lambda card: card.moves(KIWIPETE, "quiet"), ValueError, "all, captures, checks"),
        (lambda card: card.perft(KIWIPETE, -1), ValueError, "depth must be from 0"),
        (lambda card: card.analyse(KIWIPETE, movetime=0.5), TypeError, "float"),
        (lambda card: card.mate(KIWIPETE, 2**70), ValueError, "moves must be from 1"),
        (lambda _: quadrille.Card(["emulator"]), TypeError, "an argument of its own"),
        (lambda _: quadrille.Card(weights="shipped\0"), ValueError, "null character"),
        (lambda _: quadrille.Card("abacus"), quadrille.InputError, "unknown card"),
        (lambda _: quadrille.Card(weights="no such file"), quadrille.InputError, "no such file"),
    ],
)
def test_bad_input_names_its_cause(card, call, error, cause):
    with pytest.raises(error, match=cause):
        call(card)
    assert card.perft(KIWIPETE, 1) == 48


def test_a_missing_or_closed_card_is_an_error_and_leaves_the_signals_alone(card, tmp_path):
    with pytest.raises(quadrille.CardError, match="absent"):
        quadrille.Card(f"serial:{tmp_path}/absent")
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    card.close()
    with pytest.raises(quadrille.CardError, match="closed"):
        card.moves(KIWIPETE)


def test_warnings_are_pythons(card):
    with pytest.warns(RuntimeWarning, match="castling"):
        card.moves("4k3/8/8/8/8/8/8/4K3 w KQ - 0 1")
    with pytest.warns(RuntimeWarning, match="en passant"):
        card.moves(chess.Board("4k3/8/8/8/8/8/8/4K3 w - e6 0 1"))
    with quadrille.Card("timed:ulx3s-45f") as lean, pytest.warns(RuntimeWarning, match="no search"):
        lean.analyse(KIWIPETE, depth=1)


@pytest.mark.parametrize("name", CARDS)
@pytest.mark.parametrize(
    "call",
    [
        lambda card: card.perft(KIWIPETE, 10),
        lambda card: card.analyse(KIWIPETE, depth=60),
        lambda card: card.analyse([KIWIPETE] * 3, depth=30),
        lambda card: card.mate(KIWIPETE, 12),
        lambda card: card.evaluate(iter(lambda: KIWIPETE, None)),
    ],
)
def test_another_thread_runs_meanwhile_and_its_interrupt_stops_the_call(name, call):
    with quadrille.Card(name) as card:
        started = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, _thread.interrupt_main).start()
            call(card)
        assert time.monotonic() - started < 20
        assert card.perft(KIWIPETE, 2) == 2039


def test_an_interrupt_at_any_moment_leaves_the_card_free(card):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    for microseconds in range(50, 1050):
        try:
            signal.setitimer(signal.ITIMER_REAL, microseconds * 1e-6)
            while True:
                card.evaluate(KIWIPETE)
        except KeyboardInterrupt:
            assert isinstance(card.evaluate(KIWIPETE), int)
    signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize(
    "call", ["card.analyse(fen, depth=60)", "card.moves(iter(lambda: fen, 0))"]
)
def test_python_exits_cleanly_while_a_daemon_thread_is_at_work(call):
    script = f"""import quadrille, threading, time
card, fen = quadrille.Card(), {KIWIPETE!r}
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.2)"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_threads_take_turns(card):
    counts = []
    threads = [
        threading.Thread(target=lambda: counts.append(card.perft(KIWIPETE, 4))) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == [4085603] * 4
