"""Turns a harness and the RTL into and-inverter graphs, with Yosys."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from boards import rtl_sources

HERE = Path(__file__).parent
READ = "read_slang --unroll-limit 1000000 --threads 1"


def with_ticks(crossing):
    """The asynchronous FIFO on one clock, with its own two as enables."""
    crossing = crossing.replace("module qd_async_fifo", "module ticked_async_fifo")
    crossing = crossing.replace(") (\n", ") (\n    input logic clk_i,\n", 1)
    return re.sub(r"@\(posedge (\w+)\)", r"@(posedge clk_i) if (\1)", crossing)


def sources_of(harness, fault):
    """The text of each file, by its stem: the design, and then the harness's files."""
    design = [*rtl_sources(), *rtl_sources("rtl/pcie"), *rtl_sources("rtl/usb")]
    paths = [*design, *(HERE / f"{file}.sv" for file in harness)]
    texts = {path.stem: path.read_text() for path in paths}
    if fault:
        file, old, new = fault[:3]
        if texts[file].count(old) != 1:
            sys.exit(f"{file}.sv has changed: update the fault '{old}' in {HERE / 'proofs.py'}")
        texts[file] = texts[file].replace(old, new)
    texts["qd_async_fifo"] = with_ticks(texts["qd_async_fifo"])
    return texts


def elaborate(tools, folder, texts, options, cut=(), keep=None, prunes=False):
    """Writes netlist.aig, in which a cover is the assertion that it is never reached. `keep` may be
    "assert" or "cover". Gives each property's name, in order, and whether it was a cover. With
    `prunes`, wide registers are split first, so that only the bits which matter are kept."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copy(HERE / "cover_to_assert.v", folder)
    for file, text in texts.items():
        (folder / f"{file}.sv").write_text(text)
    files = " ".join(f"{file}.sv" for file in texts)
    cuts = "".join(f"select -assert-min 1 w:*.{name}; cutpoint w:*.{name}\n" for name in cut)
    dropped = {None: "", "assert": "chformal -cover -remove", "cover": "chformal -assert -remove"}
    pruning = "setattr -unset keep w:*; splitcells; opt_clean; " * 2 if prunes else ""
    # What is undriven or undefined becomes a free input, before any pass can choose a value for it.
    script = f"""
        {READ} {options} {files}
        {cuts}
        {pruning}
        setundef -undriven -anyseq; memory_collect; memory_map; async2sync; chformal -lower
        {dropped[keep]}
        opt_clean -purge; tee -q -o covers.txt select -list t:$cover
        techmap -map cover_to_assert.v t:$cover; techmap; setundef -undriven -anyseq; dffunmap
        aigmap; write_aiger -zinit -ywmap names.json netlist.aig
    """
    (folder / "prove.ys").write_text(script)
    with contextlib.redirect_stderr(io.StringIO()):
        tools.run("yosys", ["prove.ys"], folder, "Elaborating")
    covers = {line.partition("/")[2] for line in (folder / "covers.txt").read_text().split()}
    paths = json.loads((folder / "names.json").read_text())["asserts"]
    names = [path[-1].removeprefix("\\") for path in paths]
    return [(name, name in covers) for name in names]


def abc(folder, script):
    program = shutil.which("yosys-abc") or "berkeley-abc"
    output = subprocess.check_output([program, "-c", script], cwd=folder, text=True)
    (folder / "abc.log").write_text(output)
    return output
