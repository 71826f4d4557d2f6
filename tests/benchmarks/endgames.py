"""Builds endgame tables, checks and times them, and has the engine win with them."""

import argparse
import json
import os
import random
import subprocess
from pathlib import Path

import chess
import chess.engine

from engine import Engine
from peers import STOCKFISH
from referee import Player, is_over

# The published longest mates, with each ending after those that it leads to.
LONGEST = {"KQK": 10, "KRK": 16, "KPK": 28, "KBBK": 19, "KBNK": 33, "KQKR": 35}
GAMES = 25
LEAST_MOVES = 20


def build_table(build: Path, folder: Path, ending: str) -> None:
    command = [str(build / "quadrille"), "endgame", "build", ending, "-o", f"{folder}/", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.load(process.stdout)
        mebibytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    size = (folder / f"{ending}.qet").stat().st_size
    print(
        f"measured: {ending}: longest mate {answer['longest_mate']}, {answer['seconds']:.1f} s, "
        f"{mebibytes:.0f} MiB, {size:,} bytes",
        flush=True,
    )
    if answer["longest_mate"] != LONGEST[ending]:
        raise SystemExit(f"the longest mate should be {LONGEST[ending]}")


def any_position(ending: str, chooser: random.Random) -> chess.Board:
    """With the stronger side, of either colour, to move."""
    split = ending.rindex("K")
    while True:
        board = chess.Board.empty()
        squares = chooser.sample(chess.SQUARES, len(ending))
        for letter, square in zip(ending[:split] + ending[split:].lower(), squares, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid():
            return board.mirror() if chooser.random() < 0.5 else board


def play_out(build: Path, folder: Path, ending: str) -> None:
    chooser = random.Random(ending)
    player = Player(build / "quadrille", {"EndgamePath": str(folder)})
    limit = chess.engine.Limit(time=0.02)
    games = stated = taken = 0
    with player.engine, chess.engine.SimpleEngine.popen_uci(STOCKFISH.path()) as defender:
        while games < GAMES:
            board = any_position(ending, chooser)
            start, winner = board.fen(), board.turn
            probe = Engine(build).ask("endgame", "probe", "--endgames", folder, "--fen", start)
            moves = probe["mate"]
            if moves is None or moves < LEAST_MOVES:
                continue
            while not is_over(board) and len(board.move_stack) < 2 * moves - 1:
                ours = board.turn == winner
                move = player.move(board, limit)[0] if ours else defender.play(board, limit).move
                assert move
                board.push(move)
            if not board.is_checkmate() or board.turn == winner:
                raise SystemExit(f"no mate in {moves} from {start}")
            games, stated = games + 1, stated + int(moves)
            taken += (len(board.move_stack) + 1) // 2
    print(
        f"measured: {ending}: mated Stockfish in all {games} games, in {taken / games:.1f} moves "
        f"on average; the table stated {stated / games:.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    folder = build / "endgames"
    for ending in LONGEST:
        build_table(build, folder, ending)
    subprocess.run([build / "tests/endgame_probes", folder, *LONGEST], check=True)
    for ending in ("KBNK", "KQKR"):
        play_out(build, folder, ending)


if __name__ == "__main__":
    main()
