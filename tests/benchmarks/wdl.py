"""Fits UCI_ShowWDL's model to the engine's own games, and checks the one that it ships on a
quarter of them, which the fit leaves out."""

import argparse
import re
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn
import numpy as np
from numpy.typing import NDArray

from boards import ROOT
from engine import WORKERS, Engine
from figures import report
from public_data import OPENINGS

Numbers = NDArray[np.float64]
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
WHITES_OUTCOME = {"1-0": 0, "1/2-1/2": 1, "0-1": 2}
BANDS = [0, 25, 50, 100, 150, 200, 300, 500, 2000]


def shipped() -> Numbers:
    source = (ROOT / "host/uci/wdl.cpp").read_text()
    pairs = re.findall(r"(?:kEvenChance|kSpread) = \{(.*), (.*)\};", source)
    return np.array(pairs, dtype=float).ravel()


def material_left(board: chess.Board) -> float:
    total = sum(WORTH.get(piece.piece_type, 0) for piece in board.piece_map().values())
    return min(total / 78, 1)


def chances(model: Numbers, score: Numbers, material: Numbers) -> Numbers:
    """A row of win, draw and loss for each position."""
    even = model[0] + (model[1] - model[0]) * material
    spread = model[2] + (model[3] - model[2]) * material
    wins, losses = (1 / (1 + np.exp((even - lead) / spread)) for lead in (score, -score))
    return np.stack([wins, 1 - wins - losses, losses], axis=1)


def read_positions(path: Path) -> Numbers:
    """A row for each scored move: its pair of games, score, material, and outcome for the mover."""
    rows = []
    with path.open() as file:
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None)):
            board, outcome = game.board(), WHITES_OUTCOME[game.headers["Result"]]
            for node in game.mainline():
                if (found := re.match(r"[-+]?\d+\.\d+(?=/)", " ".join(node.comments))) is not None:
                    own = outcome if board.turn == chess.WHITE else 2 - outcome
                    rows.append((number // 2, 100 * float(found[0]), material_left(board), own))
                board.push(node.move)
    positions = np.array(rows)
    return np.array(positions[np.abs(positions[:, 1]) < BANDS[-1]])


def log_loss(model: Numbers, positions: Numbers) -> float:
    _, score, material, outcome = positions.T
    given = chances(model, score, material)[np.arange(len(score)), outcome.astype(int)]
    return float(-np.log(np.maximum(given, 1e-9)).mean())


def fit(positions: Numbers) -> Numbers:
    """Maximum likelihood, by a compass search in whole centipawns."""
    model = np.full(4, 128.0)
    for step in (32, 8, 2, 1):
        moves = step * np.concatenate([np.zeros((1, 4)), np.eye(4), -np.eye(4)])
        while True:
            near = [each for each in model + moves if each.min() > 5]
            best = min(near, key=lambda each: log_loss(each, positions))
            if np.array_equal(best, model):
                break
            model = best
    return model


def check(model: Numbers, positions: Numbers) -> None:
    _, score, material, outcome = positions.T
    outcome = np.where(score < 0, 2 - outcome, outcome)
    expected = chances(model, np.abs(score), material)
    for low, high in pairwise(BANDS):
        inside = (np.abs(score) >= low) & (np.abs(score) < high)
        said = " ".join(f"{1000 * each:.0f}" for each in expected[inside].mean(axis=0))
        came = " ".join(f"{1000 * (outcome[inside] == each).mean():.0f}" for each in range(3))
        report(
            "measured", f"ahead by {low} to {high}: {inside.sum()} times, said {said}, came {came}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--games", type=int, default=800)
    parser.add_argument("--nodes", type=int, default=6000)
    arguments = parser.parse_args()
    path = arguments.build / "matches/wdl.pgn"
    path.parent.mkdir(exist_ok=True)
    # With no difference at all, both games of a pair would be the same.
    Engine(arguments.build).ask(
        *["match", "--openings", OPENINGS, "--concurrency", WORKERS, "--pgn", path],
        *["--games", arguments.games, "--nodes", arguments.nodes],
        *["--tune", "--first-option", "aspiration_window=23"],
    )
    positions = read_positions(path)
    left_out = positions[:, 0] % 4 == 0
    model = fit(positions[~left_out])
    for name, each in (("fitted", model), ("shipped", shipped())):
        loss = log_loss(each, positions[left_out])
        report(
            "measured", f"{name}: even chance {each[:2]}, spread {each[2:]}; log loss {loss:.3f}"
        )
    check(shipped(), positions[left_out])


if __name__ == "__main__":
    main()
