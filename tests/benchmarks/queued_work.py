"""The figures of docs/performance.md for proofs, files of positions, and deep perft."""

import argparse
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess
import chess.engine

from engine import Engine
from figures import report, verdict
from offload import ECPIX5, HOST, ULX3S
from public_data import DATA, OPENINGS, require

MIDDLEGAMES = [
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
    "2rq1rk1/pp1bppbp/3p1np1/4n3/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - - 0 13",
    "r1b2rk1/2q1bppp/p2p1n2/np2p3/3PP3/5N1P/PPBN1PP1/R1BQR1K1 w - - 0 14",
]
PERFT = {8: 84_998_978_956, 9: 2_439_530_234_167}
STOCKFISH_SECONDS = 2.0


def openings(folder: Path, count: int) -> Path:
    lines = OPENINGS.read_text().splitlines()
    path = folder / f"{count}.epd"
    path.write_text("".join(lines[index % len(lines)] + "\n" for index in range(count)))
    return path


def no_mate(engine: Engine, _folder: Path) -> None:
    totals = {HOST: 0.0, ECPIX5: 0.0}
    for fen in MIDDLEGAMES:
        answers = {card: engine.ask("mate", 5, "--fen", fen, "--card", card) for card in totals}
        if any(answer["mate_in"] is not None for answer in answers.values()):
            raise SystemExit(f"{fen} is not proved to have no mate")
        host, card = (answer["modelled_seconds"] for answer in answers.values())
        totals[HOST] += host
        totals[ECPIX5] += card
        times = f"{1e3 * host:.0f} ms alone, {1e3 * card:.1f} ms with the card"
        report("modelled", f"{times}, {host / card:.1f} times: {fen}")
    ratio = totals[HOST] / totals[ECPIX5]
    report("modelled", f"no mate in 5 is proved {ratio:.1f} times as fast {verdict(ratio, 5, '5')}")


def mate_suite(engine: Engine, _folder: Path) -> None:
    """Each problem is asked for at its own length. Stockfish stops at its first key."""
    ours = theirs = 0.0
    found = 0
    lines = (DATA / "tactics/mates-1to5.epd").read_text().splitlines()
    with chess.engine.SimpleEngine.popen_uci("/usr/games/stockfish") as stockfish:
        for line in lines:
            fen, moves = " ".join(line.split()[:4]), int(re.findall(r"#(\d+)", line)[0])
            answer = engine.ask("mate", moves, "--fen", fen, "--no-tree")
            if answer["mate_in"] != moves:
                raise SystemExit(f"mate in {answer['mate_in']}: {line}")
            ours += answer["seconds"]
            limit = chess.engine.Limit(mate=moves, time=STOCKFISH_SECONDS)
            info = stockfish.analyse(chess.Board(fen), limit, game=line)
            theirs += info["time"]
            found += info["score"].relative == chess.engine.Mate(moves)
    report("measured", f"mate proves all {len(lines)}, with every key, in {ours:.1f} s")
    report(
        "measured",
        f"Stockfish finds {found} in {theirs:.1f} s, with {STOCKFISH_SECONDS} s at most for each",
    )


def many_positions(engine: Engine, folder: Path) -> None:
    path = openings(folder, 160)
    host, card = (
        engine.ask("analyse", path, "--nodes", 50_000, "--card", name)["modelled_seconds"]
        for name in (HOST, ULX3S)
    )
    text = f"160 positions take {host:.2f} s alone and {card:.3f} s on the card"
    report("modelled", f"{text}, {host / card:.1f} times as fast {verdict(host / card, 8, '8')}")
    for name, nodes in [(HOST, 50_000), (ULX3S, 50_000), (ULX3S, 100_000), (ULX3S, 200_000)]:
        answer = engine.ask("solve", DATA / "tactics/wacnew.epd", "--nodes", nodes, "--card", name)
        text = f"{name} solves {answer['solved']} of Win at Chess at {nodes} nodes"
        report("modelled", f"{text}, in {answer['modelled_seconds']:.2f} s")


def long_file(engine: Engine, folder: Path) -> None:
    for count in (10_000, 100_000):
        command = [
            engine.build / "quadrille",
            "analyse",
            openings(folder, count),
            "--nodes",
            "200",
            "--json",
        ]
        timed = ["/usr/bin/time", "-f", "%e s, %M KiB", *map(str, command)]
        result = subprocess.run(
            timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True
        )
        report("measured", f"{count} positions at 200 nodes: {result.stderr.strip()}")


def deep_perft(engine: Engine, folder: Path) -> None:
    """Each count is killed once it has saved some work, and then carries on."""
    for depth, leaves in PERFT.items():
        checkpoint = folder / f"{depth}.checkpoint"
        arguments = [
            "perft",
            str(depth),
            "--merge",
            "--threads",
            "2",
            "--checkpoint",
            str(checkpoint),
        ]
        start = time.monotonic()
        with subprocess.Popen([engine.build / "quadrille", *arguments]) as first:
            while first.poll() is None and not (
                checkpoint.exists() and checkpoint.read_text().count("\n") > 4
            ):
                time.sleep(0.1)
            first.kill()
        before = time.monotonic() - start
        answer = engine.ask(*arguments)
        if (first.returncode, answer["nodes"]) != (-signal.SIGKILL, leaves):
            raise SystemExit(
                f"the first run gave status {first.returncode}, and the second {answer}"
            )
        times = f"killed after {before:.1f} s, then {answer['seconds']:.1f} s"
        report("measured", f"perft {depth} is {leaves:,}: {times}")


PARTS: dict[str, Callable[[Engine, Path], None]] = {
    "no-mate": no_mate,
    "mate-suite": mate_suite,
    "many-positions": many_positions,
    "long-file": long_file,
    "deep-perft": deep_perft,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    require(OPENINGS)
    with tempfile.TemporaryDirectory() as folder:
        for name, part in PARTS.items():
            if arguments.only in (None, name):
                part(Engine(arguments.build.resolve()), Path(folder))


if __name__ == "__main__":
    main()
