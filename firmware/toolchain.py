"""Finds the FPGA tools: as pinned YoWASP wheels or, if asked, recent ones on PATH."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# Set to 1, this variable prefers the tools on PATH.
FROM_PATH = "QUADRILLE_TOOLS_FROM_PATH"

# Older Yosys has no read_slang. ecppack is taken from wherever nextpnr is.
OLDEST = {"yosys": (0, 67), "nextpnr-ecp5": (0, 7)}


class FlowError(Exception):
    """A step failed, for the reason given."""


class ToolError(FlowError):
    def __init__(self, tool: str, status: int, errors: list[str]) -> None:
        super().__init__(f"{tool} failed:\n" + "\n".join(errors))
        self.status, self.errors = status, errors


def recent_on_path(tool: str) -> bool:
    if not shutil.which(tool):
        return False
    answer = subprocess.run([tool, "--version"], capture_output=True, text=True, check=False)
    version = re.search(r"(\d+)\.(\d+)", answer.stdout + answer.stderr)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST[tool]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for any other run that holds this file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def install(environment: Path, requirements: Path, what: str) -> None:
    """Makes a virtual environment with those packages, unless this Python has made it already."""
    stamp = environment / requirements.name
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    wanted = f"# Python {python}\n{requirements.read_text()}"
    with locked(environment.with_suffix(".lock")):
        if stamp.exists() and stamp.read_text() == wanted:
            return
        print(f"Installing {what} in {environment}", file=sys.stderr)
        pip = str(environment / "bin/pip")
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(environment)],
            [pip, "install", "--quiet", "--disable-pip-version-check", "-r", str(requirements)],
        ):
            # A caller may have swapped sys.stderr for something that is not a file.
            if subprocess.run(command, stdout=sys.__stderr__, check=False).returncode != 0:
                raise FlowError(f"could not install the packages in {requirements}")
        stamp.write_text(wanted)


class Toolchain:
    def __init__(self, environment: Path, pinned: bool) -> None:
        self._environment = environment.resolve()
        self.pinned = pinned

    def find(self, tool: str) -> str:
        """`python` is always that of the wheels, which has nextpnr's chip database."""
        package = "nextpnr-ecp5" if tool == "ecppack" else tool
        if not self.pinned and package in OLDEST and shutil.which(tool) and recent_on_path(package):
            return tool
        try:
            install(self._environment, REQUIREMENTS, "Yosys and nextpnr")
        except FlowError as error:
            if package not in OLDEST:
                raise
            oldest = " and ".join(f"{name} {a}.{b}" for name, (a, b) in OLDEST.items())
            raise FlowError(
                f"{error}; {FROM_PATH}=1 takes {oldest}, or later, from PATH"
            ) from error
        return str(self._environment / "bin" / (tool if tool == "python" else f"yowasp-{tool}"))

    def run(self, tool: str, arguments: list[str], directory: Path, step: str) -> None:
        """The wheels see little outside `directory`, so give paths relative to it."""
        command = [self.find(tool), *arguments]
        log = directory / f"{tool}.log"
        print(f"{step} with {Path(command[0]).name}; the log is {log}", file=sys.stderr, flush=True)
        started = time.monotonic()
        with log.open("w") as output:
            status = subprocess.run(
                command, cwd=directory, stdout=output, stderr=subprocess.STDOUT, check=False
            ).returncode
        if status != 0:
            lines = log.read_text(errors="replace").splitlines()
            errors = [line for line in lines if "error" in line.lower()] or lines
            raise ToolError(tool, status, errors[-10:])
        print(f"  took {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)


def chosen_tools(environment: Path) -> Toolchain:
    """The pinned ones, unless the user asks for others."""
    return Toolchain(environment, pinned=os.environ.get(FROM_PATH) != "1")
