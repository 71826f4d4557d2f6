"""The engine with too much input, and with too little memory."""

import itertools
import resource
import subprocess
from pathlib import Path

import chess
import pytest

from program import PROGRAM, SANITIZED, Uci
from referee import check_line

LONGEST_LINE = 1 << 20

needs_cap = pytest.mark.skipif(SANITIZED, reason="a sanitiser reserves terabytes")


def kilobytes_mapped(uci):
    pages = int(Path(f"/proc/{uci.process.pid}/statm").read_text().split()[0])
    return pages * resource.getpagesize() >> 10


def cap(uci, kilobytes):
    resource.prlimit(uci.process.pid, resource.RLIMIT_AS, (kilobytes << 10,) * 2)


def legal_answer(uci, go="depth 6"):
    uci.send(f"go {go}")
    *lines, best = uci.until("bestmove", timeout=60)
    assert check_line(chess.Board(), lines[-1].split()).uci() == best.split()[1]
    return "\n".join(lines)


def run_capped(limit, kilobytes, *arguments):
    return subprocess.run(
        [PROGRAM, *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(limit, (kilobytes << 10,) * 2),
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )


@needs_cap
def test_an_endless_line_is_refused_at_once_in_bounded_memory():
    with Uci() as uci:
        cap(uci, kilobytes_mapped(uci) + 50_000)
        uci.process.stdin.write("x" * 2 * LONGEST_LINE)
        uci.process.stdin.flush()
        assert f"longer than {LONGEST_LINE} bytes" in uci.until("info string error", timeout=10)[0]
        uci.process.stdin.writelines(itertools.repeat("x" * LONGEST_LINE, 100))
        uci.send(" quit")
        assert "error" not in legal_answer(uci)


def test_a_position_may_fill_a_line_and_one_too_long_is_not_searched():
    command = "position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 5000
    with Uci() as uci:
        uci.send(command.ljust(LONGEST_LINE))
        assert "error" not in legal_answer(uci, "depth 1")
        uci.send(command.ljust(LONGEST_LINE + 1), "go depth 1")
        lines = uci.until("bestmove")
        assert "longer than" in lines[0] and lines[-1] == "bestmove 0000"


@needs_cap
@pytest.mark.parametrize("then", [[], ["isready", "setoption name Hash value 700"]])
def test_threads_that_do_not_fit_are_left_out_with_a_warning(then):
    with Uci() as uci:
        cap(uci, 1_000_000)
        uci.send("setoption name Threads value 256", *then)
        assert "of the 256 threads" in legal_answer(uci, "movetime 200")
        assert "info string" not in legal_answer(uci)


@needs_cap
@pytest.mark.parametrize("card", [None, "timed:ulx3s-85f:table-bits=24"])
@pytest.mark.parametrize("spare", [0, 3000, 30_000])
def test_memory_that_runs_out_later_still_gives_a_move(card, spare):
    """There is no room for the threads' stacks, or on one thread, for the card's table."""
    with Uci("--threads", "1" if card else "8") as uci:
        cap(uci, kilobytes_mapped(uci) + spare)
        if card:
            uci.send(f"setoption name Card value {card}")
        assert "info string warning" in legal_answer(uci, "depth 12")


@needs_cap
@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
@pytest.mark.parametrize(
    ("command", "result"), [(["analyse", "--depth", 6], "bestmove"), (["perft", 4], "197")]
)
def test_a_command_runs_on_the_threads_that_fit(limit, command, result):
    done = run_capped(limit, 1_000_000, *command, "--threads", 256)
    assert done.returncode == 0 and result in done.stdout
    assert "of the 256 threads" in done.stderr
