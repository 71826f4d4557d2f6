"""Endings with a past, played out with tables, and judged by a solver of the tests' own."""

import os
import random
import subprocess
import time
from collections import Counter, defaultdict, namedtuple

import chess
import chess.gaviota
import pytest

from endgames import any_position
from program import BUILD, Uci, ask
from referee import check_line, is_over

FULL = bool(os.environ.get("QUADRILLE_FULL"))
THREE = ["KPK", "KRK", "KQK"]
FOUR = ["KBNK", "KBBK", "KBPK", "KQKR", "KRKB", "KRKN", "KRKP"] if FULL else ["KBNK"]
GAMES = 200 if FULL else 20
SETTINGS = [
    {},
    {"Threads": 2},
    {"MultiPV": 3},
    {"Offload": "on"},
    {"Draw Differentiation": "false"},
]

# For the mover: the result in the game; then with no past, the result and the plies to zeroing.
Truth = namedtuple("Truth", "result plain plies")


def stood_twice(board):
    replay = board.root()
    seen = defaultdict(list)
    for move in [*board.move_stack, None]:
        men = (replay.turn, *replay.occupied_co, replay.kings, replay.knights, replay.rooks)
        seen[men, replay.bishops, replay.queens].append(replay.copy(stack=False))
        if move:
            replay.push(move)
        if move and replay.halfmove_clock == 0:
            seen.clear()
    return [boards[0] for boards in seen.values() if len(boards) > 1]


class Solver:
    def __init__(self, process):
        self.process = process
        # Set if Black has the stronger men, so that one table serves both colours.
        self.mirrors = False

    def ask(self, board, repeated=()):
        boards = [each.mirror() if self.mirrors else each for each in [board, *repeated]]
        fields = " ".join(f"{each.board_fen()} {'w' if each.turn else 'b'}" for each in boards)
        print(board.halfmove_clock, fields, file=self.process.stdin, flush=True)
        return Truth(*map(int, self.process.stdout.readline().split()))

    def result(self, board):
        if is_over(board):
            return -1 if board.is_checkmate() else 0
        return self.ask(board, stood_twice(board)).result


@pytest.fixture(scope="module")
def solver():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BUILD / "tests/ending_solver"], **pipes) as process:
        yield Solver(process)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for ending in THREE + FOUR:
        if not (folder / f"{ending}.qet").exists():
            ask("endgame", "build", ending, "-o", f"{folder}/")
    return folder


def after(board, move):
    board = board.copy(stack=board.halfmove_clock)
    board.push(move)
    return board


def wander(board, solver, chooser):
    """Starts further along the winning way and goes back, so that repetitions lie ahead."""

    def push(move):
        if not board.is_legal(move) or board.is_zeroing(move) or is_over(after(board, move)):
            return False
        board.push(move)
        return True

    def back(moves):
        return [chess.Move(move.to_square, move.from_square) for move in moves]

    def slowness(move):
        truth = solver.ask(after(board, move))
        return truth.plain, -truth.plain * truth.plies

    for _ in range(2 * chooser.randint(2, 6)):
        moves = [move for move in board.legal_moves if not board.is_zeroing(move)]
        chooser.shuffle(moves)
        if not moves or not push(min(moves, key=slowness) if chooser.random() < 0.9 else moves[0]):
            break
    way = list(board.move_stack)
    pairs = [way[at : at + 2] for at in range(len(way) % 2, len(way), 2)]
    board.clear_stack()
    repeats = chooser.choice([1, 1, 2, 3])
    for done, pair in enumerate(reversed(pairs)):
        moves = back(pair) + (pair + back(pair) if done < repeats else [])
        if not all(map(push, moves)):
            break
    for _ in range(chooser.choice([0, 0, 1, 2, 3])):
        push(chooser.choice(list(board.legal_moves)))


def seeded_ending(ending, seed, solver):
    """Won but for its past: a position has stood twice, and often the count leaves little room."""
    chooser = random.Random(f"{ending} {seed}")
    while True:
        start = any_position(ending, chooser)
        solver.mirrors = start.turn == chess.BLACK
        if is_over(start) or solver.ask(start).plies < 5:
            continue
        board = start
        wander(board, solver, chooser)
        truth = solver.ask(board)
        if truth.plain == 0 or not stood_twice(board):
            continue
        room = 100 - len(board.move_stack) - truth.plies
        spare = chooser.choice([-1, 0, 0, 1, 2, 4, 6, chooser.randrange(100)])
        start = board.root()
        start.halfmove_clock = max(room - spare, 0)
        start.fullmove_number = 80
        for move in board.move_stack:
            start.push(move)
        if not is_over(start):
            return start


def position_command(board):
    return f"position fen {board.root().fen()} moves {' '.join(map(str, board.move_stack))}"


def claimed_result(words):
    unit, value = words[words.index("score") + 1 :][:2]
    if unit == "cp" and abs(int(value)) < 24000:
        assert value == "0", "neither a win nor a draw"
    return (int(value) > 0) - (int(value) < 0)


def play_out(board, uci, solver, chooser, tally):
    """The engine plays both sides, but half the time the loser repeats a position if it can."""
    result = solver.result(board)
    while not is_over(board):
        where = position_command(board)
        started = time.perf_counter()
        uci.send(where, "go depth 2")
        *lines, best = uci.until("bestmove")
        tally["slowest"] = max(tally["slowest"], time.perf_counter() - started)
        last = {line.split(" multipv ")[1][0]: line.split() for line in lines if " pv " in line}
        assert claimed_result(last["1"]) == result, where
        for words in last.values():
            move = check_line(board, words)
            assert claimed_result(words) == -solver.result(after(board, move)), f"{move}: {where}"
        move = board.parse_uci(best.split()[1])
        assert move == check_line(board, last["1"]), where
        if result < 0 and chooser.random() < 0.5:
            repeats = (each for each in board.legal_moves if after(board, each).is_repetition(2))
            move = next(repeats, move)
        board.push(move)
        result = -result
        tally["moves"] += 1
    assert board.is_checkmate() == (result != 0), position_command(board)


@pytest.mark.parametrize("ending", THREE)
def test_the_solver_agrees_with_gaviota(ending, solver):
    chooser = random.Random(ending)
    solver.mirrors = False
    with chess.gaviota.open_tablebase("/usr/share/gaviotatb/gtb4") as gaviota:
        for _ in range(300):
            board = any_position(ending, chooser)
            if chooser.random() < 0.5 and not is_over(board):
                board.push(chooser.choice(list(board.legal_moves)))
            truth = solver.ask(board)
            assert truth.plain == gaviota.probe_wdl(board)
            if ending != "KPK":
                assert truth.plies == abs(gaviota.probe_dtm(board))


@pytest.mark.parametrize("ending", THREE + FOUR)
def test_no_win_is_lost_and_none_is_claimed_falsely(ending, solver, tables):
    tally = Counter()
    for first, settings in enumerate(SETTINGS):
        with Uci("--endgames", tables) as uci:
            uci.send(*(f"setoption name {name} value {value}" for name, value in settings.items()))
            for seed in range(first, GAMES, len(SETTINGS)):
                board = seeded_ending(ending, seed, solver)
                result = solver.result(board)
                tally["won"] += result != 0
                tally["repetition"] += result != solver.ask(board).result
                play_out(board, uci, solver, random.Random(seed), tally)
    print(
        f"\nmeasured: {ending}: {GAMES} games, {tally['won']} won, "
        f"{tally['repetition']} drawn only by their repetitions; "
        f"{tally['moves']} moves, the slowest in {tally['slowest']:.2f} s"
    )
    assert tally["won"] > 0
