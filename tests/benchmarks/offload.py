"""Prints the modelled figures in docs/performance.md, and draws their plot. They repeat exactly."""

import argparse
import json
import math
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess

from bar_chart import bar_chart

BOARD = "timed:ulx3s-85f"
HIGH_SPEED_BOARD = "timed:ecpix5-85f-hs"
HOST = ("--card", "timed:host")
LINKS = ("uart-3m", "uart-12m", "usb-hs", "pcie")
WITHOUT_BITSTREAM = ("pcie",)
DEPTH = 15

Answer = dict[str, Any]


@dataclass(frozen=True)
class Engine:
    program: Path
    workers: int

    def analyse(self, fens: list[str], *flags: object) -> list[Answer]:
        def one(fen: str) -> Answer:
            command = [self.program, "analyse", "--chess960", "--json", "--fen", fen, *flags]
            answer: Answer = json.loads(subprocess.check_output([str(word) for word in command]))
            return answer

        with ThreadPoolExecutor(self.workers) as pool:
            return list(pool.map(one, fens))

    def bench_positions(self) -> list[str]:
        lines = subprocess.check_output([self.program, "bench", "--depth", "1"], text=True)
        return [line.split(maxsplit=2)[2] for line in lines.splitlines()[:-1]]

    def played_on(self, fens: list[str], steps: int) -> list[str]:
        """Those positions, and more from every third ply of the engine's play in them."""
        found = list(fens)
        for _ in range(steps):
            boards = [chess.Board(fen, chess960=True) for fen in fens]
            for board, answer in zip(boards, self.analyse(fens, "--depth", 12), strict=True):
                for move in answer["pv"][:3]:
                    board.push_uci(move)
            fens = [board.fen() for board in boards]
            found += fens
        return list(dict.fromkeys(found))


def cards(link: str, count: int = 1) -> tuple[str, ...]:
    return ("--card", BOARD) * count + ("--link", link)


def total(answers: list[Answer], field: str) -> float:
    return float(sum(answer[field] for answer in answers))


def rate(answers: list[Answer]) -> float:
    return total(answers, "nodes") / total(answers, "modelled_seconds")


def rate_text(nodes_a_second: float) -> str:
    if nodes_a_second >= 1e6:
        return f"{nodes_a_second / 1e6:.1f}M"
    return f"{float(f'{nodes_a_second:.2g}'):,.0f}"


def link_text(link: str) -> str:
    return f"{link} (no bitstream)" if link in WITHOUT_BITSTREAM else link


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def headline(engine: Engine) -> None:
    answers = engine.analyse(engine.bench_positions(), "--card", BOARD, "--movetime", 2000)
    share = total(answers, "card_nodes") / total(answers, "nodes")
    print(f"{BOARD} at 2 s a move: {rate_text(rate(answers))} nodes/s, {share:.0%} on the card")


def speeds(engine: Engine, plot: Path) -> None:
    fens = engine.bench_positions()
    limit = ("--movetime", 500)
    series = ("offload off", "on, 1 card", "on, 2 cards", "on, 4 cards")
    groups = {}
    for link in LINKS:
        runs = [(*cards(link), "--offload", "off"), *(cards(link, count) for count in (1, 2, 4))]
        rates = [rate(engine.analyse(fens, *limit, *flags)) for flags in runs]
        groups[link_text(link)] = [(each, rate_text(each)) for each in rates]
        row(link_text(link), *map(rate_text, rates))
    alone = rate(engine.analyse(fens, *limit, *HOST))
    print(f"the host alone: {rate_text(alone)}")
    title = "Search nodes a second, with one lane at 62.5 MHz (modelled)"
    plot.write_text(bar_chart(title, series, groups, (alone, "the host alone")))


def times_to_depth(engine: Engine, links: tuple[str, ...]) -> None:
    fens = engine.played_on(engine.bench_positions(), 5)
    alone = engine.analyse(fens, "--depth", DEPTH, *HOST)
    seconds = statistics.geometric_mean(answer["modelled_seconds"] for answer in alone)
    print(f"{len(fens)} positions; the host alone takes {1000 * seconds:.0f} ms to depth {DEPTH}")

    def cell(*flags: object) -> str:
        answers = engine.analyse(fens, "--depth", DEPTH, *flags)

        def logarithms(field: str) -> list[float]:
            return [math.log(a[field] / b[field]) for a, b in zip(answers, alone, strict=True)]

        times = logarithms("modelled_seconds")
        ratio = math.exp(statistics.mean(times))
        error = 1.96 * ratio * statistics.stdev(times) / math.sqrt(len(times))
        nodes = math.exp(statistics.mean(logarithms("nodes")))
        busy = statistics.mean(answer["busy"] for answer in answers)
        return f"{ratio:.2f} ± {error:.2f}; {nodes:.1f}; {busy:.0%}"

    for link in links:
        row(link_text(link), *(cell(*cards(link), "--in-flight", n) for n in (1, 16, 24, 64)))
    for link in ("uart-12m", "usb-hs"):
        row(HIGH_SPEED_BOARD, link, cell("--card", HIGH_SPEED_BOARD, "--link", link))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", choices=("headline", "speeds", "depth", "high-speed"))
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    engine = Engine(arguments.build / "quadrille", arguments.workers)
    if arguments.only in (None, "headline"):
        headline(engine)
    if arguments.only in (None, "speeds"):
        speeds(engine, Path(__file__).resolve().parents[2] / "docs/images/speeds.svg")
    if arguments.only in (None, "depth", "high-speed"):
        times_to_depth(engine, () if arguments.only == "high-speed" else LINKS)


if __name__ == "__main__":
    main()
