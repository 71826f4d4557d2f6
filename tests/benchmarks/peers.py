"""Debian's builds of two other engines, timed as Quadrille times itself: start-up is left out."""

import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    name: str
    program: str
    preparation: str
    perft_command: str
    leaves_line: str
    bench_arguments: str
    rate_line: str

    def path(self) -> str:
        path = shutil.which(self.program, path=f"{os.environ['PATH']}:/usr/games")
        if path is None:
            raise SystemExit(f"{self.name} is not installed")
        return path

    def perft(self, fen: str, depth: int) -> tuple[int, float]:
        """Leaves and seconds."""
        with subprocess.Popen(
            [self.path()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        ) as engine:
            assert engine.stdin and engine.stdout
            engine.stdin.write(f"{self.preparation}\nposition fen {fen}\nisready\n")
            next(line for line in engine.stdout if line.startswith("readyok"))
            started = time.perf_counter()
            engine.stdin.write(f"{self.perft_command} {depth}\n")
            total = next(filter(None, map(re.compile(self.leaves_line).match, engine.stdout)))
            seconds = time.perf_counter() - started
            engine.stdin.write("quit\n")
            return int(total[1]), seconds

    def search_rate(self) -> float:
        command = [self.path(), "bench", *self.bench_arguments.split()]
        report = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        return float(re.findall(self.rate_line, report)[-1])


STOCKFISH = Peer(
    "Stockfish",
    "stockfish",
    preparation="setoption name Use NNUE value false",
    perft_command="go perft",
    leaves_line=r"Nodes searched: (\d+)",
    bench_arguments="16 1 13 default depth classical",
    rate_line=r"Nodes/second *: (\d+)",
)
ETHEREAL = Peer(
    "Ethereal",
    "ethereal-chess",
    preparation="ucinewgame",
    perft_command="perft",
    leaves_line=r"(\d+)$",
    bench_arguments="11",
    rate_line=r"NPS *: (\d+)",
)
PEERS = (STOCKFISH, ETHEREAL)
