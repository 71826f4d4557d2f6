"""Runs each proof, reaches its covers, and sees it fail on RTL that is broken on purpose.

Yosys makes a netlist, and ABC's SAT-based engines check it.
"""

import argparse
import contextlib
import io
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from boards import rtl_sources
from toolchain import Toolchain

HERE = Path(__file__).parent
LONGEST_TRACE = 40
WITH_ASSERTIONS = "--single-unit --no-synthesis-define -D FORMAL"
FOUND = "was asserted in frame"


@dataclass(frozen=True)
class Proof:
    # Each is a file, a piece of its text, and what breaks it.
    faults: list[tuple[str, str, str]]
    # A pipeline with no feedback starts here in any state, so this many clocks are a whole proof.
    # Otherwise, property-directed reachability proves it for all time.
    clocks: int | None = None
    stand_ins: tuple[str, ...] = ()
    # Modules whose assertions are left out, since a proof of their own covers them at a small size.
    proved_apart: tuple[str, ...] = ()


PROOFS = {
    "rays": Proof(
        clocks=9,
        faults=[
            ("qd_square", "probe: empty_3,", "probe: empty_3 && rank_i != 6,"),
            ("qd_square", "threat: empty_7 || king_7,", "threat: empty_7,"),
            ("qd_square", "sight: empty_7,", "sight: !piece_7.own,"),
            ("qd_square", "slides(own_8, d) && free_8[d%4]", "slides(own_8, d)"),
            ("qd_board", "file < 8 && rank >= 0", "file < 7 && rank >= 0"),
        ],
    ),
    "arbiter": Proof(
        clocks=4,
        faults=[
            ("qd_arbiter", "|(high & low)", "|low"),
            ("qd_arbiter", "present[2*n] ? leader", "!present[2*n+1] ? leader"),
            ("qd_arbiter", "more_than_one(bids_q.requests)", "more_than_one(finalists)"),
        ],
    ),
    "fifo": Proof(
        faults=[
            ("qd_fifo", "read_q != committed_q &&", "read_q != write_q &&"),
            ("qd_fifo", "read || (valid_o && !ready_i)", "read"),
            ("qd_fifo", "{~read_q[AddressBits], read_q[AddressBits-1:0]}", "read_q - 1'b1"),
            ("qd_fifo", "commit_i && !discard_i", "commit_i"),
        ]
    ),
    "skid": Proof(
        faults=[
            ("qd_skid_buffer", "if (ready_o) spare_q", "spare_q"),
            ("qd_skid_buffer", "valid_i || !ready_o;", "valid_i;"),
        ]
    ),
    "crossing": Proof(
        faults=[
            ("qd_async_fifo", "count ^ (count >> 1)", "count"),
            ("qd_async_fifo", "!= OneLap", "!= '1"),
            (
                "qd_async_fifo",
                "read_gray_q != written_seen_q[1]",
                "read_gray_q < written_seen_q[1]",
            ),
        ]
    ),
    "deframer": Proof(
        faults=[
            ("qd_deframer", "word_valid_o <= holding_q", "word_valid_o <= 1'b1"),
            ("qd_deframer", "escaped_q ? byte_i ^", "1'b0 ? byte_i ^"),
            ("qd_deframer", "rst_ni && started_q", "rst_ni"),
            ("qd_deframer", " && count_q == 0 && !escaped_q", " && count_q == 0"),
        ]
    ),
    "streams": Proof(
        stand_ins=("ram", "lane"),
        proved_apart=("qd_fifo",),
        faults=[
            (
                "qd_reply_arbiter",
                "!(ready_i && beat_o.last) : locked_q",
                "!(ready_i && beat_o.last) : 1'b0",
            ),
            ("qd_reply_buffer", ".read_i(advance)", ".read_i(1'b1)"),
            ("qd_control_responder", "if (valid_o && ready_i)", "if (valid_o)"),
            ("qd_framer", "advance = !valid_o || ready_i", "advance = 1'b1"),
            ("qd_core", "|| (job_valid && job_ready &&", "|| (job_valid &&"),
        ],
    ),
    "invariants": Proof(
        stand_ins=("ram",),
        proved_apart=("qd_fifo",),
        faults=[
            ("qd_receiver", "if (headers_q != 2) headers_q", "headers_q"),
            ("qd_uart_rx", "bits_q <= '0;", ""),
            ("qd_transfer_ender", "if (gap_q != 0) gap_q", "gap_q"),
            ("qd_pcie_registers", "write_i && !wants_run_q", "write_i"),
            ("qd_move_picker", "& ~done_i &", "&"),
        ],
    ),
}


def with_ticks(crossing):
    """The asynchronous FIFO on one clock, with its own two as enables."""
    crossing = crossing.replace("module qd_async_fifo", "module ticked_async_fifo")
    crossing = crossing.replace(") (\n", ") (\n    input logic clk_i,\n", 1)
    return re.sub(r"@\(posedge (\w+)\)", r"@(posedge clk_i) if (\1)", crossing)


def sources_of(name, fault):
    design = [*rtl_sources(), *rtl_sources("rtl/pcie"), *rtl_sources("rtl/usb")]
    texts = {path.stem: path.read_text() for path in design}
    if fault:
        file, old, new = fault
        if texts[file].count(old) != 1:
            sys.exit(f"{file}.sv has changed: update the fault '{old}' in {__file__}")
        texts[file] = texts[file].replace(old, new)
    texts["qd_async_fifo"] = with_ticks(texts["qd_async_fifo"])
    for file in PROOFS[name].proved_apart:
        texts[file] = texts[file].partition("`ifdef QD_ASSERTIONS")[0] + "endmodule\n"
    for part in PROOFS[name].stand_ins:
        texts[f"qd_{part}"] = (HERE / f"any_{part}.sv").read_text()
    for file in ("any_reset", "stream_rules", "plain_queue", f"prove_{name}"):
        texts[file] = (HERE / f"{file}.sv").read_text()
    return texts


def make_netlists(tools, folder, name, fault=None):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copy(HERE / "cover_to_assert.v", folder)
    texts = sources_of(name, fault)
    for file, text in texts.items():
        (folder / f"{file}.sv").write_text(text)
    files = " ".join(f"{file}.sv" for file in texts)
    # What is undriven or undefined becomes a free input, before any pass can choose a value for it.
    script = f"""
        read_slang --unroll-limit 1000000 --threads 1 {WITH_ASSERTIONS} --top prove_{name} {files}
        setundef -undriven -anyseq; memory -nomap -nordff; memory_map; async2sync; chformal -lower
        opt_clean; techmap; setundef -undriven -anyseq; dffunmap; aigmap; opt_clean
        design -save whole; chformal -cover -remove; opt_clean; write_aiger -zinit asserts.aig
    """
    if not fault:
        script += """
            design -load whole; chformal -assert -remove; techmap -map cover_to_assert.v t:$cover
            techmap; aigmap; opt_clean; write_aiger -zinit covers.aig
        """
    (folder / "prove.ys").write_text(script)
    with contextlib.redirect_stderr(io.StringIO()):
        tools.run("yosys", ["prove.ys"], folder, "Elaborating")


def count_properties(netlist):
    return int(netlist.read_bytes().split(b"\n", 1)[0].split()[6])


def solve(netlist, engine):
    abc = shutil.which("yosys-abc") or "berkeley-abc"
    script = f"read {netlist.name}; fold; strash; {engine}"
    output = subprocess.check_output([abc, "-c", script], cwd=netlist.parent, text=True)
    netlist.with_suffix(".log").write_text(output)
    return output


def passes(tools, folder, name):
    proof = PROOFS[name]
    search = f"bmc3 -F {proof.clocks or LONGEST_TRACE}"
    engine, verdict = "scorr; pdr", "Property proved"
    if proof.clocks:
        engine, verdict = search, f"No output asserted in {proof.clocks} frames"

    make_netlists(tools, folder, name)
    asserts, covers = (count_properties(folder / f"{kind}.aig") for kind in ("asserts", "covers"))
    if verdict not in solve(folder / "asserts.aig", engine):
        print(f"{name}: FAILED; see {folder / 'asserts.log'}")
        return False

    for cover in range(covers):
        if FOUND not in solve(folder / "covers.aig", f"cone -s -O {cover}; {search}"):
            print(f"{name}: cover {cover} cannot be reached; see {folder / 'covers.log'}")
            return False

    for fault in proof.faults:
        make_netlists(tools, folder / "faulty", name, fault)
        if FOUND not in solve(folder / "faulty/asserts.aig", engine):
            print(f"{name}: the proof missed the fault {fault}")
            return False
    faults = len(proof.faults)
    print(f"{name}: {asserts} assertions proved, {covers} covers reached, {faults} faults found")
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("proofs", nargs="*", help=f"by default all: {', '.join(PROOFS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.proofs) - set(PROOFS):
        parser.error(f"there is no proof called {unknown.pop()}")
    tools = Toolchain(arguments.build / "firmware/tools", pinned=False)
    folder = arguments.build / "proofs"
    results = [passes(tools, folder / name, name) for name in arguments.proofs or PROOFS]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
