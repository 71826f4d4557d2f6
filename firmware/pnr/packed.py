"""A design as nextpnr's packer leaves it, and the parts that it must be placed in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

Cell = dict[str, Any]
SLOTS = 8
CLOCK_PINS = re.compile("CLK.*|WCK")
# Each has one wire that can drive it.
DEDICATED_PINS = {"FCI", "DI", "WD", "WAD0", "WAD1", "WAD2", "WAD3"}


class Kind(IntEnum):
    LOGIC = 0
    BLOCK_RAM = 1
    MULTIPLIER = 2
    FIXED = 3
    NONE = 4


HARD_KINDS = {"DP16KD": Kind.BLOCK_RAM, "MULT18X18D": Kind.MULTIPLIER}


@dataclass
class Part:
    """As in design.hpp."""

    kind: Kind
    head: int
    aligned: bool = False
    length: int = 1
    cells: list[tuple[Cell, int]] = field(default_factory=list)  # each with its slot
    tile: tuple[int, int] = (0, 0)

    def slots(self, cell_type: str) -> int:
        return sum(1 << slot for cell, slot in self.cells if cell["type"] == cell_type)


@dataclass(frozen=True)
class Pin:
    part: int
    cell: Cell
    slot: int
    name: str


@dataclass
class Net:
    source: Pin
    sinks: list[Pin] = field(default_factory=list)


def net_on(cell: Cell, pin: str) -> int | None:
    return next(iter(cell["connections"].get(pin, [])), None)


def pins(cell: Cell, direction: str) -> Iterator[tuple[str, int]]:
    """Those that are in use, but for clocks, each with its net."""
    for pin, nets in cell["connections"].items():
        if nets and cell["port_directions"][pin] == direction and not CLOCK_PINS.fullmatch(pin):
            yield pin, nets[0]


def site_of(cell: Cell) -> str:
    return str(cell["attributes"].get("NEXTPNR_BEL") or cell["attributes"].get("BEL", ""))


def parts_of(cells: dict[str, Cell]) -> list[Part]:
    """Gathers the cells that dedicated wires join."""
    readers: dict[tuple[str, int | None], Cell] = {
        (pin, net): cell
        for cell in cells.values()
        for pin, net in pins(cell, "input")
        if pin in ("FCI", "DI") and cell["type"] in ("TRELLIS_COMB", "TRELLIS_FF")
    }
    parts: list[Part] = []

    def add_luts(luts: list[Cell], aligned: bool) -> None:
        head, length = len(parts), -(-len(luts) // SLOTS)
        parts.extend(Part(Kind.LOGIC, head, aligned, length) for _ in range(length))
        for number, lut in enumerate(luts):
            for cell in (lut, readers.get(("DI", net_on(lut, "F")))):
                if cell:
                    parts[head + number // SLOTS].cells.append((cell, number % SLOTS))

    for name, cell in cells.items():
        mode = cell["parameters"].get("MODE", "LOGIC")
        if cell["type"] == "TRELLIS_RAMW":
            stem = name.removesuffix("$RAMW_SLICE")
            luts = [f"DPRAM_COMB{n}" for n in range(4)] + ["RAMW_BLOCK0", "RAMW_BLOCK1"]
            add_luts([cells[f"{stem}${lut}"] for lut in luts], aligned=True)
            parts[-1].cells.append((cell, 4))
        elif cell["type"] == "TRELLIS_COMB":
            if mode == "LOGIC":
                add_luts([cell], aligned=False)
            elif mode == "CCU2" and net_on(cell, "FCI") is None:
                chain = [cell]
                while link := readers.get(("FCI", net_on(chain[-1], "FCO"))):
                    chain.append(link)
                add_luts(chain, aligned=True)
        elif cell["type"] == "TRELLIS_FF":
            if net_on(cell, "DI") is None:
                parts.append(Part(Kind.LOGIC, len(parts), cells=[(cell, 0)]))
        elif cell["type"] in HARD_KINDS:
            parts.append(Part(HARD_KINDS[cell["type"]], len(parts), True, cells=[(cell, 0)]))
        elif cell["type"] in ("TRELLIS_IO", "EHXPLLL") and site_of(cell):
            column, row = map(int, re.findall(r"X(\d+)/Y(\d+)", site_of(cell))[0])
            parts.append(Part(Kind.FIXED, len(parts), cells=[(cell, 0)], tile=(column, row)))
    return parts


def nets_of(parts: list[Part]) -> dict[int, Net]:
    """Those that run over tracks from one part to others. nextpnr routes the rest."""

    def all_pins(direction: str) -> Iterator[tuple[int, Pin]]:
        for number, part in enumerate(parts):
            for cell, slot in part.cells:
                for name, net in pins(cell, direction):
                    yield net, Pin(number, cell, slot, name)

    nets = {net: Net(pin) for net, pin in all_pins("output")}
    for net, pin in all_pins("input"):
        if net in nets and pin.name not in DEDICATED_PINS:
            nets[net].sinks.append(pin)
    return {number: net for number, net in nets.items() if net.sinks}
