"""The unmodified program on a mock USB bus, with Verilated boards behind it."""

import json
import os
import subprocess
import time

from program import BUILD, PROGRAM

ULX3S = {"chip": "ft231x", "product": "ULX3S FPGA 85K v3.0.8", "serial": "K1", "design": "ulx3s"}
ECPIX5 = {"chip": "ft2232h", "product": "Dual RS232-HS", "design": "ecpix5"}
ECPIX5_R03 = {"chip": "ft4232h", "product": "Quad RS232-HS", "design": "ecpix5"}
HIGH_SPEED = {}
BLANK_ULX3S = {**ULX3S, "design": "none"}
STRANGER = {"chip": "ft231x", "product": "FT231X USB UART", "serial": "S1", "design": "none"}

# The boards run about 500 times slower than real ones, and slower still on a busy machine.
PATIENT = ["--timeout-scale", "1000"]
# Root ignores a file's mode, unless it gives that right up.
WITHOUT_ROOTS_RIGHTS = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)
PRELOAD = {"LD_PRELOAD": "libumockdev-preload.so.0"}


class Rig:
    """The first board is usb:1.2 in port 1-2, the next usb:1.3 in port 1-3."""

    def __init__(self, *boards):
        self.process = subprocess.Popen(
            [BUILD / "tests/link/usb_rig", json.dumps(boards)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **PRELOAD},
        )
        self.folder = self.process.stdout.readline().strip()
        self.environment = {**os.environ, **PRELOAD, "UMOCKDEV_DIR": self.folder}

    def __enter__(self):
        assert self.folder
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait(timeout=30)

    def board(self, index=0, **changes):
        print(json.dumps({"board": index, **changes}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not condition(self.board()):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def start(self, *arguments, prefix=()):
        return subprocess.Popen(
            [*prefix, PROGRAM, *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, prefix=()):
        return finish(self.start(*arguments, prefix=prefix))

    def ask(self, *arguments):
        result = self.run(*arguments, *PATIENT, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


def finish(process):
    try:
        output, errors = process.communicate(timeout=900)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)
