"""Reads the tools' reports, and holds a design to its budget."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

PINS = "<async>"


@dataclass(frozen=True)
class Clock:
    name: str
    achieved_mhz: float
    wanted_mhz: float
    # The longest paths between its flip-flops and the I/O buffers, which nextpnr holds to nothing.
    from_pins_ns: float
    to_pins_ns: float
    to_falling_edge_ns: float  # from pins


@dataclass(frozen=True)
class Report:
    luts: int  # every LUT4 site taken: logic, carry chains and distributed RAM
    flip_flops: int
    block_rams: int
    clocks: tuple[Clock, ...]

    @staticmethod
    def read(path: Path) -> "Report":
        report = json.loads(path.read_text())
        used = {name: entry["used"] for name, entry in report["utilization"].items()}

        def longest(start: str, end: str) -> float:
            paths = [
                sum(step["delay"] for step in each["path"])
                for each in report["critical_paths"]
                if each["from"].endswith(start) and each["to"].endswith(end)
            ]
            return float(max(paths, default=0))

        return Report(
            luts=used["TRELLIS_COMB"],
            flip_flops=used["TRELLIS_FF"],
            block_rams=used["DP16KD"],
            clocks=tuple(
                Clock(
                    name,
                    clock["achieved"],
                    clock["constraint"],
                    longest(PINS, name),
                    longest(name, PINS),
                    longest(PINS, f"negedge {name}"),
                )
                for name, clock in report["fmax"].items()
            ),
        )

    def summary(self) -> str:
        clocks = ", ".join(
            f"{clock.achieved_mhz:.1f} MHz (needs {clock.wanted_mhz:.1f})" for clock in self.clocks
        )
        area = f"{self.luts} LUT4, {self.flip_flops} flip-flops, {self.block_rams} block RAMs"
        return f"routed: {area}, {clocks}"

    def slow_clocks(self, slack: float = 0) -> list[str]:
        """`slack` is a share of the rate. It rounds down, lest a narrow miss read as a pass."""
        return [
            f"{clock.name} reaches {math.floor(100 * clock.achieved_mhz) / 100} MHz, "
            f"not {clock.wanted_mhz * (1 + slack):.1f}"
            for clock in self.clocks
            if clock.achieved_mhz < clock.wanted_mhz * (1 + slack)
        ]

    def faults(self, most_luts: int) -> list[str]:
        """What no other placement would mend."""
        found = []
        if not self.clocks:
            found.append("no clock was timed")
        if self.luts > most_luts:
            found.append(f"{self.luts} LUT4 is over the budget of {most_luts}")
        if self.block_rams == 0:
            found.append("no memory was mapped to block RAM")
        return found


XILINX_CELLS = {
    "LUTs": r"LUT\d|INV|SRL.*",
    "distributed RAM cells": r"RAM\d+.*",
    "flip-flops": r"FD.*",
    "18-kbit block RAMs": r"RAMB18.*",
    "36-kbit block RAMs": r"RAMB36.*",
    "multipliers": r"DSP.*",
}
ECP5_CELLS = {
    "LUT4": r"LUT4",
    "carry cells": r"CCU2C",
    "distributed RAM cells": r"TRELLIS_DPR16X4",
    "flip-flops": r"TRELLIS_FF",
    "block RAMs": r"DP16KD|PDPW16KD",
}
GOWIN_CELLS = {
    "LUTs": r"LUT\d",
    "carry cells": r"ALU",
    "distributed RAM cells": r"RAM16.*",
    "flip-flops": r"DFF.*",
    "block RAMs": r"S?DP(X9)?B?|SP(X9)?",
}


def area(statistics: Path, kinds: dict[str, str]) -> str:
    """From Yosys's `stat -json`. `kinds` gives a pattern for the cells of each."""
    cells = json.loads(statistics.read_text())["design"]["num_cells_by_type"]
    return ", ".join(
        f"{sum(count for cell, count in cells.items() if re.fullmatch(pattern, cell))} {kind}"
        for kind, pattern in kinds.items()
    )
