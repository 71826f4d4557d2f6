"""A packed design, in the forms that main.cpp and nextpnr read."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chip import Chip, wire_of
from packed import (
    DEDICATED_PINS,
    SLOTS,
    Cell,
    Kind,
    Part,
    Pin,
    net_on,
    nets_of,
    parts_of,
    pins,
    site_of,
)
from timing_graph import TimingGraph

LOCKED = f"{5:032b}"  # nextpnr's strength for a cell that it may not move
# What Yosys adds to a neighbour's name, to make one up.
MADE_UP = re.compile(r"_(TRELLIS_FF|TRELLIS_DPR16X4|LUT4|CCU2C)_.*")
FREEDOMS = {"CCU2": 1, "LOGIC": 2}  # as in design.hpp


def lines(rows: Iterable[Sequence[object]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def part_rows(parts: list[Part]) -> Iterator[list[int]]:
    numbers: dict[object, int] = defaultdict(lambda: len(numbers) + 1)
    for part in parts:
        control, enables = 0, [0] * SLOTS
        for cell, slot in part.cells:
            if cell["type"] == "TRELLIS_FF":
                mode = cell["parameters"].get
                reset = (net_on(cell, "LSR"), mode("LSRMUX"), mode("SRMODE") == "ASYNC")
                control = numbers[net_on(cell, "CLK"), mode("CLKMUX"), reset]
                enables[slot] = numbers[net_on(cell, "CE"), mode("CEMUX"), mode("GSR")]
        # A LUT RAM's write port leaves its slice's flip-flops no inputs.
        flip_flops = part.slots("TRELLIS_FF") | 3 * part.slots("TRELLIS_RAMW")
        inputs = {n for c, _ in part.cells for p, n in pins(c, "input") if p not in DEDICATED_PINS}
        shape = [
            int(part.kind),
            int(part.aligned),
            part.head,
            part.length,
            part.slots("TRELLIS_COMB"),
        ]
        yield [*shape, flip_flops, control, *enables, len(inputs) + 1, *part.tile]


class Design:
    def __init__(self, path: Path, chip: Chip) -> None:
        self._json = json.loads(path.read_text())
        (self.top,) = self._json["modules"].values()
        self._chip = chip
        self.parts = parts_of(self.top["cells"])
        self.nets = nets_of(self.parts)

    def description(self, periods: dict[int | None, int]) -> str:
        """For `read_design` in design.hpp."""
        chip = self._chip
        members = (
            sorted({pin.part for pin in (net.source, *net.sinks)}) for net in self.nets.values()
        )
        graph = TimingGraph(self.parts, self.nets, chip.delays, periods)
        rows = [
            [chip.width, chip.height, periods[None], round(1000 * chip.wire_scale)],
            list(map(int, chip.kinds())),
        ]
        for table in (
            list(part_rows(self.parts)),
            [[len(parts), *parts] for parts in members if len(parts) > 1],
            *graph.tables(),
        ):
            rows += [[len(table)], *table]
        return lines(rows)

    def place(self, placement: str) -> str:
        """Fixes each cell to its site, and gives the nets' pins for the router."""
        places = [list(map(int, line.split())) for line in placement.splitlines()]
        for part, (column, row, first) in zip(self.parts, places, strict=True):
            for cell, slot in part.cells:
                if part.kind != Kind.FIXED:
                    cell["attributes"]["NEXTPNR_BEL"] = self._chip.bel(
                        cell, column, row, first + slot
                    )

        def end(pin: Pin) -> list[object]:
            column, row, first = places[pin.part]
            return [column, row, wire_of(pin, first)]

        def freedom(cell: Cell) -> int:
            is_lut = cell["type"] == "TRELLIS_COMB"
            return FREEDOMS.get(cell["parameters"].get("MODE", "LOGIC"), 0) if is_lut else 0

        rows: list[list[object]] = [[len(self.nets)]]
        for net in self.nets.values():
            rows.append([*end(net.source), len(net.sinks)])
            rows += ([*end(sink), freedom(sink.cell)] for sink in net.sinks)
        return lines(rows)

    def clocks(self, log: str) -> dict[int, float]:
        """Each global clock's MHz, by its net. nextpnr's packer only logs them."""
        rates = dict(re.findall(r"constraining clock net '(.+)' to ([\d.]+) MHz", log))
        rates |= {
            name: mhz for mhz, name in re.findall(r"constraint of ([\d.]+) MHz for net (.+)", log)
        }
        clocks = {}
        for cell in self.top["cells"].values():
            if cell["type"] == "DCCA":
                name = self.name_of(cell["connections"]["CLKI"][0]).removesuffix("$TRELLIS_IO_IN")
                if name not in rates:
                    raise ValueError(f"the clock {name} has no frequency: check the pin file")
                clocks[cell["connections"]["CLKO"][0]] = float(rates[name])
        return clocks

    def name_of(self, net: int) -> str:
        return str(
            next(name for name, each in self.top["netnames"].items() if each["bits"] == [net])
        )

    def write(self, path: Path, routes: dict[int, str]) -> None:
        """It is kept small, since nextpnr needs most of its 4 GiB for the names of pips."""
        for net in self.top["netnames"].values():
            kept = {
                key: value for key, value in net["attributes"].items() if key == "ECP5_IS_GLOBAL"
            }
            route = routes.get(net["bits"][0]) if net["bits"] else None
            net["attributes"] = kept | ({"ROUTING": route} if route else {})
        for cell in self.top["cells"].values():
            if site := site_of(cell):
                for name in ("BEL", "src", "hdlname", "module_not_derived"):
                    cell["attributes"].pop(name, None)
                cell["attributes"] |= {"NEXTPNR_BEL": site, "BEL_STRENGTH": LOCKED}
            # nextpnr would forget a pin with no bits, and then not tie it off.
            cell["connections"] = {pin: bits or ["x"] for pin, bits in cell["connections"].items()}
        for table in ("cells", "netnames"):
            entries = enumerate(self.top[table].items())
            self.top[table] = {
                MADE_UP.sub(f"${number}", name): each for number, (name, each) in entries
            }
        # Its annealer, with nothing to move, still checks each tile's rules.
        self.top["settings"] |= {"placer": "sa", "placer1/startTemp": "1e-7", "router": "router1"}
        path.write_text(json.dumps(self._json, separators=(",", ":")))
