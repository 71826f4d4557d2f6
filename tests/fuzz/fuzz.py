"""Runs libFuzzer on each parser. Corpora, logs and failing inputs are kept beside the fuzzer."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def is_clean(fuzzer, name, seconds):
    folder = fuzzer.parent / "corpora"
    folder.mkdir(exist_ok=True)
    log = folder / f"{name}.log"
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={folder / name}-", "-timeout=30"]
    with log.open("w") as output:
        status = subprocess.run(
            [fuzzer, *flags, name],
            cwd=folder,
            env={**os.environ, "QUADRILLE_PARSER": name},
            stderr=output,
            check=False,
        ).returncode
    done = re.search(r"Done (\d+) runs in (\d+) s", log.read_text(errors="replace"))
    if status != 0 or not done:
        print(f"{name}: FAILED; see {log}", flush=True)
        return False
    print(f"{name}: {int(done[1]):,} inputs in {done[2]} s, and no fault", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", type=Path)
    parser.add_argument("parsers", nargs="*", help="by default all")
    parser.add_argument("--seconds", type=int, default=600, help="for each")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    arguments = parser.parse_intermixed_args()
    fuzzer = arguments.fuzzer.resolve()
    known = subprocess.check_output([fuzzer], text=True).split()
    if not set(arguments.parsers) <= set(known):
        parser.error(f"the parsers are {', '.join(known)}")
    with ThreadPoolExecutor(arguments.workers) as pool:
        names = arguments.parsers or known
        results = list(pool.map(lambda name: is_clean(fuzzer, name, arguments.seconds), names))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
