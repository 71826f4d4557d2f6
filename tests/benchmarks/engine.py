"""The built program, as the benchmarks call it."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Answer = dict[str, Any]

# Modelled figures do not depend on the machine's load, so they are worked out side by side.
WORKERS = 2


@dataclass(frozen=True)
class Engine:
    build: Path

    def ask(self, *arguments: object) -> Answer:
        command = [str(self.build / "quadrille"), *map(str, arguments), "--json"]
        answer: Answer = json.loads(subprocess.check_output(command))
        return answer

    def analyse(self, fens: list[str], *flags: object) -> list[Answer]:
        with ThreadPoolExecutor(WORKERS) as pool:
            return list(
                pool.map(lambda fen: self.ask("analyse", "--chess960", "--fen", fen, *flags), fens)
            )

    def bench_positions(self) -> list[str]:
        command = [str(self.build / "quadrille"), "bench", "--depth", "1"]
        lines = subprocess.check_output(command, text=True).splitlines()
        return [line.split(maxsplit=2)[2] for line in lines[:-1]]


def total(answers: list[Answer], field: str) -> float:
    return float(sum(answer[field] for answer in answers))


def modelled_rate(answers: list[Answer]) -> float:
    return total(answers, "nodes") / total(answers, "modelled_seconds")
