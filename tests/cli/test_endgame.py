import random
import resource
import shutil
import subprocess
from collections import Counter

import chess
import chess.gaviota
import pytest

from endgames import any_position
from program import PROGRAM, THREE_MEN, ask, on_both_cards, run

# Bain and van Hoff's King-Rook vs. King data set, in the UCI Machine Learning Repository.
DRAWS = 2796
MATES = [27, 78, 246, 81, 198, 471, 592, 683, 1433, 1712, 1985, 2854, 3597, 4194, 4553, 2166, 390]
ROOK_MATES_IN_TWO = "6k1/8/5K2/8/8/8/8/1R6 w - - 0 1"


def probe(fen, tables=THREE_MEN):
    return ask("endgame", "probe", "--fen", fen, "--endgames", tables)


def refusal(*arguments, **options):
    result = run("endgame", *arguments, **options)
    assert (result.returncode, result.stdout) == (2, "")
    return result.stderr


@on_both_cards
def test_the_rook_ending_is_the_published_one(card, tmp_path):
    answer = ask("endgame", "build", "KRK", "--card", card, "-o", tmp_path / "rook")
    assert answer["black_to_move"] == {"draw": DRAWS} | {str(n): c for n, c in enumerate(MATES)}
    assert ("cycles" in answer) == (card == "rtl")
    stored = run("endgame", "export", "KRK", "--endgames", THREE_MEN).stdout
    assert run("endgame", "export", "KRK", "--endgames", tmp_path / "rook").stdout == stored != ""


def test_export_has_the_rows_of_the_published_set(tmp_path):
    result = run("endgame", "export", "KRK", cwd=tmp_path)
    rows = result.stdout.splitlines()
    assert "built for this run" in result.stderr and not list(tmp_path.iterdir())
    assert rows[:3] == ["a,1,b,3,c,2,draw", "a,1,c,1,c,2,draw", "a,1,c,1,d,1,draw"]
    assert {"d,2,f,6,a,1,four", "b,1,a,4,h,4,fourteen", "c,3,e,6,e,1,nine"} <= set(rows)
    assert list(Counter(row[12:] for row in rows).values()) == [DRAWS, *MATES]
    assert len(set(rows)) == len(rows)
    run("endgame", "export", "KRK", "-o", "rows.csv", cwd=tmp_path)
    assert (tmp_path / "rows.csv").read_text() == result.stdout


def test_it_builds_the_sequels_that_are_missing(tmp_path):
    folder = tmp_path / "new folder"
    assert ask("endgame", "build", "kqk", "-o", f"{folder}/")["longest_mate"] == 10
    answer = ask("endgame", "build", "KKP", "-o", folder, "--threads", 2)
    assert answer["files"] == [str(folder / "KRK.qet"), str(folder / "KPK.qet")]
    assert (answer["ending"], answer["longest_mate"]) == ("KPK", 28)
    assert len(list(folder.iterdir())) == 3


def test_no_build_replaces_another_endings_table(tmp_path):
    for ending in ("KRK", "KQK"):
        ask("endgame", "build", ending, "--endgames", tmp_path / "new")
    ask("endgame", "build", "KQK", "--endgames", tmp_path / "new/KRK.qet")
    assert "name for the table of KRK" in refusal("build", "KPK", "-o", tmp_path / "new/KRK.qet")
    assert probe(ROOK_MATES_IN_TWO, tmp_path / "new")["mate"] == 2


@pytest.mark.parametrize("fen", ["8/8/8/3k4/8/8/8/K7 w - -", "8/8/8/3k4/8/8/8/KR6 w - - 100 90"])
def test_a_game_that_is_over_has_no_line(fen):
    assert (probe(fen)["result"], probe(fen)["pv"]) == ("draw", [])


def test_the_default_folder_is_the_current_one(tmp_path):
    assert "White mates in 16" in run("endgame", "build", "KRK", cwd=tmp_path).stdout
    result = run("endgame", "probe", "--fen", ROOK_MATES_IN_TWO, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("KRK: White mates in 2\nb1h1 g8f8 h1h8\n", "")


@pytest.mark.parametrize("ending", ["KQK", "KRK", "KPK"])
def test_probes_agree_with_gaviota_and_lines_end_in_mate(ending):
    chooser = random.Random(ending)
    with chess.gaviota.open_tablebase("/usr/share/gaviotatb/gtb4") as gaviota:
        for _ in range(100):
            board = any_position(ending, chooser)
            if chooser.random() < 0.5:
                board.turn = not board.turn
            answer = probe(board.fen())
            plies = gaviota.probe_dtm(board)
            assert answer["result"] == ("draw", "win", "loss")[gaviota.probe_wdl(board)]
            for move in answer["pv"]:
                board.push_uci(move)
            if answer["result"] == "draw":
                assert answer["mate"] is None and gaviota.probe_wdl(board) == 0
            else:
                assert answer["mate"] == (plies + (plies > 0)) // 2
                assert board.is_checkmate() and len(answer["pv"]) == abs(plies)


def test_a_probe_respects_the_fifty_move_rule():
    answer = probe(ROOK_MATES_IN_TWO.replace(" 0 1", " 98 90"))
    assert (answer["result"], answer["mate"], answer["plies_to_zeroing"]) == ("draw", 2, 3)
    board = chess.Board("8/8/8/8/7k/8/P7/K7 w - - 99 90")
    answer = probe(board.fen())
    assert answer["result"] == "win" and answer["pv"][0].startswith("a2")
    for move in answer["pv"]:
        board.push_uci(move)
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data.replace(b"\n", b"\r\n"), "checksum"),
        (lambda data: data[:8] + b"\2" + data[9:], "format 2"),
        (lambda data: b"<html>", "not an endgame table"),
    ],
)
def test_a_damaged_file_is_refused_by_name(spoil, cause, tmp_path):
    path = tmp_path / "KRK.qet"
    spoilt = spoil((THREE_MEN / path.name).read_bytes())
    path.write_bytes(spoilt)
    shutil.copy(THREE_MEN / "KQK.qet", tmp_path)
    for command in (
        ["probe", "--fen", ROOK_MATES_IN_TWO],
        ["export", "KRK", "--endgames", "."],
        ["build", "KPK"],
    ):
        message = refusal(*command, cwd=tmp_path)
        assert "KRK.qet" in message and cause in message
    assert path.read_bytes() == spoilt


def test_a_failed_write_leaves_the_old_table(tmp_path):
    path = shutil.copy(THREE_MEN / "KRK.qet", tmp_path)
    result = subprocess.run(
        [PROGRAM, "endgame", "build", "KRK", "-o", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        check=False,
    )
    assert result.returncode != 0
    assert probe(ROOK_MATES_IN_TWO, tmp_path)["mate"] == 2


def test_bad_requests_name_their_cause(tmp_path):
    assert "5 men" in refusal("build", "KRPKR")
    assert "not an ending" in refusal("build", "rook")
    assert "needs --fen" in refusal("probe")
    assert "32 men" in refusal("probe", "--fen", chess.STARTING_FEN)
    assert "castle" in refusal("probe", "--fen", "4k3/8/8/8/8/8/8/4K2R w K -")
    assert "no .qet files" in refusal("export", "KRK", "--endgames", tmp_path)
    assert "No such file" in refusal("export", "KRK", "--endgames", tmp_path / "none")
    assert "no table of KQKR" in refusal("export", "KQKR", "--endgames", THREE_MEN)
    shutil.copy(THREE_MEN / "KPK.qet", tmp_path)
    assert "KQK.qet, which is missing" in refusal("export", "KPK", "--endgames", tmp_path)
    shutil.copy(THREE_MEN / "KRK.qet", tmp_path / "KQK.qet")
    assert "holds the table of KRK" in refusal("build", "KPK", "-o", tmp_path)
