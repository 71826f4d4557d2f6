"""Synthesises, places and routes the core with one lane, and checks its area and clock."""

import argparse
import shutil
import sys
from pathlib import Path

from report import Report
from toolchain import FlowError, Toolchain

RTL = Path(__file__).resolve().parents[1] / "rtl"
CORE_LUTS = 22_000
CORE_MHZ = 60


def route_core(tools: Toolchain, directory: Path) -> None:
    shutil.rmtree(directory, ignore_errors=True)
    shutil.copytree(RTL, directory / "rtl")
    script = (
        "read_slang --unroll-limit 100000 --threads 1 -F rtl/sources.f --top qd_core; "
        "synth_ecp5 -nowidelut -json netlist.json"
    )
    tools.run("yosys", ["-p", script], directory, "Synthesising")
    arguments = (
        f"--85k --package CABGA381 --speed 6 --freq {CORE_MHZ} --seed 1 --timing-allow-fail "
        "--json netlist.json --report report.json"
    )
    tools.run("nextpnr-ecp5", arguments.split(), directory, "Placing and routing")
    report = Report.read(directory / "report.json")
    print(report.summary())
    if misses := report.misses(CORE_LUTS):
        raise FlowError("; ".join(misses))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, help="the folder for all designs")
    parser.add_argument("--pinned", action="store_true", help="ignore the tools on PATH")
    arguments = parser.parse_args()
    try:
        route_core(
            Toolchain(arguments.output / "tools", arguments.pinned), arguments.output / "core"
        )
    except FlowError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
