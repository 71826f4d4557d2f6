"""Plays levels of UCI_Elo against each other, and against Stockfish at the same setting."""

import argparse
import math
import shutil
from pathlib import Path

from engine import WORKERS, Engine
from figures import report
from public_data import OPENINGS, require

LEVELS = [1350, 1750, 2100]
# Stockfish goes no lower than the first of those.
STEPS = [(1350, 800), (1750, 1350), (2100, 1750), (2500, 2100)]
STEP_GAMES = 30  # the gaps are wide
MOST_GAP = 150


def depth_for(elo: int) -> int:
    """Stockfish 15.1 has picked its move by this depth, so more would change nothing."""
    return 1 + math.ceil(math.pow((elo - 1346.6) / 143.4, 1 / 0.806))


def limited(side: str, elo: int) -> list[str]:
    return [f"--{side}-option", "UCI_LimitStrength=true", f"--{side}-option", f"UCI_Elo={elo}"]


def play(engine: Engine, games: int, title: str, *flags: object) -> float:
    """The first's score."""
    answer = engine.ask(
        "match",
        "--openings",
        OPENINGS,
        "--concurrency",
        WORKERS,
        "--games",
        games,
        "--adjudicate",
        *flags,
    )
    text = "{title}: +{wins} ={draws} -{losses}, {score:.1%}".format(title=title, **answer)
    if answer["elo"] is not None and answer["elo_error"] is not None:
        text += ", {elo:+.0f} ± {elo_error:.0f} Elo".format(**answer)
    report("measured", text)
    return float(answer["score"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--games", type=int, default=100)
    arguments = parser.parse_args()
    stockfish = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if stockfish is None:
        raise SystemExit("this needs stockfish")
    require(OPENINGS)
    engine, games = Engine(arguments.build), arguments.games
    misses = []
    for higher, lower in STEPS:
        flags = [*limited("first", higher), *limited("second", lower), "--depth", "30"]
        if play(engine, STEP_GAMES, f"{higher} against {lower}", *flags) <= 0.5:
            misses.append(f"{higher} is no stronger than {lower}")
    for elo in LEVELS:
        flags = [*limited("first", elo), "--second", stockfish, *limited("second", elo)]
        score = play(engine, games, f"{elo} against Stockfish", *flags, "--depth", depth_for(elo))
        if min(score, 1 - score) < 1 / (1 + 10 ** (MOST_GAP / 400)):
            misses.append(f"{elo} is more than {MOST_GAP} Elo from Stockfish's")
    if misses:
        raise SystemExit("MISSED: " + "; ".join(misses))


if __name__ == "__main__":
    main()
