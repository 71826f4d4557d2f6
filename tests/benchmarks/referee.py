"""Plays the engine against itself, with python-chess checking every move, line and clock."""

import argparse
import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import chess
import chess.engine

RANDOM_PLIES = 6
PROVER = f"{os.environ.get('QUADRILLE_BUILD', 'build')}/quadrille"
JUDGE_NODES = 30_000_000


class Foul(Exception):
    pass


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition() or board.halfmove_clock >= 100


def check_line(root: chess.Board, words: list[str]) -> chess.Move:
    """Checks one `info` line as the engine wrote it, and returns its first move."""
    board = root.copy(stack=root.halfmove_clock)
    line = words[words.index("pv") + 1 :]
    for text in line:
        if is_over(board):
            raise Foul("the line goes on after the end of the game")
        if board.uci(board.push_uci(text)) != text:
            raise Foul(f"{text} is not how this move is written")
    if "mate" in words:
        moves = int(words[words.index("mate") + 1])
        if not board.is_checkmate() or len(line) != (2 * moves - 1 if moves > 0 else -2 * moves):
            raise Foul("the line is not the whole mate")
    return root.parse_uci(line[0])


class Recorder(chess.engine.UciProtocol):
    """Keeps the engine's own words, since python-chess drops a bad line without raising."""

    def __init__(self) -> None:
        super().__init__()
        self.heard: list[str] = []

    def line_received(self, line: str) -> None:
        self.heard.append(line)
        super().line_received(line)


class Player:
    def __init__(self, program: Path, options: chess.engine.ConfigMapping) -> None:
        self.engine = chess.engine.SimpleEngine.popen(Recorder, str(program), timeout=60)
        self.engine.configure(options)
        self.lines_checked = 0
        self.last_mate: int | None = None  # of its last line, in moves

    def move(self, board: chess.Board, limit: chess.engine.Limit) -> tuple[chess.Move, float]:
        recorder = self.engine.protocol
        assert isinstance(recorder, Recorder)
        recorder.heard.clear()
        started = time.perf_counter()
        move = self.engine.play(board, limit).move
        seconds = time.perf_counter() - started
        first_move = None
        for line in recorder.heard:
            try:
                if line.startswith(("info string error", "info string warning")):
                    raise Foul("the engine complained")
                if line.startswith("info") and not line.startswith("info string"):
                    first_move = check_line(board, line.split())
                    self.lines_checked += 1
                    claim = line.partition(" score mate ")[2]
                    self.last_mate = int(claim.split()[0]) if claim else None
            except (Foul, ValueError) as foul:
                raise Foul(f"{foul}: {line}, in {board.fen()}") from foul
        if move is None or move != first_move:
            raise Foul(f"{move} does not start the last line, in {board.fen()}")
        return move, seconds


def opening(seed: int) -> chess.Board:
    """One game in four is Chess960."""
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if seed % 4 == 3 else chess.Board()
    while len(board.move_stack) < RANDOM_PLIES and not is_over(board):
        board.push(chance.choice(list(board.legal_moves)))
    return board


def play_on_the_clock(players: list[Player], board: chess.Board, base: float, gain: float) -> float:
    """Returns the least time that a clock had left."""
    clocks = [base, base]
    least = base
    while not is_over(board):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=gain,
            black_inc=gain,
        )
        move, seconds = players[board.turn].move(board, limit)
        least = min(least, clocks[board.turn] - seconds)
        if least < 0:
            raise Foul(f"lost on time in {board.fen()}")
        clocks[board.turn] += gain - seconds
        board.push(move)
    return least


def confirm_mate(judge: chess.engine.SimpleEngine, board: chess.Board, moves: int) -> None:
    """A line that mates shows only one defence, so another engine must find a mate as short."""
    with judge.analysis(board, chess.engine.Limit(nodes=JUDGE_NODES)) as analysis:
        for info in analysis:
            found = info["score"].relative.mate() if "score" in info else None
            if found is not None and 0 < found / moves <= 1:
                return
    if not is_proved(board, moves):
        raise Foul(f"the judge finds no mate in {moves} in {board.fen()}, nor does a proof")
    print(f"the judge missed a mate in {moves}, which `mate` proves: {board.fen()}")


def is_proved(board: chess.Board, moves: int) -> bool:
    """The judge prunes, and so can miss a true mate. The prover uses no card and no short keys."""
    if moves < 0:
        boards = [board.copy(stack=False) for _ in board.legal_moves]
        for after, move in zip(boards, board.legal_moves, strict=True):
            after.push(move)
        return all(is_proved(after, -moves) for after in boards)
    command = [PROVER, "mate", str(moves), "--no-tree", "--json", "--fen", board.fen()]
    return bool(json.loads(subprocess.check_output(command))["keys"])


def play_at_movetime(
    players: list[Player], board: chess.Board, seconds: float, judge: chess.engine.SimpleEngine
) -> int:
    """Returns how many mates were claimed, and so confirmed."""
    mates = 0
    while not is_over(board):
        player = players[board.turn]
        move, _ = player.move(board, chess.engine.Limit(time=seconds))
        if player.last_mate is not None:
            confirm_mate(judge, board, player.last_mate)
            mates += 1
        board.push(move)
    return mates


def referee_card(arguments: argparse.Namespace) -> None:
    options = {"Hash": 1, "Card": arguments.card, "Link": "pcie"}
    players = [Player(arguments.build / "quadrille", options) for _ in chess.COLORS]
    judge = chess.engine.SimpleEngine.popen_uci(shutil.which("stockfish") or "/usr/games/stockfish")
    with players[0].engine, players[1].engine, judge:
        mates = sum(
            play_at_movetime(players, opening(seed), 0.001, judge)
            for seed in range(arguments.games)
        )
    lines = sum(player.lines_checked for player in players)
    print(f"{arguments.games} games, {lines} lines, {mates} mates confirmed, no foul")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=0.25)
    parser.add_argument("--increment", type=float, default=0.002)
    parser.add_argument("--card", help="a timed board, which plays at a modelled 1 ms a move")
    arguments = parser.parse_args()
    if arguments.card:
        referee_card(arguments)
        return
    # The smallest table, never cleared, makes the most collisions.
    options = {"Hash": 1, "Move Overhead": 50}
    players = [Player(arguments.build / "quadrille", options) for _ in chess.COLORS]
    with players[0].engine, players[1].engine:
        least = min(
            play_on_the_clock(players, opening(seed), arguments.seconds, arguments.increment)
            for seed in range(arguments.games)
        )
    lines = sum(player.lines_checked for player in players)
    print(f"{arguments.games} games, {lines} lines, no foul; the lowest clock was {least:.3f} s")


if __name__ == "__main__":
    main()
