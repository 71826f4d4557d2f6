"""The project's placer and router, on a small design, with the pinned nextpnr as their judge."""

import json
import re
import shutil
import subprocess

import pytest

from boards import PLL
from flow import FROM_LAYOUT, PNR, PNR_MISSES
from program import BUILD, ROOT
from toolchain import FlowError, Toolchain

DEVICE = "--25k --package CABGA381 --speed 6"
TOOLS = Toolchain(BUILD / "firmware/tools", pinned=True)


def nextpnr(folder, options):
    TOOLS.run("nextpnr-ecp5", f"{DEVICE} {options}".split(), folder, "Running")
    return (folder / "nextpnr-ecp5.log").read_text()


def lay_out(folder, seed):
    command = [TOOLS.find("python"), "-B", PNR, "--seed", str(seed), f"--device={DEVICE}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def top_of(path):
    return json.loads(path.read_text())["modules"]["top"]


def routes_of(top):
    routes = (net["attributes"].get("ROUTING", "").split(";") for net in top["netnames"].values())
    return {step for route in routes for step in zip(route[::3], route[1::3], strict=False)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pnr")
    for path in (PLL, *(ROOT / "tests/pnr").iterdir()):
        shutil.copy(path, folder)
    dividers = "-DINPUT_DIVIDER=1 -DFEEDBACK_DIVIDER=26 -DOUTPUT_DIVIDER=10"
    script = (
        f"read_verilog {dividers} {PLL.name} every_cell.v; "
        "synth_ecp5 -nowidelut -top every_cell -json netlist.json"
    )
    TOOLS.run("yosys", ["-p", script], folder, "Synthesising")
    packing = "--pack-only --write packed.json --log packed.log"
    nextpnr(folder, f"--lpf every_cell.lpf --json netlist.json {packing}")
    result = lay_out(folder, 1)
    assert result.returncode == 0, result.stderr
    (folder / "pnr.log").write_text(result.stderr)
    return folder


def test_nextpnr_keeps_every_site_and_wire_and_agrees_on_the_timing(folder):
    nextpnr(folder, f"{FROM_LAYOUT} --write routed.json --report report.json")
    given, kept = top_of(folder / "placed.json"), top_of(folder / "routed.json")
    assert len({cell["type"] for cell in given["cells"].values()}) == 9
    for name, cell in given["cells"].items():
        assert kept["cells"][name]["attributes"]["NEXTPNR_BEL"] == cell["attributes"]["NEXTPNR_BEL"]
    assert len(routes_of(given)) > 1000
    assert routes_of(given) <= routes_of(kept)
    assert any(wire.endswith("JLOCK_PLL") for wire, _ in routes_of(given))

    (clock,) = json.loads((folder / "report.json").read_text())["fmax"].values()
    (share,) = re.findall(
        r"routed: the latest path takes ([\d.]+)", (folder / "pnr.log").read_text()
    )
    assert clock["constraint"] == pytest.approx(65, abs=0.01)
    assert clock["achieved"] == pytest.approx(65 / float(share), rel=0.04)


def test_inputs_are_swapped_only_where_the_cell_allows(folder):
    """nextpnr does not check this in routes that it is given."""
    top = top_of(folder / "placed.json")
    modes = {
        cell["attributes"]["NEXTPNR_BEL"]: cell["parameters"].get("MODE", "LOGIC")
        for cell in top["cells"].values()
    }
    swaps = {"LOGIC": set(), "CCU2": set(), "DPRAM": set(), "RAMW_BLOCK": set()}
    for _, pip in routes_of(top):
        if match := re.fullmatch(r"(.*)/0_0_([A-D])(\d)->0_0_([A-D])\3_SLICE", pip):
            tile, wire, slot, pin = match.groups()
            mode = modes[f"{tile}/SLICE{'ABCD'[int(slot) // 2]}.K{int(slot) % 2}"]
            swaps[mode].add("".join(sorted({wire, pin})))
    straight = set("ABCD")
    assert swaps["DPRAM"] == swaps["RAMW_BLOCK"] == straight
    assert "AB" in swaps["CCU2"] and swaps["CCU2"] <= straight | {"AB", "CD"}
    assert {"AD", "BC"} <= swaps["LOGIC"]


def test_a_tile_that_breaks_a_rule_is_refused(folder):
    design = json.loads((folder / "placed.json").read_text())
    cells = design["modules"]["top"]["cells"].values()
    tiles = [
        c["attributes"]["NEXTPNR_BEL"].split("/SLICE")[0]
        for c in cells
        if c["type"] == "TRELLIS_FF"
    ]
    flip_flops = [cell for cell in cells if cell["type"] == "TRELLIS_FF"]
    crowded = flip_flops[tiles.index(max(tiles, key=tiles.count))]
    crowded["parameters"]["SRMODE"] = "ASYNC"
    (folder / "spoilt.json").write_text(json.dumps(design))
    with pytest.raises(FlowError, match="validity check failed"):
        nextpnr(folder, FROM_LAYOUT.replace("placed.json", "spoilt.json"))


def test_a_design_loses_nothing_on_its_way_out_of_nextpnr_and_back(folder):
    nextpnr(
        folder, "--lpf every_cell.lpf --json netlist.json --write own.json --textcfg own.config"
    )
    script = (
        "from pathlib import Path; from design import Design\n"
        "design = Design(Path('own.json'), None)\n"
        "nets = design.top['netnames'].values()\n"
        "routes = {n['bits'][0]: n['attributes'].get('ROUTING') for n in nets if n['bits']}\n"
        "design.write(Path('again.json'), routes)"
    )
    command = [TOOLS.find("python"), "-B", "-c", script]
    subprocess.run(command, cwd=folder, env={"PYTHONPATH": str(PNR.parent)}, check=True)
    nextpnr(folder, "--no-pack --no-place --no-route --json again.json --textcfg again.config")
    own, again = (
        sorted(sorted(tile.splitlines()) for tile in (folder / name).read_text().split("\n\n"))
        for name in ("own.config", "again.config")
    )
    assert len(own) > 100
    assert own == again


def test_a_seed_gives_one_layout(folder, tmp_path):
    for name in ("packed.json", "packed.log"):
        shutil.copy(folder / name, tmp_path)
    for seed in (1, 2):
        assert lay_out(tmp_path, seed).returncode == 0
        same = (tmp_path / "placed.json").read_text() == (folder / "placed.json").read_text()
        assert same == (seed == 1)


def test_a_clock_that_is_too_fast_is_a_miss(folder, tmp_path):
    shutil.copy(folder / "packed.json", tmp_path)
    (tmp_path / "packed.log").write_text((folder / "packed.log").read_text().replace("65.0", "300"))
    result = lay_out(tmp_path, 1)
    assert (result.returncode, (tmp_path / "placed.json").exists()) == (PNR_MISSES, False)
    assert "error: the latest path takes" in result.stderr
