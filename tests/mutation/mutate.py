"""Plants seeded faults in a copy of the RTL, and counts those that the quick regression catches."""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faults import PACKAGE, faults_in, planted

ROOT = Path(__file__).resolve().parents[2]
RTL = ROOT / "rtl"
LEAST_SHARE_CAUGHT = 0.95

# The tests whose models hold a folder's faults, the likeliest to fail first.
SCOREBOARDS = ("directed_scoreboard", "scoreboard", "long_scoreboard")
CORE = ("rounds", "core", "search_jobs", *SCOREBOARDS)
SEARCH = (*SCOREBOARDS[:-1], "rounds", "search_jobs", SCOREBOARDS[-1])
LINK = ("parts", "uart", "ulpi", "link")
PCIE = ("tlp", "bar")
TESTS = {"link": LINK, "usb": ("ulpi",), "pcie": PCIE, "common": ("parts", *PCIE, *CORE, *LINK[1:])}
TESTS |= dict.fromkeys(("deepen", "nnue", "order", "table"), SEARCH)
STOP_EARLY = {"rounds": "--no-shrink"}
STOP_EARLY |= dict.fromkeys(SCOREBOARDS, "--shrinking-runs=0")

# Faults that no test can catch, by file and description, with the reason. If a file has a
# description more than once, each later one has another ", again".
HARMLESS = json.loads(Path(__file__).with_name("harmless.json").read_text())

# The quick regression runs the card as the images have it, of which this is no part.
NOT_IN_THE_CARD = "axis"


def sources():
    return sorted(RTL.rglob("*.sv"))


def all_faults():
    faults = {}
    card = [file for file in sources() if file.parent.name != NOT_IN_THE_CARD]
    for fault in (fault for file in card for fault in faults_in(file)):
        name = (fault.file.name, str(fault))
        while name in faults:
            name = (*name, "again")
        faults[name] = fault
    return faults


def choose(seed, count):
    """Each fault draws its own lot, so an edit to the RTL changes few of those chosen."""
    faults = all_faults()
    lots = sorted(faults, key=lambda name: random.Random(f"{seed} {name}").random())
    print(f"Seed {seed}: {count} of {len(faults)} possible faults", flush=True)
    return {name: faults[name] for name in lots[:count]}


def plant(folder, faults):
    texts = {file.relative_to(RTL): planted(file, faults) for file in sources()}
    for name, text in {**texts, "planted_pkg.sv": PACKAGE}.items():
        path = folder / name
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


class Regression:
    def __init__(self, build):
        listing = subprocess.check_output(["ctest", "--show-only=json-v1"], cwd=build)
        self.commands = {test["name"]: test.get("command") for test in json.loads(listing)["tests"]}
        self.seconds = {}

    def status(self, test, number, patience=None):
        environment = {**os.environ, "QUADRILLE_FAULT": str(number)}
        command = [*self.commands[test], STOP_EARLY.get(test, "--abort")]
        # A limit of CPU time, so that a busy machine cannot make a survivor look hung.
        limit = ["prlimit", f"--cpu={patience:.0f}:", "--core=0"] if patience else []
        run = subprocess.run([*limit, *command], env=environment, capture_output=True, check=False)
        if run.returncode == -signal.SIGKILL:
            sys.exit(f"{test} was killed, so fault {number} has no verdict")
        return run.returncode

    def time_without_faults(self, test):
        started = time.monotonic()
        if self.status(test, 0) != 0:
            sys.exit(f"{test} fails with no fault selected")
        self.seconds[test] = time.monotonic() - started

    def catcher(self, number, fault):
        for test in tests_for(fault):
            if status := self.status(test, number, patience=30 + 4 * self.seconds[test]):
                return f"{test}, which hung" if status == -signal.SIGXCPU else test
        return None


def tests_for(fault):
    return TESTS.get(fault.file.parent.name, CORE)


def all_accounted_for(build, chosen, numbers, workers):
    names, faults = list(chosen), list(chosen.values())
    regression = Regression(build)

    def run_mutant(number):
        fault = faults[number - 1]
        catcher = regression.catcher(number, fault)
        excuse = HARMLESS.get(fault.file.name, {}).get(", ".join(names[number - 1][1:]))
        verdict = "caught" if catcher else "harmless" if excuse else "SURVIVED"
        place = f"{fault.file.relative_to(ROOT)}:{fault.line}"
        print(f"{number:3} {verdict} ({catcher or excuse or '?'}) {place} {fault}", flush=True)
        return verdict

    with ThreadPoolExecutor(workers) as pool:
        tests = {test for number in numbers for test in tests_for(faults[number - 1])}
        list(pool.map(regression.time_without_faults, sorted(tests)))
        verdicts = list(pool.map(run_mutant, numbers))
    caught, harmless = verdicts.count("caught"), verdicts.count("harmless")
    print(f"Caught {caught} of {len(numbers)}; {harmless} of the rest are known to be harmless")
    return "SURVIVED" not in verdicts and caught >= LEAST_SHARE_CAUGHT * len(numbers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="configured with QUADRILLE_FLAVOUR=mutants")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--only", type=int, nargs="+", help="run these numbers alone")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    faults = choose(arguments.seed, arguments.faults)
    numbers = arguments.only or range(1, len(faults) + 1)
    if not all(1 <= number <= len(faults) for number in numbers):
        parser.error(f"faults are numbered from 1 to {len(faults)}")
    plant(arguments.build / "planted", list(faults.values()))
    build = ["cmake", "--build", arguments.build, "--parallel", str(arguments.workers)]
    subprocess.run([*build, "--target", "regress-programs"], check=True)
    sys.exit(0 if all_accounted_for(arguments.build, faults, numbers, arguments.workers) else 1)


if __name__ == "__main__":
    main()
