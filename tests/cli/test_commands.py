import json
import re
import shutil
import subprocess
import sys

import chess
import pytest

from program import ROOT, ask, on_both_cards, run

KINGS = "4k3/8/8/8/8/8/8/4K3 w - -"


@on_both_cards
def test_divide_adds_up(card):
    result = ask("perft", 3, "--divide", "--card", card)
    assert set(result["divide"]) == {move.uci() for move in chess.Board().legal_moves}
    assert result["divide"]["e2e4"] == 600
    assert sum(result["divide"].values()) == result["nodes"] == 8902
    assert ("cycles" in result, "lanes" in result) == (card == "rtl",) * 2


@on_both_cards
def test_perft_at_the_edges(card):
    assert ask("perft", 0, "--divide", "--breakdown", "--card", card)["nodes"] == 1
    mated = "1R5k/8/6K1/8/8/8/8/8 b - - 0 1"
    assert ask("perft", 30, "--fen", mated, "--card", card)["nodes"] == 0


def test_several_cards_and_threads_share_a_count():
    assert ask("perft", 5, "--threads", 3)["nodes"] == 4865609
    result = ask("--card", "rtl", "--card", "rtl", "perft", 4)
    assert (result["nodes"], result["lanes"]) == (197281, 2)


def test_a_suite_reports_passes_failures_and_skips(tmp_path):
    suite = tmp_path / "suite.epd"
    suite.write_text(f"{KINGS} ;D1 5 ;D3 999999\n{KINGS} ;D2 26\n{KINGS} ;D4 1156\n")
    result = run("perft", "--suite", suite, "--max-nodes", 100)
    assert result.returncode == 1
    assert result.stdout.splitlines()[-1] == "1 passed, 1 failed, 1 skipped"
    assert f"{suite}:2: depth 2 has 25 leaves, not 26" in result.stderr


def test_a_suite_that_checks_nothing_fails(tmp_path):
    suite = tmp_path / "suite.epd"
    suite.write_text(f"{KINGS} ;D1 5\n")
    result = run("perft", "--suite", suite, "--max-nodes", 1)
    assert (result.returncode, "every position was skipped" in result.stderr) == (1, True)


@pytest.mark.parametrize("line", [f"{KINGS},5,25", f"{KINGS} 0 1, 5, 25,", f"{KINGS},,25"])
def test_a_suite_may_have_its_counts_after_commas(tmp_path, line):
    suite = tmp_path / "suite.csv"
    suite.write_text(f"fen,d1,d2\n{line}\n{KINGS},5\n")
    answer = ask("perft", "--suite", suite)
    assert (answer["passed"], answer["nodes"]) == (2, 25 + 5)


def test_a_suite_warns_when_it_reads_a_right_as_chess960(tmp_path):
    suite = tmp_path / "suite.epd"
    suite.write_text("4k3/8/8/8/8/8/8/4K1R1 w K - ;D1 15\n")
    assert (
        f"{suite}:1: castling right K is read as Chess960" in run("perft", "--suite", suite).stderr
    )
    assert run("perft", "--suite", suite, "--chess960").stderr == ""


def test_analyse_is_the_same_on_both_cards():
    flags = ["analyse", "--depth", 4, "--offload", "off"]
    emulated, simulated = (ask(*flags, "--card", card) for card in ("emulator", "rtl"))
    for field in ("bestmove", "score", "pv", "depth", "nodes", "card_nodes", "jobs"):
        assert emulated[field] == simulated[field]
    assert simulated["cycles"] > simulated["jobs"] > 0


def test_bench_repeats_on_both_cards():
    last_line = run("bench", "--depth", 1).stdout.splitlines()[-1]
    nodes = int(re.fullmatch(r"(\d+) nodes \d+ nps", last_line)[1])
    assert ask("bench", "--depth", 1, "--card", "rtl")["nodes"] == nodes


@on_both_cards
def test_selftest(card):
    assert ask("selftest", "--card", card) == {"passed": 562, "failed": 0, "searches": True}


def test_selftest_reads_back_each_address_line_of_an_sdram():
    assert ask("selftest", "--card", "timed:ulx3s-85f")["passed"] == 562 + 23


def test_selftest_fails_a_board_whose_sdram_is_missing():
    card = ["--card", "timed:ulx3s-85f:sdram=0"]
    result = run("selftest", *card, "--json")
    assert result.returncode == 1
    assert json.loads(result.stdout) == {
        "passed": 562,
        "failed": 23,
        "searches": True,
        "failed_layer": "sdram",
    }
    assert ask("selftest", *card, "--no-sdram")["passed"] == 562


def test_selftest_gives_each_card_every_test():
    assert ask("selftest", "--card", "emulator", "--card", "rtl")["passed"] == 2 * 562


def test_dropped_rights_warn_on_stderr_alone():
    result = run("perft", 1, "--fen", "4k2r/8/8/8/8/8/8/R3K3 w KQkq - 0 1", "--json")
    assert result.stdout.startswith('{"nodes":16,')
    assert "castling right K is dropped" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["perft", "2", "--fen", "8/8/8/3k4/8/8/P7/8 w - - 0 1"], "no king"),
        (["analyse", "--fen", "4k3/8/8/8/8/8/8/K3R3 w - - 0 1"], "Black is in check"),
        (["moves", "--fen", ""], "FEN"),
        (["moves", "--hash-move", "e2e9"], "bad move 'e2e9'"),
        (["moves", *["--killer", "e2e4"] * 3], "at most 2"),
        (["moves", "--only", "quiets"], "quiets"),
        (["perft"], "needs a depth"),
        (["perft", "31"], "from 0 to 30"),
        (["perft", "-1"], "-1"),
        (["perft", "--suite", "missing.epd"], "missing.epd"),
        (["perft", "3", "--suite", "a.epd"], "excludes"),
        (["analyse", "--nodes", "-5"], "-5"),
        (["analyse", "--depth", "0"], "from 1 to"),
        (["selftest", "--card", "fpga"], "unknown card 'fpga'"),
        (["bench", "--fen", KINGS], "does not apply"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = run(*arguments, "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_generated_files_follow_the_protocol_definition(tmp_path):
    def stale(root):
        command = [sys.executable, "-B", ROOT / "driver/protocol/generate.py", "--check"]
        return subprocess.run([*command, "--root", root], check=False).returncode != 0

    assert not stale(ROOT)
    for folder in ("rtl", "driver", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    package = tmp_path / "rtl/common/qd_wire_pkg.sv"
    package.write_text(package.read_text().replace("TagCount = 1024", "TagCount = 512"))
    assert stale(tmp_path)
