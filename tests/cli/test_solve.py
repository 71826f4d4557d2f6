"""`solve`, on positions so simple that any search settles them."""

import json
import subprocess

import pytest

from program import DATA, PROGRAM, ask, needs_data, run

BACK_RANK = "6k1/5ppp/8/8/8/8/8/RR4K1 w - -"
ONE_MOVE = "7k/8/8/8/8/8/1r6/K7 w - -"  # Kxb2
MATE_IN_TWO = "7k/8/8/8/8/8/R7/1R4K1 w - -"
MATED_IN_ONE = "7k/R7/8/8/8/8/8/1R4K1 b - -"
CLEAN = f'{BACK_RANK} bm Ra8# Rb8#; id "Réti; two ways";\n{ONE_MOVE} am Kxb2; id "second";\n'


@pytest.fixture
def suite(tmp_path):
    def write(content):
        path = tmp_path / "suite.epd"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_each_kind_of_goal_can_pass_and_fail(suite):
    passing = [
        f"{BACK_RANK} bm Ra8# Rb8#;",
        f"{BACK_RANK} bm Rb8, Ra8;",
        f"{BACK_RANK} am Kh1;",
        f"{BACK_RANK} dm 1;",
        f"{BACK_RANK} bm #3;",
        f"{MATE_IN_TWO} dm 2;",
        f"{MATED_IN_ONE} bm #-1;",
        f"{ONE_MOVE} bm a1b2;",
    ]
    failing = [
        f"{BACK_RANK} bm Kh1;",
        f"{BACK_RANK} am Ra8 Rb8;",
        f"{BACK_RANK} bm Kh1; dm 1;",
        f"{BACK_RANK} bm #-1;",
        f"{MATE_IN_TWO} bm #1;",
        f"{MATED_IN_ONE} dm 1;",
        f"{ONE_MOVE} bm Kxb2; dm 5;",
    ]
    answer = ask("solve", suite("\n".join(passing + failing)), "--depth", 8)
    assert [missed["line"] for missed in answer["missed"]] == list(range(9, 16))
    assert (answer["solved"], answer["total"]) == (8, 15)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        "Zadania w 2 ruchach, 1/2/2020\n" + CLEAN,
        "# title\n\n" + CLEAN.replace(";\n", "\0\n\n"),
        CLEAN.replace(" w - - ", "\tw  -  - 0 1\t"),
    ],
)
def test_a_suite_reads_the_same_however_it_was_saved(suite, content):
    result = run("solve", suite(content), "--depth", 2)
    first, second, total = result.stdout.splitlines()
    assert result.returncode == 0
    assert first.startswith("Réti; two ways solved")
    assert second.split()[:3] == ["second", "missed", "Kxb2"]
    assert second.endswith("wanted not Kxb2")
    assert total == "1 of 2 solved"


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (f"{BACK_RANK} bm Qa8;", "illegal move 'Qa8'"),
        ("7k/8/8/1N6/8/1N3N2/8/4K3 w - - bm Nbd4;", "ambiguous"),
        (f"{BACK_RANK} bm Ra8; hmvc x;", "hmvc needs one whole number"),
        (f"{BACK_RANK} bm;", "nothing after it"),
        (f"{BACK_RANK} dm two;", "'two'"),
        (f"{BACK_RANK} dm 1; bm #2;", "two different"),
        (f'{BACK_RANK} id "x";', "no bm, am or dm"),
        ("1R5k/8/6K1/8/8/8/8/8 b - - dm 1;", "no legal move"),
    ],
)
def test_a_bad_record_is_refused_before_any_search(suite, record, cause):
    path = suite(CLEAN + record)
    result = run("solve", path, "--depth", 1)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{path}:3: " in result.stderr
    assert cause in result.stderr


def test_an_id_in_a_code_page_is_shown_as_letters_only_if_that_is_named(suite):
    path = suite(CLEAN.encode("cp1252"))
    named = run("solve", path, "--depth", 2, "--encoding", "windows-1252")
    assert (named.stdout.startswith("Réti; two ways solved"), named.stderr) == (True, "")
    unnamed = run("solve", path, "--depth", 2)
    assert unnamed.stdout == named.stdout.replace("é", "\\xe9")
    assert f"{path}:1: this id is not UTF-8" in unnamed.stderr


@pytest.mark.parametrize(
    ("operations", "solved"),
    [
        ("bm Ra8 + Rb8 # !;", 1),
        ("am Ra8 + Rb8 + ;", 0),
        ('id "x" bm Kh1; dm 1;', 0),
        ('c0 "x" bm Kh1; dm 1;', 0),
        ("acd 5 am Ra8 Rb8; dm 1;", 0),
        ('bm Ra8 Rb8 id "x" c0 "y"', 1),
        ("bm Ra8 Rb8; id I am here;", 1),
        ("id x am Ra8 Rb8; dm 1;", 0),
        ("c0 here I am lost; bm Ra8 Rb8;", 1),
    ],
)
def test_slips_in_a_record_lose_no_goal(suite, operations, solved):
    assert ask("solve", suite(f"{BACK_RANK} {operations}"), "--depth", 2)["solved"] == solved


def test_a_title_is_skipped_with_a_warning(suite):
    result = run("solve", suite('23. Open "Leeds\n\n' + CLEAN), "--depth", 2)
    assert result.stdout.endswith("1 of 2 solved\n")
    assert ":1: text above the first position is skipped" in result.stderr


def test_the_counters_of_a_record_count(suite):
    record = "7k/8/5K2/8/8/8/P7/1R6 w - - bm a3 a4; hmvc {}; fmvn 120;\n"
    answer = ask("solve", suite(record.format(99) + record.format(0)), "--depth", 8)
    assert [missed["line"] for missed in answer["missed"]] == [2]


def test_a_suite_can_come_through_a_pipe():
    command = [PROGRAM, "solve", "/dev/stdin", "--depth", "2", "--json"]
    output = subprocess.run(command, input=CLEAN.encode(), capture_output=True, check=True).stdout
    answer = json.loads(output)
    assert answer["total"] == 2
    assert answer["missed"] == [{"line": 2, "id": "second", "bestmove": "a1b2"}]


def test_each_position_gets_a_fresh_table(suite):
    record = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4;\n"
    once = ask("solve", suite(record), "--depth", 4)["nodes"]
    assert ask("solve", suite(record * 2), "--depth", 4)["nodes"] == 2 * once


@needs_data
@pytest.mark.parametrize(
    ("name", "total"), [("wacnew", 300), ("bratko-kopec", 24), ("mates-1to5", 149)]
)
def test_the_public_suites_are_read_unedited(name, total):
    assert ask("solve", DATA / f"tactics/{name}.epd", "--nodes", 1)["total"] == total
