"""Prints the speeds in docs/performance.md against their targets, and draws their plots."""

import argparse
import json
import subprocess
from pathlib import Path

import measured
from bar_chart import bar_chart
from boards import ROOT, TABLE, Board
from engine import Engine, modelled_rate, total
from figures import rate_text, report, verdict
from report import Report

IMAGES = ROOT / "docs/images"
CLOCK_TARGETS = {"ulx3s-85f": 65, "ecpix5-85f": 90}
PERFT_BOARDS = ("colorlight-i5", "ulx3s-25f", "ulx3s-85f", "ecpix5-85f-hs", "ecpix5-85f-perft")
SEARCH_BOARDS = ("ulx3s-85f", "ecpix5-85f-hs")
LINKS = ("uart-3m", "uart-12m", "usb-hs", "pcie")
PERFT_TARGET, SEARCH_TARGET = 2_500e6, 25e6
PERFT_DEPTH, PERFT_LEAVES = 7, 3_195_901_860


def routed(build: Path) -> None:
    """Reads the images that are built, since each takes a quarter of an hour."""
    for board in map(Board.named, json.loads(TABLE.read_text())):
        folder = build / "firmware" / board.name
        packed = (folder / "quadrille.bit").exists()
        if not packed or (folder / "sources/qd_board_pkg.sv").read_text() != board.package():
            print(f"{board.name} is not built from these sources: ./check bitstream-{board.name}")
            continue
        result = Report.read(folder / "report.json")
        judged = ""
        if target := CLOCK_TARGETS.get(board.name):
            judged = verdict(result.clocks[0].achieved_mhz, target, f"{target} MHz")
        print(f"{result.summary()} on {board.name} {judged}", flush=True)


def simulated(engine: Engine) -> None:
    answer = engine.ask("perft", 5, "--card", "rtl")
    rate = answer["nodes"] / answer["cycles"] / answer["lanes"]
    report("simulated", f"perft, start position, depth 5: {rate:.1f} leaves a clock per lane")
    clocks = float(subprocess.check_output([engine.build / "tests/rtl/lane_rate"]))
    report("simulated", f"generate, contexts full: {clocks:.2f} clocks a move")


def report_best(what: str, rates: measured.Rates, target: float) -> None:
    best = max(rates.values())
    report("modelled", f"{what}, best {rate_text(best)} {verdict(best, target, rate_text(target))}")


def modelled_perft(engine: Engine) -> measured.Rates:
    rates = {}
    for board in PERFT_BOARDS:
        answer = engine.ask("perft", PERFT_DEPTH, "--card", f"timed:{board}")
        if answer["nodes"] != PERFT_LEAVES:
            raise SystemExit(f"{board} counts {answer['nodes']} leaves, not {PERFT_LEAVES}")
        rates[board] = modelled_rate([answer])
    report("modelled", f"perft, start position, depth {PERFT_DEPTH}: {measured.listed(rates)}")
    report_best("perft leaves/s", rates, PERFT_TARGET)
    return rates


def modelled_search(engine: Engine) -> measured.Rates:
    fens = engine.bench_positions()
    rates = {}
    for board in SEARCH_BOARDS:
        answers = engine.analyse(fens, "--card", f"timed:{board}", "--movetime", 500)
        rates[board] = modelled_rate(answers)
        share = total(answers, "card_nodes") / total(answers, "nodes")
        busy = total(answers, "busy") / len(answers)
        report(
            "modelled",
            f"search, 0.5 s a move, {board}: {rate_text(rates[board])} nodes/s, "
            f"{share:.0%} of them on the card, contexts {busy:.0%} busy",
        )
    report_best("search nodes/s", rates, SEARCH_TARGET)
    return rates


def plot(
    name: str, title: str, software: measured.Rates, boards: measured.Rates, target: float
) -> None:
    series = peer, emulator, board = (
        "peer (measured)",
        "Quadrille (measured)",
        "Quadrille (modelled)",
    )
    groups = {
        who: {emulator if who == measured.EMULATOR else peer: rate}
        for who, rate in sorted(software.items(), key=lambda entry: entry[1])
    } | {who: {board: rate} for who, rate in boards.items()}
    (IMAGES / name).write_text(bar_chart(title, series, groups, (target, "target")))


def rates_beside_peers(engine: Engine) -> None:
    perfts = {name: measured.perft(engine, name) for name in measured.PERFTS}
    measured.two_threads(engine)
    searches = measured.search(engine)
    measured.simulator(engine)
    print("The rest does not depend on the machine's load.", flush=True)
    title = "Perft leaves a second, from the start position"
    plot("perft.svg", title, perfts[measured.START], modelled_perft(engine), PERFT_TARGET)
    plot("search.svg", "Search nodes a second", searches, modelled_search(engine), SEARCH_TARGET)


def rates_by_link(engine: Engine) -> None:
    fens = engine.bench_positions()
    flags = ("--card", "timed:ulx3s-85f", "--offload", "off", "--movetime", 500)
    rates = {link: modelled_rate(engine.analyse(fens, *flags, "--link", link)) for link in LINKS}
    report("modelled", f"search nodes/s with offload off: {measured.listed(rates)}")


def main() -> None:
    parts = {
        "routed": lambda engine: routed(engine.build),
        "simulated": simulated,
        "peers": rates_beside_peers,
        "links": rates_by_link,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(Engine(arguments.build))


if __name__ == "__main__":
    main()
