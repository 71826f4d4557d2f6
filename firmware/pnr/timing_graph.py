"""The paths through a packed design's cells, for timing.hpp."""

from collections.abc import Iterable
from graphlib import TopologicalSorter

from chip import Delays
from packed import Cell, Net, Part, net_on, pins

BLOCK_RAM_SETUP = 250
# A wire is about this much slower for each doubling of its net's sinks.
LOADING = 40
# What the way from a pad, or to one, may take.
PAD_TO_REGISTER, PAD_TO_LOGIC, TO_PAD = 2500, 8000, 4000


class TimingGraph:
    """Times are in ps."""

    def __init__(
        self,
        parts: list[Part],
        nets: dict[int, Net],
        delays: Delays,
        periods: dict[int | None, int],
    ) -> None:
        """`periods` are by clock net, and None has the main one."""
        self._nodes: list[list[int]] = []
        self._drivers: dict[int, int] = {}
        self._inputs: list[tuple[Cell, dict[str, int]]] = []
        self._nets, self._delays, self._periods = nets, delays, periods
        for number, part in enumerate(parts):
            for cell, _ in part.cells:
                self._add_cell(number, cell)

    def _add_cell(self, part: int, cell: Cell) -> None:
        inputs, outputs = dict(pins(cell, "input")), dict(pins(cell, "output"))
        delays = self._delays
        clock = net_on(cell, "CLK") or net_on(cell, "CLKA") or net_on(cell, "WCK")
        period = self._periods.get(clock, self._periods[None])

        def add(
            arcs: dict[str, int], nets: Iterable[int] = (), launch: int = 0, required: int = 0
        ) -> None:
            self._drivers |= dict.fromkeys(nets, len(self._nodes))
            self._nodes.append([part, launch, required])
            self._inputs.append((cell, arcs))

        def each(delay: int, carry: int = 0) -> dict[str, int]:
            return {pin: carry if pin == "FCI" else delay for pin in inputs}

        match cell["type"]:
            case "TRELLIS_COMB" if inputs:  # else it is a constant, which is never late
                if "WRE" in inputs:
                    add({"WRE": delays.flip_flop}, required=period)
                    inputs = {pin: net for pin, net in inputs.items() if pin in "ABCD"}
                if "FCO" in outputs:
                    add(each(delays.into_carry, delays.carry), [outputs["FCO"]])
                if "F" in outputs:
                    add(each(delays.lut, delays.out_of_carry), [outputs["F"]])
            case "MULT18X18D":
                add(each(delays.multiplier), outputs.values())
            case "TRELLIS_FF":
                edge = period // 2 if cell["parameters"].get("CLKMUX") == "INV" else 0
                add({}, outputs.values(), launch=edge + delays.flip_flop)
                add(
                    {pin: delays.into_carry if pin == "LSR" else 0 for pin in inputs},
                    required=period,
                )
            case "DP16KD":
                add({}, outputs.values(), launch=delays.block_ram)
                add(each(BLOCK_RAM_SETUP), required=period)
            case "TRELLIS_RAMW":
                add(each(0), required=period)
            case "TRELLIS_IO":
                for net in outputs.values():
                    add({}, [net], launch=max(self._periods.values()) - self._time_from_pad(net))
                for pin in inputs:
                    add({pin: 0}, required=TO_PAD)

    def _time_from_pad(self, net: int) -> int:
        sinks = self._nets[net].sinks if net in self._nets else []
        return PAD_TO_REGISTER if all(sink.name == "M" for sink in sinks) else PAD_TO_LOGIC

    def tables(self) -> tuple[list[list[int]], list[list[int]]]:
        """The nodes, sorted so that arcs run forwards, and the arcs."""
        nets = self._nets
        sinks = (sink for net in nets.values() for sink in net.sinks)
        connections = {(id(sink.cell), sink.name): number for number, sink in enumerate(sinks)}
        inputs: list[list[list[int]]] = []
        for cell, arcs in self._inputs:
            inputs.append([])
            for pin, delay in arcs.items():
                net = cell["connections"][pin][0]
                if net in self._drivers:
                    loading = (
                        LOADING * (len(nets[net].sinks) // 2).bit_length() if net in nets else 0
                    )
                    inputs[-1].append(
                        [self._drivers[net], delay, loading, connections.get((id(cell), pin), -1)]
                    )
        sources = {node: [arc[0] for arc in arcs] for node, arcs in enumerate(inputs)}
        order = list(TopologicalSorter(sources).static_order())
        ranks = {node: rank for rank, node in enumerate(order)}
        return [self._nodes[node] for node in order], [
            [ranks[source], ranks[node], *rest] for node in order for source, *rest in inputs[node]
        ]
