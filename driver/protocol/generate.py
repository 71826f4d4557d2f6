"""Writes the files that follow from definition.py, or with --check reports stale ones."""

import argparse
import sys
from pathlib import Path

import render_cpp
import render_manual
import render_verilog
from definition import BUSES

ROOT = Path(__file__).resolve().parents[2]


def wanted_files(root: Path) -> dict[Path, str]:
    manual = root / "docs/protocol.md"
    return {
        **{
            root / f"rtl/{bus.name}/qd_{bus.name}_pkg.sv": render_verilog.render_bus(bus)
            for bus in BUSES
        },
        root / "rtl/common/qd_wire_pkg.sv": render_verilog.render(),
        root / "driver/include/quadrille/wire_format.hpp": render_cpp.render(),
        manual: render_manual.render(manual.read_text(encoding="utf-8")),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    parser.add_argument("--root", type=Path, default=ROOT, help="the source tree")
    arguments = parser.parse_args()
    stale = {
        path: text
        for path, text in wanted_files(arguments.root).items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }
    for path, text in stale.items():
        if arguments.check:
            print(f"{path} is stale: run driver/protocol/generate.py", file=sys.stderr)
        else:
            path.write_text(text, encoding="utf-8")
    return 1 if arguments.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
