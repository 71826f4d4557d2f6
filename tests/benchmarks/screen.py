"""Tries many changes to the search in the same games, to find those worth an SPRT.

In each short match, a coin gives each change to one engine or the other. So every game measures
every change, and what the other changes do averages out."""

import argparse
import json
import math
import random
import statistics
import subprocess
from pathlib import Path

GAMES_A_MATCH = 10


def options_for(side: str, changes: list[str]) -> list[str]:
    left_out = [change.split("=")[1] for change in changes if change.startswith("Without=")]
    options = [change for change in changes if not change.startswith("Without=")]
    options.append("Without=" + ",".join(left_out))
    return [word for option in options for word in (f"--{side}-option", option)]


def play(program: str, changes: list[str], seed: int, flags: list[str]) -> dict[str, float]:
    """For each change, the score of the engine that had it."""
    coin = random.Random(seed)
    first = [change for change in changes if coin.random() < 0.5]
    second = [change for change in changes if change not in first]
    command = [program, "match", "--tune", "--json", "--adjudicate", *flags]
    command += ["--games", str(GAMES_A_MATCH), "--seed", str(seed)]
    command += options_for("first", first) + options_for("second", second)
    score: float = json.loads(subprocess.check_output(command))["score"]
    return {change: score if change in first else 1 - score for change in changes}


def report(matches: list[dict[str, float]], changes: list[str]) -> None:
    elo_per_score = 1600 / math.log(10)
    for change in changes:
        scores = [match[change] for match in matches if change in match]
        elo = elo_per_score * (statistics.mean(scores) - 0.5)
        error = 1.96 * elo_per_score * statistics.stdev(scores) / math.sqrt(len(scores))
        print(f"{change:<32}{elo:+6.1f} ± {error:.1f} Elo in {GAMES_A_MATCH * len(scores)} games")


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
