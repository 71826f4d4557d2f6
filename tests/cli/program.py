"""Where the tests find the program and the public data, and how they run it."""

import json
import os
import queue
import re
import subprocess
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("QUADRILLE_BUILD", ROOT / "build"))
PROGRAM = str(BUILD / "quadrille")
DATA = Path(os.environ.get("QUADRILLE_DATA", ROOT.parent / "shared/data"))
STORED = ROOT / "tests/stored"
THREE_MEN = STORED / "endgames-1"
SANITIZED = BUILD.name in ("address", "thread")

on_both_cards = pytest.mark.parametrize("card", ["emulator", "rtl"])
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"no public suites in {DATA}")
without_sanitizer = pytest.mark.skipif(SANITIZED, reason="a sanitizer takes memory")


def run(*arguments, timeout=1800, cwd=None):
    result = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=timeout,
        cwd=cwd,
        check=False,
    )
    # Under ASan, every search starts with this notice.
    result.stderr = re.sub(r"==\d+==WARNING: ASan doesn't fully support .*\n", "", result.stderr)
    return result


def shell(script, cwd, timeout=600):
    """Runs bash with the program as `q`, for pipes, redirections and limits. It gives bytes."""
    return subprocess.run(
        ["bash", "-c", f'q() {{ "$0" "$@"; }}; {script}', PROGRAM],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        timeout=timeout,
        cwd=cwd,
        check=False,
    )


def current_image():
    """The stored label of a Colorlight's image, with today's protocol version."""
    return (STORED / "image-1/label.bin").read_bytes().replace(b"Protocol: 1", b"Protocol: 2")


def files_in(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def ask(*arguments):
    result = run(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


class Uci:
    """A raw UCI dialogue, for what a well-behaved client would never send."""

    def __init__(self, *arguments, environment=None, ready=True, program=PROGRAM):
        self.ready = ready
        self.process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        )
        self.lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.put(line.strip())

    def __enter__(self):
        if self.ready:
            self.send("isready")
            assert self.until("readyok") == ["readyok"]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send(self, *commands):
        self.process.stdin.write("".join(command + "\n" for command in commands))
        self.process.stdin.flush()

    def until(self, prefix, timeout=300):
        lines = [self.lines.get(timeout=timeout)]
        while not lines[-1].startswith(prefix):
            lines.append(self.lines.get(timeout=timeout))
        return lines
