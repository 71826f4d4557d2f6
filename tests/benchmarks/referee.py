"""Plays the engine against itself, with python-chess checking every move, line and clock."""

import argparse
import json
import logging
import random
import shutil
import subprocess
import sys
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine

from boards import ROOT
from public_data import DATA

RANDOM_PLIES = 6
JUDGE_NODES = 30_000_000


@dataclass(frozen=True)
class Setting:
    name: str
    percent: int  # of the games
    options: chess.engine.ConfigMapping
    ponder: bool = False
    seconds: float = 0.25
    increment: float = 0.002


SYZYGY = {"SyzygyPath": str(DATA / "syzygy")}
BOTH_TABLES = {**SYZYGY, "EndgamePath": str(ROOT / "tests/stored/endgames-1")}
TIMED_CARD: chess.engine.ConfigMapping = {
    **BOTH_TABLES,
    "Card": "timed:ecpix5-85f-hs",
    "Move Overhead": 1,
}
SETTINGS = (
    Setting("plain", 30, {}),
    Setting("Syzygy tables", 20, SYZYGY),
    Setting("both kinds of table", 19, BOTH_TABLES),
    # Ending a wrong guess and setting up the next position cost this referee some 5 ms a move.
    Setting("pondering", 12, SYZYGY, ponder=True, increment=0.01),
    Setting("two threads", 12, {**BOTH_TABLES, "Threads": 2}),
    Setting(
        "pondering on two threads", 6, {**BOTH_TABLES, "Threads": 2}, ponder=True, increment=0.01
    ),
    # Its clocks are modelled.
    Setting("a timed card", 1, TIMED_CARD, seconds=0.05, increment=0.001),
)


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
        self.root = chess.Board()
        self.heard: deque[tuple[chess.Board, str]] = deque()
        self.ponder_hits = 0

    def _position(self, board: chess.Board) -> None:
        self.root = board.copy(stack=board.halfmove_clock)
        super()._position(board)

    def send_line(self, line: str) -> None:
        self.ponder_hits += line == "ponderhit"
        super().send_line(line)

    def line_received(self, line: str) -> None:
        self.heard.append((self.root, line))
        super().line_received(line)


class Player:
    def __init__(self, program: Path, options: chess.engine.ConfigMapping) -> None:
        self.program = program
        self.engine = chess.engine.SimpleEngine.popen(Recorder, str(program), timeout=60)
        self.engine.configure(options)
        assert isinstance(self.engine.protocol, Recorder)
        self.recorder = self.engine.protocol
        self.engine.ping()
        self.greeting = [line for _, line in self.recorder.heard]
        self.recorder.heard.clear()
        self.lines_checked = 0
        self.lines_with_tables = 0
        self.card_nodes = 0
        # Of its last line.
        self.first_move: chess.Move | None = None
        self.last_mate: int | None = None  # in moves
        self.own_seconds = 0.0

    def move(
        self, board: chess.Board, limit: chess.engine.Limit, ponder: bool = False
    ) -> tuple[chess.Move, float]:
        """It checks all that was said up to this move, while pondering too."""
        started = time.perf_counter()
        move = self.engine.play(board, limit, ponder=ponder).move
        seconds = time.perf_counter() - started
        while True:
            root, line = self.recorder.heard.popleft()
            try:
                self.check(root, line)
            except (Foul, ValueError) as foul:
                raise Foul(f"{foul}: {line}, in {root.fen()}") from foul
            if line.startswith("bestmove") and root == board:
                assert move is not None
                return move, seconds

    def check(self, root: chess.Board, line: str) -> None:
        words = line.split()
        if line.startswith(("info string error", "info string warning")):
            raise Foul("the engine complained")
        if line.startswith("info string the card searched"):
            self.card_nodes += int(words[5])
        if is_over(root) or line.startswith("info string"):  # it may ponder on the game's end
            return
        if words[0] == "info":
            self.first_move = check_line(root, words)
            self.lines_checked += 1
            self.lines_with_tables += "tbhits" in words
            self.last_mate = int(words[words.index("mate") + 1]) if "mate" in words else None
            self.own_seconds = int(words[words.index("time") + 1]) / 1000
        elif words[0] == "bestmove":
            if check_line(root, ["pv", *words[1::2]]) != self.first_move:
                raise Foul("the move does not start the last line")
            self.first_move = None


def opening(seed: int) -> chess.Board:
    """One game in four is Chess960."""
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if seed % 4 == 3 else chess.Board()
    while len(board.move_stack) < RANDOM_PLIES and not is_over(board):
        board.push(chance.choice(list(board.legal_moves)))
    return board


def play_on_the_clock(players: list[Player], board: chess.Board, setting: Setting) -> float:
    """Returns the least time that a clock had left."""
    clocks = [setting.seconds] * 2
    least = setting.seconds
    while not is_over(board):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=setting.increment,
            black_inc=setting.increment,
        )
        player = players[board.turn]
        move, seconds = player.move(board, limit, setting.ponder)
        seconds = player.own_seconds if "Card" in setting.options else seconds
        least = min(least, clocks[board.turn] - seconds)
        if least < 0:
            raise Foul(f"lost on time, by a move of {seconds:.3f} s, in {board.fen()}")
        clocks[board.turn] += setting.increment - seconds
        board.push(move)
    return least


def referee_on_the_clock(program: Path, setting: Setting, seeds: range) -> None:
    # The smallest table, never cleared, makes the most collisions.
    options = {"Hash": 1, "Move Overhead": 50, **setting.options}
    players = [Player(program, options) for _ in chess.COLORS]
    with players[0].engine, players[1].engine:
        least = min(play_on_the_clock(players, opening(seed), setting) for seed in seeds)
    lines = sum(player.lines_checked for player in players)
    probing = sum(player.lines_with_tables for player in players)
    hits = sum(player.recorder.ponder_hits for player in players)
    card_nodes = sum(player.card_nodes for player in players)
    print(
        f"{setting.name}: {len(seeds)} games, {lines} lines, {probing} with tables, "
        f"{hits} ponder hits, {card_nodes} card nodes, no foul; "
        f"the lowest clock was {least:.3f} s",
        flush=True,
    )
    wanted = (setting.ponder, "SyzygyPath" in options, "Card" in options)
    if (hits > 0, probing > 0, card_nodes > 0) != wanted:
        sys.exit("those games never met what they are for")


def confirm_mate(
    judge: chess.engine.SimpleEngine, prover: Path, board: chess.Board, moves: int
) -> None:
    """A line that mates shows only one defence, so another engine must find a mate as short."""
    with judge.analysis(board, chess.engine.Limit(nodes=JUDGE_NODES)) as analysis:
        for info in analysis:
            found = info["score"].relative.mate() if "score" in info else None
            if found is not None and 0 < found / moves <= 1:
                return
    if not is_proved(prover, board, moves):
        raise Foul(f"the judge finds no mate in {moves} in {board.fen()}, nor does a proof")
    print(f"the judge missed a mate in {moves}, which `mate` proves: {board.fen()}")


def is_proved(prover: Path, board: chess.Board, moves: int) -> bool:
    """The judge prunes, and so can miss a true mate. The prover uses no card and no short keys."""
    if moves < 0:
        boards = [board.copy(stack=False) for _ in board.legal_moves]
        for after, move in zip(boards, board.legal_moves, strict=True):
            after.push(move)
        return all(is_proved(prover, after, -moves) for after in boards)
    command = [str(prover), "mate", str(moves), "--no-tree", "--json", "--fen", board.fen()]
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
            confirm_mate(judge, player.program, board, player.last_mate)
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
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--only", choices=[setting.name for setting in SETTINGS], nargs="+")
    parser.add_argument("--card", help="a timed board, which plays at a modelled 1 ms a move")
    arguments = parser.parse_args()
    chess.engine.LOGGER.setLevel(logging.ERROR)  # it warns of an answer to setoption
    if arguments.card:
        referee_card(arguments)
        return
    seeds = range(0)
    for setting in SETTINGS:
        seeds = range(seeds.stop, seeds.stop + max(arguments.games * setting.percent // 100, 1))
        if not arguments.only or setting.name in arguments.only:
            referee_on_the_clock(arguments.build / "quadrille", setting, seeds)


if __name__ == "__main__":
    main()
