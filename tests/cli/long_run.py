"""Watching a long run, and stopping it once it has got somewhere."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

from program import PROGRAM, SANITIZED

PATIENCE = 300
SLOWDOWN = 10 if SANITIZED else 1


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, "it ended first"
        assert time.monotonic() < deadline
        time.sleep(0.01)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


def kill_when(arguments, condition):
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(condition, process)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL


def interrupt_when(arguments, cache, seconds=1.0):
    """Presses Ctrl-C after so much work, however busy the machine is."""
    output, errors = cache / "stdout", cache / "stderr"
    with (
        output.open("w") as stdout,
        errors.open("w") as stderr,
        subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            stdout=stdout,
            stderr=stderr,
            env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        ) as process,
    ):
        try:
            wait_until(lambda: cpu_seconds(process) >= SLOWDOWN * seconds, process)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == -signal.SIGINT
        finally:
            process.kill()
    return subprocess.CompletedProcess(
        arguments, process.returncode, output.read_text(), errors.read_text()
    )


def terminal_shows(arguments, pattern):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=theirs
    ) as process:
        deadline = time.monotonic() + PATIENCE
        while (
            not re.search(pattern, shown) and process.poll() is None and time.monotonic() < deadline
        ):
            shown += os.read(ours, 4096) if select.select([ours], [], [], 0.1)[0] else b""
        process.kill()
    os.close(ours)
    os.close(theirs)
    return re.search(pattern, shown)


def with_peak_memory(*arguments):
    """Gives stdout, and MiB. A child of this process would start with its parent's peak."""
    command = ["/usr/bin/time", "--format", "%M", PROGRAM, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return result.stdout, int(result.stderr.split()[-1]) / 1024
