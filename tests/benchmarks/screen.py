"""Tries many changes to the search in the same games, to find those worth an SPRT.

In each short match, a coin gives each change to one engine or the other. So every game measures
every change, and a least-squares fit tells them apart."""

import argparse
import json
import math
import random
import subprocess
from pathlib import Path
from typing import TypedDict

import numpy as np

GAMES_A_MATCH = 10


class Match(TypedDict):
    first: list[str]  # the changes that the first engine had
    score: float


def options_for(side: str, changes: list[str]) -> list[str]:
    left_out = [change.split("=")[1] for change in changes if change.startswith("Without=")]
    options = [change for change in changes if not change.startswith("Without=")]
    options.append("Without=" + ",".join(left_out))
    return [word for option in options for word in (f"--{side}-option", option)]


def play(program: str, changes: list[str], seed: int, flags: list[str]) -> Match:
    coin = random.Random(seed)
    first = [change for change in changes if coin.random() < 0.5]
    second = [change for change in changes if change not in first]
    command = [program, "match", "--json", "--adjudicate", *flags]
    if not all(change.startswith("Without=") for change in changes):
        command.append("--tune")
    command += ["--games", str(GAMES_A_MATCH), "--seed", str(seed)]
    command += options_for("first", first) + options_for("second", second)
    return {"first": first, "score": json.loads(subprocess.check_output(command))["score"]}


def report(matches: list[Match], changes: list[str]) -> None:
    """The fit is linear in the score, so it understates gains that add up to hundreds of Elo."""
    sides = np.array(
        [[1 if each in match["first"] else -1 for each in changes] for match in matches]
    )
    leads = np.array([match["score"] - 0.5 for match in matches]) * 1600 / math.log(10)
    gains = np.linalg.lstsq(sides, leads)[0]
    variance = np.sum((leads - sides @ gains) ** 2) / (len(matches) - len(changes))
    errors = 1.96 * np.sqrt(variance * np.diag(np.linalg.inv(sides.T @ sides)))
    for change, gain, error in zip(changes, gains, errors, strict=True):
        print(f"{change:<32}{gain:+6.1f} ± {error:.1f} Elo in {GAMES_A_MATCH * len(matches)} games")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `match`.")
    parser.add_argument("program")
    parser.add_argument("journal", type=Path, help="a run that is there carries on")
    parser.add_argument("changes", nargs="+", metavar="OPTION=VALUE")
    parser.add_argument("--games", type=int, default=4000)
    arguments, flags = parser.parse_known_args()
    with arguments.journal.open("a+", buffering=1) as journal:
        journal.seek(0)
        matches = [json.loads(line) for line in journal]
        while GAMES_A_MATCH * len(matches) < arguments.games:
            matches.append(play(arguments.program, arguments.changes, len(matches), flags))
            print(json.dumps(matches[-1]), file=journal)
    report(matches, arguments.changes)


if __name__ == "__main__":
    main()
