"""`perft`, `analyse FILE` and `mate` under Open MPI's mpirun, with every rank on this machine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from long_run import PATIENCE, lines_in, wait_until
from oracle import random_fens
from program import PROGRAM, ask

MPIRUN = [
    "mpirun",
    "--allow-run-as-root",
    "--oversubscribe",
    "--mca",
    "btl",
    "self,vader",
    "--mca",
    "pml",
    "ob1",
]
PROBLEM = ["mate", 5, "--fen", "8/8/8/3k4/8/8/1Q6/R3K3 w - -"]


def ranks(count, *arguments, program=PROGRAM):
    return ["-n", str(count), str(program), *map(str, arguments)]


def mpirun(*words):
    return subprocess.run(
        [*MPIRUN, *words],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=PATIENCE,
        check=False,
    )


def answer_of(*words):
    result = mpirun(*words)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def timeless(answer):
    return [each | {"seconds": 0} for each in answer["positions"]]


@pytest.fixture
def positions(tmp_path):
    path = tmp_path / "positions.epd"
    path.write_text("\n".join(random_fens(200)))
    return path


@pytest.mark.parametrize("count", [2, 4])
def test_ranks_give_the_results_of_one(positions, count):
    for command, same in [
        (["perft", 6, "--merge"], lambda answer: answer["nodes"]),
        (["perft", 5, "--divide"], lambda answer: answer["divide"]),
        (["analyse", positions, "--nodes", 1000, "--chess960"], timeless),
        (PROBLEM, lambda answer: (answer["keys"], answer["tree"])),
        (["mate", 2, positions], lambda answer: [each["keys"] for each in answer["positions"]]),
    ]:
        assert same(answer_of(*ranks(count, *command, "--json"))) == same(ask(*command)), command


def test_each_rank_has_its_own_cards_and_does_its_share(positions):
    """Rank 0's card counts its clocks, so they show how much it was spared."""
    slow = ["--card", "timed:ulx3s-45f", "--link", "pcie"]
    for command in (["analyse", positions, "--nodes", 1000], [*PROBLEM[:1], 4, *PROBLEM[2:]]):
        shared = answer_of(
            *ranks(1, *command, *slow, "--json"), ":", *ranks(1, *command, "--threads", 2)
        )
        assert shared["cycles"] < 0.7 * ask(*command, *slow)["cycles"], command
    command = ["perft", 6, "--merge"]
    shared = answer_of(
        *ranks(1, *command, "--card", "rtl", "--json"), ":", *ranks(1, *command, "--threads", 2)
    )
    assert (shared["nodes"], shared["cycles"] < 1_500_000) == (119_060_324, True)  # of 3 million


def test_a_suite_is_checked_once(tmp_path):
    path = tmp_path / "suite.epd"
    path.write_text("4k3/8/8/8/8/8/8/4K3 w - - ;D4 1156\n4k3/8/8/8/8/8/8/4K3 w - - ;D2 26\n")
    result = mpirun(*ranks(2, "perft", "--suite", path))
    assert (result.returncode, result.stdout.count("1 passed, 1 failed")) == (1, 1)


@pytest.mark.parametrize("other", [["--weights", "plain"], ["--card", "timed:ulx3s-85f"]])
def test_ranks_that_would_disagree_are_refused(positions, other):
    command = ["analyse", positions, "--nodes", 100]
    result = mpirun(*ranks(1, *command), ":", *ranks(1, *command, *other))
    assert (result.returncode, result.stdout, "but rank 0 has" in result.stderr) == (2, "", True)


def test_bad_input_ends_every_rank(tmp_path):
    result = mpirun(*ranks(3, "analyse", tmp_path / "missing"))
    assert (result.returncode, result.stderr.count("quadrille: ")) == (2, 1)


def process_of(launcher, rank):
    children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
    mark = f"OMPI_COMM_WORLD_RANK={rank}".encode()
    return next(
        int(pid)
        for pid in children
        if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
    )


@pytest.mark.parametrize(
    ("work", "rank"), [("perft", 1), ("perft", 0), ("analyse", 2), ("mate", 1)]
)
def test_a_run_with_a_killed_rank_carries_on(positions, tmp_path, work, rank):
    output = tmp_path / "out.epd"
    sharp = "2rq1rk1/pp1bppbp/3p1np1/4n3/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - -"
    command, saved, lines = {
        "perft": (["perft", 7, "--divide", "--checkpoint", output], output, 4),
        "analyse": (
            ["analyse", positions, "--nodes", 20_000, "-o", output],
            tmp_path / "out.epd.partial",
            20,
        ),
        "mate": (["mate", 6, "--fen", sharp, "--checkpoint", output], output, 60),
    }[work]
    with subprocess.Popen([*MPIRUN, *ranks(3, *command)], stdin=subprocess.DEVNULL) as launcher:
        wait_until(lambda: lines_in(saved) >= lines, launcher)
        os.kill(process_of(launcher, rank), signal.SIGKILL)
        assert launcher.wait(PATIENCE) != 0
    kept = saved.read_text().splitlines()[:lines]
    answer = answer_of(*ranks(3, *command, "--json"))
    assert output.read_text().splitlines()[:lines] == kept
    if work == "analyse":
        ask(*command[:-1], tmp_path / "whole.epd", "--threads", 2)
        assert output.read_text() == (tmp_path / "whole.epd").read_text()
    else:
        assert answer["nodes"] == 3_195_901_860 if work == "perft" else answer["mate_in"] is None


def test_only_a_run_under_mpirun_needs_mpi(tmp_path):
    assert "mpi" not in subprocess.check_output(["ldd", PROGRAM], text=True)
    alone = shutil.copy(PROGRAM, tmp_path)
    assert subprocess.check_output([alone, "perft", "3", "--merge"]).startswith(b"8902 ")
    result = mpirun(*ranks(2, "perft", 3, program=alone))
    assert (result.returncode, result.stdout, "install libopenmpi-dev" in result.stderr) == (
        2,
        "",
        True,
    )
