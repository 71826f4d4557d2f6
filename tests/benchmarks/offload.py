"""Plays the modelled matches of docs/performance.md. One that was cut short carries on."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from engine import WORKERS, Engine
from figures import report, verdict
from public_data import OPENINGS, require

HOST, ULX3S, ECPIX5 = "timed:host", "timed:ulx3s-85f", "timed:ecpix5-85f-hs"


@dataclass(frozen=True)
class Match:
    first: str
    second: str
    milliseconds: int
    games: int
    target: int | None = None  # Elo


MATCHES = {
    "ecpix5": Match(ECPIX5, HOST, 25, 200, 150),
    "ulx3s": Match(ULX3S, HOST, 100, 100, 100),
    "two-cards": Match(f"{ECPIX5} {ECPIX5}", ECPIX5, 1, 200, 1),
    "larger-table": Match(f"{ECPIX5}:table-bits=18", ECPIX5, 8, 60),
}


def play(engine: Engine, name: str) -> None:
    match = MATCHES[name]
    folder = engine.build / "matches"
    folder.mkdir(exist_ok=True)
    answer = engine.ask(
        *["match", "--adjudicate", "--openings", OPENINGS, "--concurrency", WORKERS],
        *["--first-option", f"Card={match.first}", "--second-option", f"Card={match.second}"],
        *["--movetime", match.milliseconds, "--games", match.games],
        *["--pgn", folder / f"{name}.pgn"],
    )
    elo, error = answer["elo"], answer["elo_error"]
    text = "{first} against {second} at {milliseconds} ms a move: ".format(**vars(match))
    text += "+{wins} ={draws} -{losses}, {score:.1%}".format(**answer)
    if elo is not None and error is not None:
        text += f", {elo:+.0f} ± {error:.0f} Elo"
        if match.target is not None:
            text += " " + verdict(elo, match.target, f"{match.target:+}")
    report("modelled", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", choices=MATCHES)
    arguments = parser.parse_args()
    require(OPENINGS)
    for name in MATCHES:
        if arguments.only in (None, name):
            play(Engine(arguments.build), name)


if __name__ == "__main__":
    main()
