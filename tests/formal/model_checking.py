"""Runs a Proof, with the RTL's own assertions, in ABC's SAT-based engines."""

from netlists import HERE, abc, elaborate, sources_of

LONGEST_TRACE = 40
WITH_ASSERTIONS = "--single-unit --no-synthesis-define -D FORMAL"
FOUND = "was asserted in frame"


def make_netlist(tools, folder, name, proof, keep, fault=None):
    """Gives the number of its properties."""
    texts = sources_of(["any_reset", "stream_rules", "plain_queue", f"prove_{name}"], fault)
    for file in proof.proved_apart:
        texts[file] = texts[file].partition("`ifdef QD_ASSERTIONS")[0] + "endmodule\n"
    for file in proof.stand_ins:
        texts[f"qd_{file.partition('_')[2]}"] = (HERE / f"{file}.sv").read_text()
    options = WITH_ASSERTIONS if proof.with_design else ""
    options += f" --top prove_{name}"
    return len(elaborate(tools, folder, texts, options, keep=keep, prunes=not proof.with_design))


def solve(folder, engine):
    return abc(folder, f"read netlist.aig; fold; strash; {engine}")


def passes(tools, folder, name, proof):
    search = f"bmc3 -F {proof.clocks or LONGEST_TRACE}"
    engine, verdict = "scorr; pdr", "Property proved"
    if proof.clocks:
        engine, verdict = search, f"No output asserted in {proof.clocks} frames"

    asserts = make_netlist(tools, folder, name, proof, "assert")
    if verdict not in solve(folder, engine):
        print(f"{name}: FAILED; see {folder / 'abc.log'}")
        return False

    covers = make_netlist(tools, folder / "covers", name, proof, "cover")
    for cover in range(covers):
        if FOUND not in solve(folder / "covers", f"cone -s -O {cover}; {search}"):
            print(f"{name}: cover {cover} cannot be reached; see {folder / 'covers/abc.log'}")
            return False

    for fault in proof.faults:
        make_netlist(tools, folder / "faulty", name, proof, "assert", fault)
        if FOUND not in solve(folder / "faulty", engine):
            print(f"{name}: the proof missed the fault {fault}")
            return False
    faults = len(proof.faults)
    print(f"{name}: {asserts} assertions proved, {covers} covers reached, {faults} faults found")
    return True
