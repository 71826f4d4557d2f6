"""Prints the figures in docs/performance.md that need no place and route. Use an idle machine."""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path

ROUNDS = 5
PERFTS = (
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("rook ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
)


def ask(build: Path, *arguments: str) -> dict[str, float]:
    output = subprocess.check_output([build / "quadrille", *arguments, "--json"])
    answer: dict[str, float] = json.loads(output)
    return answer


def find_stockfish() -> str:
    stockfish = shutil.which("stockfish", path=f"{os.environ['PATH']}:/usr/games")
    if stockfish is None:
        raise SystemExit("Stockfish is not installed")
    return stockfish


def stockfish_perft(program: str, fen: str, depth: int) -> tuple[int, float]:
    """Leaves and seconds, with Stockfish's start-up left out."""
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f"setoption name Use NNUE value false\nposition fen {fen}\nisready\n")
        next(line for line in engine.stdout if line.startswith("readyok"))
        started = time.perf_counter()
        engine.stdin.write(f"go perft {depth}\n")
        total = next(line for line in engine.stdout if line.startswith("Nodes searched"))
        return int(re.sub(r"\D", "", total)), time.perf_counter() - started


def compare_perft(build: Path, stockfish: str) -> None:
    for name, fen, depth in PERFTS:
        ours, theirs = [], []
        for _ in range(ROUNDS):
            answer = ask(build, "perft", str(depth), "--fen", fen)
            leaves, seconds = stockfish_perft(stockfish, fen, depth)
            if answer["nodes"] != leaves:
                raise SystemExit(f"{name}: {answer['nodes']} leaves, but Stockfish has {leaves}")
            ours.append(leaves / answer["seconds"] / 1e6)
            theirs.append(leaves / seconds / 1e6)
        our_rate, their_rate = statistics.median(ours), statistics.median(theirs)
        print(
            f"measured: perft, {name}, depth {depth}: emulator {our_rate:.0f}M leaves/s, "
            f"Stockfish {their_rate:.0f}M, ratio {our_rate / their_rate:.1f}"
        )


def compare_search(build: Path, stockfish: str) -> None:
    command = [stockfish, "bench", "16", "1", "13", "default", "depth", "classical"]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        answer = ask(build, "bench")
        ours.append(answer["nodes"] / answer["seconds"] / 1e6)
        report = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        theirs.append(int(report.rpartition("Nodes/second")[2].strip(" :\n")) / 1e6)
    our_rate, their_rate = statistics.median(ours), statistics.median(theirs)
    print(
        f"measured: search, each program's bench: emulator {our_rate:.2f}M nodes/s, "
        f"Stockfish {their_rate:.2f}M, ratio {our_rate / their_rate:.1f}"
    )


def simulate(build: Path) -> None:
    answer = ask(build, "perft", "5", "--card", "rtl")
    rate = answer["nodes"] / answer["cycles"] / answer["lanes"]
    print(f"simulated: perft, start, depth 5: {rate:.1f} leaves a clock per lane")
    clocks = float(subprocess.check_output([build / "tests/rtl/lane_rate"]))
    print(f"simulated: generate, contexts full: {clocks:.2f} clocks a move")
    print(
        f"measured: the RTL simulation runs at {answer['cycles'] / answer['seconds']:.0f} clocks/s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    stockfish = find_stockfish()
    simulate(build)
    compare_perft(build, stockfish)
    compare_search(build, stockfish)


if __name__ == "__main__":
    main()
