"""`perft --merge` and `--checkpoint`, against published counts and plain perft."""

import re
from pathlib import Path

import pytest

from long_run import interrupt_when, kill_when, lines_in, terminal_shows, with_peak_memory
from program import ask, run, without_sanitizer

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"
PERFT_7, PERFT_8 = 3_195_901_860, 84_998_978_956
KINGS = "4k3/8/8/8/8/8/8/4K3 w - -"


@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 7, PERFT_7),
        (KIWIPETE, 5, 193_690_690),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 8, 3_009_794_393),
        ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", 6, 179_862_938),
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - -", 9, 0),
        (KINGS, 0, 1),
        (KINGS, 1, 5),
    ],
)
def test_a_merged_count_is_the_published_one(fen, depth, leaves):
    assert ask("perft", depth, "--merge", "--fen", fen, "--threads", 2)["nodes"] == leaves


@pytest.mark.parametrize("card", ["rtl", "timed:ecpix5-85f-perft"])
def test_a_card_gives_each_moves_count(card):
    command = ["perft", 4, "--divide", "--fen", "rk2r3/8/8/8/1p6/8/P7/RK2R3 w KQkq -", "--chess960"]
    merged = ask(*command, "--merge", "--card", card)
    assert (merged["divide"], merged["cycles"] > 0) == (ask(*command)["divide"], True)


def test_merging_leaves_the_card_less_to_do():
    command = ["perft", 9, "--fen", KINGS, "--card", "timed:ecpix5-85f-perft", "--link", "pcie"]
    plain, merged = ask(*command), ask(*command, "--merge")
    assert (merged["nodes"], merged["cycles"] * 10 < plain["cycles"]) == (plain["nodes"], True)


def test_a_count_past_64_bits_is_refused():
    assert ask("perft", 20, "--merge", "--fen", KINGS)["nodes"] > 2**50
    result = run("perft", 30, "--merge", "--fen", KINGS)
    assert (result.returncode, result.stdout, "2^64" in result.stderr) == (2, "", True)


@without_sanitizer
def test_memory_keeps_to_its_bound():
    command = ["perft", "--merge", "--fen", "4k3/pp6/8/8/8/8/PP6/4K1N1 w - -"]
    _, idle = with_peak_memory(*command, 1)
    (whole, free), (bounded, bound) = (
        with_peak_memory(*command, 10, "--memory", size) for size in (1024, 6)
    )
    assert whole.split()[0] == bounded.split()[0]
    assert bound < idle + 6 + 2 < free


@pytest.mark.parametrize("flags", [["--merge", "--memory", 8], ["--divide"]])
def test_a_killed_count_carries_on(tmp_path, flags):
    path = tmp_path / "count"
    command = ["perft", 7, *flags, "--checkpoint", path]
    # The model is slow enough to be caught on the way, and a checkpoint suits any card.
    kill_when([*command, "--card", "timed:ecpix5-85f-perft"], lambda: lines_in(path) > 2)
    saved = path.read_text()
    assert ask(*command, "--threads", 2)["nodes"] == PERFT_7
    assert path.read_text().startswith(saved)
    again = ask(*command, "--card", "rtl")
    assert (again["nodes"], again["cycles"]) == (PERFT_7, 0)


def test_a_damaged_or_torn_line_is_counted_again(tmp_path):
    path = tmp_path / "count"
    command = ["perft", 4, "--divide", "--checkpoint", path]
    divided = ask(*command)["divide"]
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:5], lines[5][:-1] + "0\n", *lines[6:-1], lines[-1][:-3]]))
    assert "1 damaged line" in run(*command).stderr
    assert ask(*command)["divide"] == divided


@pytest.mark.parametrize("other", [[5], [4, "--merge"], [4, "--divide"], [4, "--fen", KIWIPETE]])
def test_a_checkpoint_of_another_count_is_refused(tmp_path, other):
    path = tmp_path / "count"
    ask("perft", 4, "--checkpoint", path)
    saved = path.read_text()
    result = run("perft", *other, "--checkpoint", path)
    assert (result.returncode, "depth 4 from rnbqkbnr" in result.stderr, path.read_text()) == (
        2,
        True,
        saved,
    )


def test_a_checkpoint_replaces_no_other_file(tmp_path):
    path = tmp_path / "notes"
    path.write_text("mine\n")
    assert (run("perft", 4, "--checkpoint", path).returncode, path.read_text()) == (2, "mine\n")


def test_an_interrupt_saves_a_count_that_named_no_file(tmp_path):
    result = interrupt_when(["perft", 8, "--merge"], tmp_path, 2)
    (path,) = re.findall(r"--checkpoint '?([^'\n]+)", result.stderr)
    assert (result.stdout, path.startswith(str(tmp_path))) == ("", True)
    saved = Path(path).read_text()
    assert path not in interrupt_when(["perft", 8, "--merge"], tmp_path, 1).stderr
    assert Path(path).read_text() == saved
    small = run("perft", 8, "--merge", "--checkpoint", path, "--memory", 1)
    assert (small.returncode, "raise --memory" in small.stderr) == (2, True)
    assert ask("perft", 8, "--merge", "--checkpoint", path, "--threads", 2)["nodes"] == PERFT_8


def test_a_terminal_shows_the_time_left():
    assert terminal_shows(["perft", 9], rb"counting \d+% \[[# ]+\] \d+ \w+ left")
