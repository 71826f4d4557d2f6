"""Prints the modelled times to a fixed depth in docs/performance.md. They repeat exactly."""

import argparse
import math
import statistics
from pathlib import Path

from engine import HOST, Engine
from figures import link_text, report, row

LINK_BOARD = "ulx3s-85f"
HIGH_SPEED_BOARD = "ecpix5-85f-hs"
LINKS = ("uart-3m", "uart-12m", "usb-hs", "pcie")
IN_FLIGHT = (1, 16, 24, 64)
DEPTH = 15


def cards(link: str, count: int = 1) -> tuple[str, ...]:
    return ("--card", f"timed:{LINK_BOARD}") * count + ("--link", link)


def times_to_depth(engine: Engine) -> None:
    fens = engine.played_on(engine.bench_positions(), 5)
    alone = engine.analyse(fens, "--depth", DEPTH, *HOST)
    seconds = statistics.geometric_mean(answer["modelled_seconds"] for answer in alone)
    report(
        "modelled",
        f"{len(fens)} positions; the host alone takes {1000 * seconds:.0f} ms to depth {DEPTH}. "
        "Each cell is time and nodes, as multiples of the host's, and contexts busy",
    )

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

    row(LINK_BOARD, *(f"{jobs} in flight" for jobs in IN_FLIGHT))
    for link in LINKS:
        row(link_text(link), *(cell(*cards(link), "--in-flight", jobs) for jobs in IN_FLIGHT))
    for link in ("uart-12m", "usb-hs"):
        row(HIGH_SPEED_BOARD, link, cell("--card", f"timed:{HIGH_SPEED_BOARD}", "--link", link))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    times_to_depth(Engine(parser.parse_args().build))


if __name__ == "__main__":
    main()
