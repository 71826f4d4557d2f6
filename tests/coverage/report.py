"""Merges the counts that the Verilated models wrote, and checks them against the goals."""

import argparse
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

RTL = Path(__file__).resolve().parents[2] / "rtl"
LEAST_SHARE_OF_LINES = 0.98


@dataclass(frozen=True, order=True)
class Point:
    file: Path
    line: int
    column: int
    name: str


@cache
def design_lines(file):
    """How many lines come before the assertions, whose failing branches are never to be reached."""
    return file.read_text().partition("`ifdef QD_ASSERTIONS")[0].count("\n")


def is_design(point):
    return RTL in point.file.parents and point.line <= design_lines(point.file)


def read_counts(merged):
    """By kind of point. Each is summed over every instance, in every model."""
    counts = defaultdict(lambda: defaultdict(int))
    for row in merged.read_text().splitlines():
        if row.startswith("C '"):
            keys, count = row[3:].rsplit("' ", 1)
            fields = dict(key.split("\2", 1) for key in keys.split("\1")[1:])
            kind = fields["page"].split("/")[0].replace("v_branch", "v_line")
            point = Point(Path(fields["f"]), int(fields["l"]), int(fields["n"]), fields["o"])
            if kind == "v_user" or is_design(point):
                counts[kind][point] += int(count)
    return counts


def share_hit(what, counts):
    hit = sum(count > 0 for count in counts.values())
    print(f"{what}: {hit} of {len(counts)}, {hit / len(counts):.1%}")
    return hit / len(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path)
    folder = parser.parse_args().counts
    merged, annotated = folder.with_name("merged.dat"), folder.with_name("annotated")
    shutil.rmtree(annotated, ignore_errors=True)
    subprocess.run(["verilator_coverage", "--write", merged, *folder.glob("*.dat")], check=True)
    annotate = ["--annotate", annotated, "--annotate-all", "--annotate-min", "1", merged]
    subprocess.run(["verilator_coverage", *annotate], check=True, stdout=subprocess.DEVNULL)

    counts = read_counts(merged)
    for point, count in sorted(counts["v_user"].items()):
        print(f"{count:>12,}  {point.name.replace('_', ' ')}")
    for point, count in sorted(counts["v_line"].items()):
        if count == 0:
            text = point.file.read_text().splitlines()[point.line - 1].strip()
            print(f"Not reached: {point.file.relative_to(RTL)}:{point.line} ({point.name}) {text}")
    corners = share_hit("Corners", counts["v_user"])
    lines = share_hit("Blocks and branches", counts["v_line"])
    share_hit("Bits toggled", counts["v_toggle"])
    print(f"The sources, with their counts, are in {annotated}")
    if corners < 1 or lines < LEAST_SHARE_OF_LINES:
        sys.exit(f"Wanted: every corner, and {LEAST_SHARE_OF_LINES:.0%} of blocks and branches")


if __name__ == "__main__":
    main()
