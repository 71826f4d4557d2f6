import subprocess
import time
from xml.etree import ElementTree

import pytest

from program import PROGRAM, Uci, ask, files_in, run, shell

PIECES = ["learn", "pieces", "--games", 250, "--depth", 2]
TABLES = ["learn", "tables", "--rounds", 2, "--games", 40, "--nodes", 200]
on_both_methods = pytest.mark.parametrize("method", [PIECES, TABLES], ids=["pieces", "tables"])


def labels_in(picture):
    return [
        "".join(text.itertext()).strip()
        for text in ElementTree.parse(picture).findall(".//{*}text")
    ]


def test_piece_values_sort_themselves_and_load_through_uci(tmp_path):
    answer = ask(*PIECES, "-o", tmp_path)
    pawn, knight, bishop, rook, queen = answer["values"].values()
    assert pawn < min(knight, bishop) <= max(knight, bishop) < rook < queen
    assert f"queen {queen:.2f}" in labels_in(tmp_path / "curves.svg")
    with Uci() as uci:
        uci.send(f"setoption name Weights value {answer['weights']}")
        uci.send("setoption name Without value correction")
        uci.send("position fen 4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "go depth 1")
        assert f" score cp {round(256 * rook)} " in uci.until("bestmove")[-2]


@pytest.mark.parametrize(
    "method",
    [
        ["pieces", "--games", 2, "--depth", 1],
        ["tables", "--rounds", 1, "--games", 2, "--nodes", 100],
    ],
    ids=["pieces", "tables"],
)
def test_a_card_that_searches_learns_what_the_emulator_does(method, tmp_path):
    ask("learn", *method, "-o", tmp_path / "emulator")
    ask("learn", *method, "-o", tmp_path / "card", "--card", "rtl")
    assert files_in(tmp_path / "card") == files_in(tmp_path / "emulator")
    refused = run("learn", *method, "-o", tmp_path / "refused", "--offload", "on")
    assert refused.returncode == 2
    assert "no offload" in refused.stderr


def test_without_gnuplot_the_weights_are_still_written(tmp_path):
    result = shell("PATH=/nowhere q learn pieces --games 1 --depth 1 -o .", tmp_path)
    assert (result.returncode, b"curves.svg needs gnuplot" in result.stderr) == (0, True)
    assert sorted(files_in(tmp_path)) == ["journal.txt", "weights.txt"]


def test_tables_depend_on_the_seed_and_not_on_the_threads(tmp_path):
    ask(*TABLES, "-o", tmp_path / "one")
    ask(*TABLES, "-o", tmp_path / "three", "--threads", 3)
    ask(*TABLES, "-o", tmp_path / "other", "--seed", 2)
    one, three, other = (files_in(tmp_path / name) for name in ("one", "three", "other"))
    assert one == three
    assert one["weights.txt"] != other["weights.txt"]
    assert len(labels_in(tmp_path / "one/tables.svg")) == 1 + 12 + 2 * 48 + 10 * 64


@on_both_methods
def test_a_killed_run_ends_as_an_unbroken_one_does(tmp_path, method):
    ask(*method, "-o", tmp_path / "whole")
    journal = tmp_path / "killed/journal.txt"
    with subprocess.Popen([PROGRAM, *map(str, method), "-o", journal.parent]) as process:
        while not journal.exists() or journal.read_text().count("\n") < 10:
            time.sleep(0.001)
        process.kill()
    # As if the kill had come in the middle of a line.
    journal.write_bytes(journal.read_bytes()[:-7])
    ask(*method, "-o", journal.parent)
    assert files_in(journal.parent) == files_in(tmp_path / "whole")


def test_fewer_rounds_do_not_replace_better_weights(tmp_path):
    ask(*TABLES, "-o", tmp_path)
    before = files_in(tmp_path)
    result = run(*TABLES[:3], 1, *TABLES[4:], "-o", tmp_path)
    assert (result.returncode, "comes from a longer run" in result.stderr) == (2, True)
    assert files_in(tmp_path) == before
    assert ask(*TABLES[:3], 3, *TABLES[4:], "-o", tmp_path)["games"] == 120


@on_both_methods
def test_a_rerun_keeps_weights_that_were_edited(tmp_path, method):
    ask(*method, "-o", tmp_path)
    learned = files_in(tmp_path)
    weights = tmp_path / "weights.txt"
    weights.write_text(weights.read_text() + "# my notes\n")
    edited = files_in(tmp_path)
    result = run(*method, "-o", tmp_path)
    assert (result.returncode, "has been edited" in result.stderr) == (2, True)
    assert files_in(tmp_path) == edited
    weights.unlink()
    ask(*method, "-o", tmp_path)
    assert files_in(tmp_path) == learned


@on_both_methods
def test_a_run_carries_on_after_a_full_disk(tmp_path, method):
    ask(*method, "-o", tmp_path / "whole")
    full = shell(f"ulimit -f 8; q {' '.join(map(str, method))} -o full", tmp_path)
    assert (full.returncode, b"cannot write full/journal.txt" in full.stderr) == (1, True)
    ask(*method, "-o", tmp_path / "full")
    assert files_in(tmp_path / "full") == files_in(tmp_path / "whole")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("journal.txt", "Dear diary", "journal.txt:1: expected 'quadrille-journal 1'"),
        ("journal.txt", "quadrille-journal 1\npieces --games 5\n", "repeat its settings"),
        (
            "journal.txt",
            "quadrille-journal 1\npieces --games 250 --depth 2 --seed 1\n1 2 x\n",
            "journal.txt:3: expected five",
        ),
        ("weights.txt", "mine", "choose another folder"),
    ],
)
def test_a_folder_with_other_work_is_left_alone(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    result = run(*PIECES, "-o", tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert files_in(tmp_path) == {name: text.encode()}
