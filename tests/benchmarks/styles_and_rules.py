"""The figures of docs/performance.md for styles and for evolved rules."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from engine import WORKERS, Engine
from figures import report, verdict
from public_data import DATA, OPENINGS, require
from rules_interpreter import accuracies, krk_rows

GAMES = DATA / "games/world_matches.pgn"
# The nine with the most games.
PLAYERS = ["Alekhine", "Bogoljubow", "Euwe", "Fischer", "Karpov", "Kasparov", "Lasker", "Spassky"]
PLAYERS += ["Steinitz"]


def rules(engine: Engine, folder: Path) -> None:
    command = [str(engine.build / "quadrille"), "endgame", "export", "KRK"]
    rows = krk_rows(subprocess.check_output(command, text=True, cwd=folder))
    for only in (None, 1):
        for seed in (1, 2, 3):
            flags = ["--seed", seed, "-o", folder / f"{only}-{seed}"]
            answer = engine.ask(
                "learn", "rules", "KRK", *flags, *(["--class", only] if only else [])
            )
            shares = accuracies(answer["program"], rows, only)
            if shares != [each["right"] / each["positions"] for each in answer["classes"]]:
                raise SystemExit(f"the interpreter gives {shares} for {answer}")
            text = "seed {seed}: {size} nodes in {seconds:.1f} s, ".format(seed=seed, **answer)
            if only:
                text += f"finds {shares[1]:.0%}, and rejects {shares[0]:.2%} "
                text += verdict(shares[0] * (shares[1] == 1), 0.99, "all, and 99%")
            else:
                text += "{mean_class_accuracy:.1%}, fitness {adjusted_fitness:.4f} ".format(
                    **answer
                )
                text += verdict(answer["mean_class_accuracy"], 0.4, "40%")
            report("measured", text)


def styles(engine: Engine, folder: Path) -> None:
    for player in PLAYERS:
        answer = engine.ask("learn", "style", GAMES, "--player", player, "-o", folder / player)
        gain = answer["agreement"] - answer["agreement_without"]
        text = "{player}, {games} games: {agreement:.1%} ± {agreement_error:.1%} against "
        text += "{agreement_without:.1%} ± {agreement_without_error:.1%}, "
        text += "{gain:+.1%} ± {gain_error:.1%}"
        report("measured", text.format(gain=gain, **answer))
    answer = engine.ask(
        *[
            "match",
            "--first-option",
            f"Style={folder / PLAYERS[0]}",
            "--nodes",
            20_000,
            "--games",
            200,
        ],
        *["--adjudicate", "--openings", OPENINGS, "--concurrency", WORKERS],
    )
    text = "the first style scores +{wins} ={draws} -{losses}, {elo:+.0f} ± {elo_error:.0f} Elo"
    report("measured", f"{text.format(**answer)} {verdict(answer['elo'], -100, '-100')}")


PARTS = {"rules": rules, "styles": styles}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    if arguments.only != "rules":
        require(GAMES)
    with tempfile.TemporaryDirectory() as folder:
        for name, part in PARTS.items():
            if arguments.only in (None, name):
                part(Engine(arguments.build.resolve()), Path(folder))


if __name__ == "__main__":
    main()
