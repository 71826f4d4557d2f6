"""An ECP5's sites, wires' names and cell delays, from the pinned nextpnr's files."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from packed import Cell, Kind, Pin, site_of

# The tiles that hold each hard cell, and its name there.
HARD_SITES = (
    {f"MIB_EBR{2 * n}": (Kind.BLOCK_RAM, f"EBR{n}") for n in range(4)}
    | {f"EBR_CMUX_{side}": (Kind.BLOCK_RAM, "EBR0") for side in ("UR", "LR")}
    | {f"MIB_DSP{n}": (Kind.MULTIPLIER, f"MULT18_{n}") for n in (0, 1, 4, 5)}
)
GRADES = ("6", "7", "8", "8_5G")


@dataclass(frozen=True)
class Delays:
    """In ps."""

    flip_flop: int
    lut: int
    into_carry: int
    carry: int
    out_of_carry: int
    block_ram: int
    multiplier: int

    @staticmethod
    def read(timing: Path, grade: str) -> "Delays":
        def longest(cell: str, start: str, end: str, grade: str = grade) -> int:
            arcs = json.loads((timing / f"speed_{grade}/cells.json").read_text())[cell]
            return max(
                int(max(arc["rising"] + arc["falling"]))
                for arc in arcs
                if arc["type"] == "IOPath"
                and re.fullmatch(f"{start} {end}", f"{arc['from_pin']} {arc['to_pin']}")
            )

        return Delays(
            flip_flop=longest("SLOGICB", "CLK", "Q0"),
            lut=longest("SLOGICB", "A0", "F0"),
            into_carry=longest("SCCU2C", "A0", "FCO"),
            carry=longest("SCCU2C", "FCI", "FCO"),
            out_of_carry=longest("SCCU2C", "FCI", "F0"),
            # The 5G grade's figure is a third of grade 8's, which is too good to rely on.
            block_ram=longest("DP16KD:REGMODE_A=NOREG,REGMODE_B=NOREG", "CLK.", "DO.*", grade[0]),
            multiplier=longest("MULT18X18D:REGS=NONE", "[AB].*", "P.*"),
        )


class Chip:
    def __init__(self, share: Path, options: str) -> None:
        """`options` are nextpnr's for the device."""
        size = re.findall(r"(\d+)k\b", options)[0]
        grade = "8_5G" if "--um5g" in options else re.findall(r"--speed (\d)", options)[0]
        trellis = share / "trellis/database/ECP5"
        self.database = share / f"ecp5/chipdb-{size}k.bin"
        self.grade = GRADES.index(grade)
        self.delays = Delays.read(trellis / "timing", grade)
        self.wire_scale = self.delays.into_carry / Delays.read(trellis / "timing", "6").into_carry
        self.sites: dict[tuple[int, int], tuple[Kind, str]] = {}
        self.width = self.height = 0
        for name, tile in json.loads(
            (trellis / f"LFE5U-{size}F/tilegrid.json").read_text()
        ).items():
            row, column = map(int, re.findall(r"R(\d+)C(\d+)", name)[0])
            self.width, self.height = max(self.width, column + 1), max(self.height, row + 1)
            if tile["type"] == "PLC2":
                self.sites[column, row] = (Kind.LOGIC, "")
            elif tile["type"] in HARD_SITES:
                self.sites[column, row] = HARD_SITES[tile["type"]]

    def kinds(self) -> list[int]:
        tiles = ((column, row) for row in range(self.height) for column in range(self.width))
        return [self.sites.get(tile, (Kind.NONE, ""))[0] for tile in tiles]

    def bel(self, cell: Cell, column: int, row: int, slot: int) -> str:
        kind, name = self.sites[column, row]
        if kind == Kind.LOGIC:
            role = {"TRELLIS_COMB": f"K{slot % 2}", "TRELLIS_FF": f"FF{slot % 2}"}
            name = f"SLICE{'ABCD'[slot // 2]}.{role.get(cell['type'], 'RAMW')}"
        return f"X{column}/Y{row}/{name}"


def wire_of(pin: Pin, first_slot: int) -> str:
    slot = first_slot + pin.slot
    match pin.cell["type"]:
        case "DP16KD":
            return f"J{pin.name}_EBR"
        case "MULT18X18D":
            return f"J{pin.name}_MULT18"
        case "EHXPLLL":
            return f"J{pin.name}_PLL"
        case "TRELLIS_IO":
            name = {"O": "JPADDI", "I": "PADDO", "T": "PADDT"}[pin.name]
            return f"{name}{site_of(pin.cell)[-1]}_PIO"
        case "TRELLIS_RAMW":
            return f"{pin.name[0]}{slot + int(pin.name[1])}_SLICE"
    return f"{pin.name}{slot // 2 if pin.name in ('CE', 'LSR', 'WRE') else slot}_SLICE"
