"""Builds a board's bitstream, or routes the bare core, and checks its area and clock."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from boards import PLL, TABLE, USB_DEVICE, USB_DEVICE_TOOLS, Board, rtl_sources
from label import labelled
from report import XILINX_CELLS, Clock, Report, area
from toolchain import (
    FROM_PATH,
    REQUIREMENTS,
    FlowError,
    Toolchain,
    ToolError,
    chosen_tools,
    install,
    locked,
)

READ_DESIGN = "read_slang --unroll-limit 100000 --threads 1"
CORE_DEVICE = "--85k --package CABGA381 --speed 6 --freq 60 --seed 1"
CORE_LUTS = 22_000
# The default placer packs a lane so tightly that routing crawls.
FROM_NETLIST = "--placer static --json netlist.json"
FROM_LAYOUT = "--no-pack --json placed.json --lpf clocks.lpf"
PNR = Path(__file__).resolve().with_name("pnr") / "pnr.py"
PNR_MISSES = 3  # its status when another seed may do
NO_ROUTE = "ERROR: Routing design failed."  # nextpnr's
COMPILER = os.environ.get("CXX") or "c++"
SEEDS_TRIED = 4
# A board's clock is one that this many seeds all beat, by this share.
SURVEYED_SEEDS, SURVEYED_SLACK = 3, 0.03
ULPI_KHZ = 60_000
# A USB3300 takes 5 ns of the 16.7 each way. These leave the rest to the I/O buffers and the clock's
# way in, which nextpnr does not time.
ULPI_NS = (10, 6)
# The SDRAM's clock is inverted. Its data comes 6 ns after an edge, and it needs ours 1.5 ns before
# one. These leave the rest to the I/O buffers.
SDRAM_NS = (3, 6)


def fresh_folder(directory: Path, sources: list[Path]) -> list[str]:
    """Clears away any earlier result, and copies the sources to where the tools can see them."""
    shutil.rmtree(directory, ignore_errors=True)
    (directory / "sources").mkdir(parents=True)
    for source in sources:
        shutil.copy(source, directory / "sources")
    return [f"sources/{source.name}" for source in sources]


def synthesise(
    tools: Toolchain, directory: Path, sources: list[str], top: str, first: str = ""
) -> None:
    script = (
        f"{first}{READ_DESIGN} --top {top} {' '.join(sources)}; "
        f"synth_ecp5 -nowidelut -top {top} -json netlist.json"
    )
    tools.run("yosys", ["-p", script], directory, "Synthesising")


def route(tools: Toolchain, directory: Path, options: str, most_luts: int) -> Report:
    # Timing is judged from the report, so that a miss is told with its figures.
    common = "--timing-allow-fail --report report.json"
    tools.run("nextpnr-ecp5", f"{options} {common}".split(), directory, "Routing and timing")
    report = Report.read(directory / "report.json")
    print(report.summary(), flush=True)
    if faults := report.faults(most_luts):
        raise FlowError("; ".join(faults))
    return report


def pack(tools: Toolchain, directory: Path, board: Board, pins: str) -> None:
    options = f"{board.device} --lpf {pins} --json netlist.json --pack-only --write packed.json"
    tools.run("nextpnr-ecp5", [*options.split(), "--log", "packed.log"], directory, "Packing cells")


def lay_out(tools: Toolchain, directory: Path, board: Board, pins: str, seed: int) -> str:
    """Gives nextpnr's options for what is left to do. Its own routers cannot finish the search."""
    if not board.search:
        # nextpnr refuses an unconstrained pin, and works out the PLL's clock from the pin file's.
        return f"--seed {seed} --lpf {pins} {FROM_NETLIST}"
    arguments = [
        "-B",
        str(PNR),
        "--seed",
        str(seed),
        f"--device={board.device}",
        "--compiler",
        COMPILER,
    ]
    tools.run("python", arguments, directory, "Placing and routing")
    return FROM_LAYOUT


def route_core(tools: Toolchain, directory: Path) -> None:
    synthesise(
        tools, directory, ["-G Search=0", *fresh_folder(directory, rtl_sources())], "qd_core"
    )
    if misses := route(tools, directory, f"{CORE_DEVICE} {FROM_NETLIST}", CORE_LUTS).slow_clocks():
        raise FlowError("; ".join(misses))


def size_pcie_card(tools: Toolchain, directory: Path) -> None:
    """Synthesises for a 7-series part. No open tool at hand can place or route the result."""
    sources = fresh_folder(directory, [*rtl_sources(), *rtl_sources("rtl/pcie")])
    for top in ("qd_pcie_endpoint", "qd_pcie_card"):
        script = (
            f"{READ_DESIGN} --top {top} {' '.join(sources)}; "
            f"synth_xilinx -flatten -noiopad -top {top}; "
            "check -assert; tee -q -o cells.json stat -json"
        )
        tools.run("yosys", ["-p", script], directory, f"Synthesising {top}")
        print(f"{top}, not placed or routed: {area(directory / 'cells.json', XILINX_CELLS)}")


def export_usb_device(output: Path, board: Board, verilog: Path) -> None:
    if not board.ulpi:
        raise FlowError(f"{board.name} has no USB device in its FPGA")
    environment = output.resolve() / "luna"
    install(environment, USB_DEVICE_TOOLS, "LUNA")
    identity = [f"--{field}={value}" for field, value in board.ulpi.items()]
    # The environment names Amaranth's own Yosys, so that one on PATH cannot change the result.
    export = subprocess.run(
        [environment / "bin/python", "-B", "-W", "ignore", USB_DEVICE, *identity],
        env={**os.environ, "AMARANTH_USE_YOSYS": "builtin"},
        capture_output=True,
        text=True,
        check=False,
    )
    if export.returncode != 0:
        raise FlowError(f"LUNA's export failed:\n{export.stderr}")
    verilog.write_text(export.stdout)


def timed_clock(report: Report, khz: int, board: Board) -> Clock:
    for clock in report.clocks:
        if abs(1000 * clock.wanted_mhz - khz) < 100:
            return clock
    raise FlowError(f"no clock was timed at {khz} kHz: check {board.pin_file}")


def slow_pins(name: str, taken: tuple[float, float], most: tuple[int, int]) -> list[str]:
    """Each pair is in and out, in ns."""
    found = f"the {name} pins take {taken[0]:.1f} ns in and {taken[1]:.1f} ns out"
    print(found, flush=True)
    if all(0 < delay <= limit for delay, limit in zip(taken, most, strict=True)):
        return []
    return [f"{found}, which is not within {most[0]} and {most[1]}"]


def misses_of(
    tools: Toolchain, directory: Path, board: Board, pins: str, seed: int, slack: float = 0
) -> list[str]:
    try:
        rest = lay_out(tools, directory, board, pins, seed)
        options = f"{board.device} {rest} --textcfg routed.config"
        report = route(tools, directory, options, board.most_luts)
    except ToolError as error:
        if error.status == PNR_MISSES or NO_ROUTE in error.errors:
            return error.errors[:1]
        raise
    clock = timed_clock(report, board.clock_khz, board)
    misses = report.slow_clocks(slack)
    if board.ulpi:
        ulpi = timed_clock(report, ULPI_KHZ, board)
        misses += slow_pins("ULPI", (ulpi.from_pins_ns, ulpi.to_pins_ns), ULPI_NS)
    if board.sdram_mib:
        misses += slow_pins("SDRAM", (clock.to_falling_edge_ns, clock.to_pins_ns), SDRAM_NS)
    return misses


def close_timing(tools: Toolchain, directory: Path, board: Board, pins: str) -> None:
    """Routes with the board's seed, then with the next ones, until one meets timing."""
    seeds = range(board.seed, board.seed + SEEDS_TRIED)
    for seed in seeds:
        misses = misses_of(tools, directory, board, pins, seed)
        if not misses:
            print(f"seed {seed} meets timing", flush=True)
            return
        print(f"seed {seed} misses timing: {'; '.join(misses)}", flush=True)
    slower = f'lower the "clock_khz" of {board.name}'
    if board.sdram_mib:
        slower += ' and remove its "sdram_mib"'
    cure = f'in {TABLE}, {slower}, or set its "seed" to {seeds.stop}'
    if not tools.pinned:
        cure = f"unset {FROM_PATH}, since the clocks were chosen for the pinned tools; or, {cure}"
    raise FlowError(f"seeds {seeds[0]} to {seeds[-1]} all miss timing: {cure}")


def survey_seeds(tools: Toolchain, directory: Path, board: Board, pins: str) -> None:
    """The board's own seed comes last, so that the image is the usual one."""
    missed = []
    for seed in reversed(range(board.seed, board.seed + SURVEYED_SEEDS)):
        misses = misses_of(tools, directory, board, pins, seed, SURVEYED_SLACK)
        print(f"seed {seed}: {'; '.join(misses) or 'enough slack'}", flush=True)
        missed += [str(seed)] if misses else []
    if missed:
        raise FlowError(f"seeds with less than {SURVEYED_SLACK:.0%} of slack: {', '.join(missed)}")


def recipe_of(tools: Toolchain, board: Board) -> str:
    """Changes with anything of the project's that shapes the image."""
    scripts = [Path(__file__).with_name(name) for name in ("flow.py", "boards.py", "label.py")]
    steps = (*scripts, *sorted(PNR.parent.glob("*.?*")), REQUIREMENTS)
    flow = hashlib.sha256(b"".join(path.read_bytes() for path in steps)).hexdigest()
    return f"{board.build_id():08x} {board.seed} {board.boot_mhz} {tools.pinned} {flow}\n"


def is_built(tools: Toolchain, directory: Path, board: Board) -> bool:
    stamp = directory / "recipe"
    made = stamp.exists() and (directory / "quadrille.bit").exists()
    return made and stamp.read_text() == recipe_of(tools, board)


def build_bitstream(tools: Toolchain, directory: Path, board: Board, survey: bool) -> None:
    recipe = recipe_of(tools, board)
    package = board.package()
    packing = board.packing_options()
    if board.search and not shutil.which(COMPILER.split()[0]):
        raise FlowError(f"placing the search takes a C++20 compiler, and there is no {COMPILER}")
    dividers = "-DINPUT_DIVIDER={} -DFEEDBACK_DIVIDER={} -DOUTPUT_DIVIDER={}".format(
        *board.pll_dividers()
    )
    *sources, pll, pins = fresh_folder(directory, [*board.sources, PLL, board.pin_file])
    (directory / "sources/qd_board_pkg.sv").write_text(package)
    plain = f"read_verilog {dividers} {pll}; "
    if board.ulpi:
        export_usb_device(directory.parent, board, directory / "sources/qd_usb_device.v")
        plain += "read_verilog sources/qd_usb_device.v; "
    synthesise(tools, directory, ["sources/qd_board_pkg.sv", *sources], board.top, plain)
    if board.search:
        pack(tools, directory, board, pins)
    (survey_seeds if survey else close_timing)(tools, directory, board, pins)
    tools.run("ecppack", [*packing, "routed.config", "packing.bit"], directory, "Packing")
    packed = directory / "packing.bit"
    packed.write_bytes(labelled(packed.read_bytes(), board))
    packed.rename(directory / "quadrille.bit")
    (directory / "recipe").write_text(recipe)


def bring_up_to_date(
    tools: Toolchain, output: Path, board: Board, reuse: bool, survey: bool = False
) -> None:
    directory = output / board.name
    with locked(output / f"{board.name}.lock"):
        if not (reuse and is_built(tools, directory, board)):
            build_bitstream(tools, directory, board, survey)
    print(f"{directory / 'quadrille.bit'} has build id {board.build_id():08x}")


def write_netlist_model(tools: Toolchain, directory: Path, top: str, cells: list[Path]) -> None:
    """Writes the board's synthesised netlist as plain Verilog, with a behaviour for every cell."""
    models = " ".join(fresh_folder(directory / "model", cells))
    shutil.copy(directory / "netlist.json", directory / "model")
    script = (
        "read_json netlist.json; delete =A:blackbox =A:whitebox; "
        f"read_verilog -nowb +/ecp5/cells_sim.v; read_verilog -sv -overwrite {models}; "
        f"hierarchy -check -top {top}; proc; flatten; opt_expr -mux_bool; opt_clean -purge; "
        f"splitnets; rename -hide; rename {top} netlist; write_verilog -noattr netlist.v"
    )
    tools.run("yosys", ["-p", script], directory / "model", "Writing the netlist")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", help="a board in boards.json, 'core' or 'pcie'")
    parser.add_argument("--output", type=Path, required=True, help="the folder for all designs")
    effort = parser.add_mutually_exclusive_group()
    effort.add_argument("--reuse", action="store_true", help="keep an image that is up to date")
    effort.add_argument("--survey", action="store_true", help="require slack of several seeds")
    parser.add_argument(
        "--model-with",
        type=Path,
        nargs="+",
        metavar="CELLS",
        help="turn a built board's netlist into Verilog, with these models of vendor cells",
    )
    parser.add_argument(
        "--usb-device", type=Path, metavar="FILE", help="only export the board's USB device"
    )
    arguments = parser.parse_args()
    tools = chosen_tools(arguments.output / "tools")
    directory = arguments.output / arguments.design
    try:
        if arguments.design == "core":
            route_core(tools, directory)
        elif arguments.design == "pcie":
            size_pcie_card(tools, directory)
        elif arguments.usb_device:
            export_usb_device(arguments.output, Board.named(arguments.design), arguments.usb_device)
        elif arguments.model_with:
            write_netlist_model(
                tools, directory, Board.named(arguments.design).top, arguments.model_with
            )
        else:
            board = Board.named(arguments.design)
            bring_up_to_date(tools, arguments.output, board, arguments.reuse, arguments.survey)
    except (FlowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
