"""Wall-clock rates, each the median of runs that take turns with its peers'."""

import statistics
from collections.abc import Callable, Mapping
from functools import partial

import chess

from engine import Engine
from figures import rate_text, report, verdict
from peers import PEERS, STOCKFISH, Peer

ROUNDS = 5
EMULATOR = "emulator"
START = "start position"
PERFTS = {
    START: (chess.STARTING_FEN, 6, 119_060_324),
    "Kiwipete": (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
    ),
    "rook ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661),
}
TIMES_STOCKFISH = 4
SEARCH_TIMES_STOCKFISH = 1.4
TWO_THREADS = 1.8
RTL_CLOCKS = 50_000

Rates = dict[str, float]


def in_turns(runs: Mapping[str, Callable[[], float]]) -> Rates:
    rounds = [{name: run() for name, run in runs.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(each[name] for each in rounds) for name in runs}


def listed(rates: Rates) -> str:
    return ", ".join(f"{name} {rate_text(rate)}" for name, rate in rates.items())


def our_rate(engine: Engine, *arguments: object, count: str = "nodes") -> float:
    answer = engine.ask(*arguments)
    return float(answer[count] / answer["seconds"])


def perft(engine: Engine, name: str) -> Rates:
    fen, depth, published = PERFTS[name]

    def checked(who: str, leaves: int, seconds: float) -> float:
        if leaves != published:
            raise SystemExit(f"{name}: {who} counts {leaves} leaves, not {published}")
        return leaves / seconds

    def ours() -> float:
        answer = engine.ask("perft", depth, "--fen", fen)
        return checked(EMULATOR, answer["nodes"], answer["seconds"])

    def theirs(peer: Peer) -> float:
        return checked(peer.name, *peer.perft(fen, depth))

    rates = in_turns({EMULATOR: ours} | {peer.name: partial(theirs, peer) for peer in PEERS})
    ratio = rates[EMULATOR] / rates[STOCKFISH.name]
    judged = verdict(ratio, TIMES_STOCKFISH, str(TIMES_STOCKFISH))
    report(
        "measured",
        f"perft, {name}, depth {depth}: {listed(rates)} leaves/s; "
        f"{ratio:.1f} times Stockfish {judged}",
    )
    return rates


def two_threads(engine: Engine) -> None:
    rates = in_turns(
        {
            name: partial(our_rate, engine, "perft", 7, "--threads", count)
            for count, name in ((1, "one thread"), (2, "two"))
        }
    )
    gain = rates["two"] / rates["one thread"]
    judged = verdict(gain, TWO_THREADS, str(TWO_THREADS))
    report("measured", f"perft, {START}, depth 7: {listed(rates)}; {gain:.2f} times {judged}")


def search(engine: Engine) -> Rates:
    ours: dict[str, Callable[[], float]] = {EMULATOR: partial(our_rate, engine, "bench")}
    rates = in_turns(ours | {peer.name: peer.search_rate for peer in PEERS})
    ratio = rates[EMULATOR] / rates[STOCKFISH.name]
    judged = verdict(ratio, SEARCH_TIMES_STOCKFISH, str(SEARCH_TIMES_STOCKFISH))
    report(
        "measured",
        f"search, each program's bench: {listed(rates)} nodes/s; "
        f"{ratio:.2f} times Stockfish {judged}",
    )
    return rates


def simulator(engine: Engine) -> None:
    jobs = {"perft": ("perft", 5), "search": ("analyse", "--depth", 7)}
    rates = in_turns(
        {
            name: partial(our_rate, engine, *job, "--card", "rtl", count="cycles")
            for name, job in jobs.items()
        }
    )
    judged = verdict(min(rates.values()), RTL_CLOCKS, rate_text(RTL_CLOCKS))
    report("measured", f"--card rtl: {listed(rates)} clocks/s {judged}")
