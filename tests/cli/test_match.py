import json
import re
import shutil
import sys
from pathlib import Path

import chess.pgn
import pytest

from program import PROGRAM, ROOT, ask, run, shell

FAKE = f'"{sys.executable}" "{Path(__file__).with_name("fake_engine.py")}"'
QUICK = ["match", "--nodes", 300]


def games_in(path):
    with path.open() as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return sorted(games, key=lambda game: int(game.headers["Round"]))


def moves_in(path):
    return [list(game.mainline_moves()) for game in games_in(path)]


def test_the_tally_is_that_of_the_saved_games(tmp_path):
    path = tmp_path / "games.pgn"
    answer = ask(*QUICK, "--second-option", "Weights=plain", "--games", 10, "--pgn", path)
    games = games_in(path)
    counted = {"wins": 0, "draws": 0, "losses": 0}
    for game in games:
        outcome = game.end().board().outcome(claim_draw=True)
        assert outcome.result() == game.headers["Result"]
        first_won = outcome.winner == (game.headers["White"] == "Quadrille")
        counted["draws" if outcome.winner is None else "wins" if first_won else "losses"] += 1
    assert counted.items() <= answer.items()
    assert answer["score"] == pytest.approx((counted["wins"] + counted["draws"] / 2) / 10)
    assert (len(games), answer["forfeits"]) == (10, [0, 0])
    openings = [tuple(moves[:6]) for moves in moves_in(path)]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 5
    assert games[0].headers["White"] == games[1].headers["Black"] != games[1].headers["White"]


def test_a_match_carries_on_from_its_file_and_no_other(tmp_path):
    whole, parts = tmp_path / "whole.pgn", tmp_path / "parts.pgn"
    sides = [*QUICK, "--second-option", "Without=history"]
    expected = ask(*sides, "--games", 8, "--pgn", whole, "--concurrency", 2)
    ask(*sides, "--games", 4, "--pgn", parts)
    assert ask(*sides, "--games", 8, "--pgn", parts) == expected
    assert moves_in(parts) == moves_in(whole)

    before = parts.read_bytes()
    for other in ([*sides, "--seed", 2], [*sides, "--depth", 3], QUICK):
        refused = run(*other, "--pgn", parts)
        assert (refused.returncode, "not from the same match" in refused.stderr) == (2, True)
    assert parts.read_bytes() == before


@pytest.mark.parametrize(("weak", "verdict"), [("second", "passed"), ("first", "failed")])
def test_sprt_stops_by_itself(weak, verdict):
    crippled = [f"--{weak}-option", "MultiPV=40"]
    answer = ask(*QUICK, *crippled, "--sprt", "0,100", "--adjudicate")
    assert answer["sprt"]["verdict"] == verdict
    assert answer["games"] < 200


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("a.epd", "\ufeff# one\r\n4k3/pp6/8/8/8/8/PP6/1R1K4 w B -\r\n", ["--chess960"]),
        ("a.PGN", '[FEN "4k3/pp6/8/8/8/8/PP6/1R1K4 w - -"]\n1. a3 (1. a4) a6 *', []),
    ],
)
def test_openings_come_from_a_file(tmp_path, name, text, flags):
    (tmp_path / name).write_text(text)
    path = tmp_path / "games.pgn"
    ask(*QUICK, "--games", 2, "--openings", tmp_path / name, "--pgn", path, *flags)
    for game in games_in(path):
        assert game.board().board_fen() == "4k3/pp6/8/8/8/8/PP6/1R1K4"
        assert game.board().chess960 if flags else game.next().san() == "a3"


def test_openings_must_be_fresh_unfinished_and_the_same_as_before(tmp_path):
    book = tmp_path / "book.pgn"
    command = [*QUICK, "--openings", book, "--pgn", tmp_path / "games.pgn"]
    book.write_text("1. e4 e5 *")
    answer = ask(*command, "--sprt", "0,10")
    assert (answer["games"], answer["sprt"]["verdict"]) == (2, "undecided")
    assert "enough for only 2 games" in run(*command, "--games", 4).stderr
    book.write_text("1. d4 d5 *")
    assert "not from the same match" in run(*command).stderr
    book.write_text("1. e4 e5 *\n\n1. f3 e5 2. g4 Qh4# 0-1")
    assert "book.pgn:3: this is no opening" in run(*command).stderr


@pytest.mark.parametrize(
    ("fault", "limit", "termination"),
    [
        ("illegal", ["--depth", 1], "rules infraction"),
        ("exit", ["--depth", 1], "abandoned"),
        ("slow", ["--depth", 1, "--clock", "0.25"], "time forfeit"),
    ],
)
def test_a_fault_forfeits_the_game_and_the_match_goes_on(tmp_path, fault, limit, termination):
    path = tmp_path / "games.pgn"
    second = ["--second", f"{FAKE} {fault}", "--second-option", "two words=2"]
    answer = ask("match", *second, *limit, "--games", 2, "--pgn", path)
    assert (answer["wins"], answer["forfeits"], answer["elo"]) == (2, [0, 2], None)
    assert [game.headers["Termination"] for game in games_in(path)] == [termination] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--second", "no-such-engine"], "cannot run no-such-engine"),
        (["--second", "true"], "did not start as a UCI engine"),
        (["--first-option", "Hsah=1"], "no option 'Hsah'"),
        (["--first-option", "Hash=0"], "from 1 to"),
        (["--first-option", "Hash=1\nquit"], "on one line"),
        (["--games", 3], "must be even"),
        (["--clock", "1:00"], "such as 10+0.1"),
        (["--sprt", "10,0"], "such as 0,10"),
        (["--openings", "missing.epd"], "missing.epd"),
        (["--first", "a", "--second", "b", "--threads", 2], "--threads would reach neither"),
    ],
)
def test_a_bad_match_is_refused(arguments, cause):
    result = run("match", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_opening_counts_once_however_it_is_reached(tmp_path):
    book = tmp_path / "book.pgn"
    book.write_text("1. e4 e6 2. d4 *\n\n1. d4 e6 2. e4 *\n\n1. c4 *")
    result = run(*QUICK, "--openings", book)
    assert "4 games" in result.stdout
    assert "1 of the openings" in result.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.epd", "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb -"),
        ("a.pgn", '[Variant "Chess960"]\n[FEN "1r4kr/8/8/8/8/8/7P/1R4KR w HBhb - 0 1"]\n1. O-O *'),
    ],
)
def test_chess960_openings_need_the_flag(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    result = run(*QUICK, "--openings", tmp_path / name)
    assert (result.returncode, "needs --chess960" in result.stderr) == (2, True)
    assert ask(*QUICK, "--openings", tmp_path / name, "--chess960")["forfeits"] == [0, 0]


def test_a_match_does_not_carry_on_with_other_weights(tmp_path):
    weights = tmp_path / "weights.txt"
    text = (ROOT / "tests/stored/weights-1/weights.txt").read_text()
    command = [*QUICK, "--first-option", f"Weights={weights}", "--pgn", tmp_path / "games.pgn"]
    weights.write_text(text)
    ask(*command, "--games", 2)
    assert ask(*command, "--games", 4)["games"] == 4
    weights.write_text(re.sub(r"(?m)^tempo .*", "tempo 99", text))
    assert "not from the same match" in run(*command, "--games", 6).stderr


@pytest.mark.parametrize("changed", ["engine", "w.txt", "named.txt"])
def test_a_match_does_not_carry_on_against_another_engine(tmp_path, changed):
    shutil.copy(PROGRAM, tmp_path / "engine")
    for name in ("w.txt", "named.txt"):
        shutil.copy(ROOT / "driver/eval/shipped_weights.txt", tmp_path / name)
    second = ["--second", "./engine --weights named.txt", "--second-option", "Weights=w.txt"]
    command = [*QUICK, *second, "--pgn", "m.pgn", "--games"]
    assert run(*command, 2, cwd=tmp_path).returncode == 0
    assert "4 games" in run(*command, 4, cwd=tmp_path).stdout
    before = (tmp_path / "m.pgn").read_bytes()
    with (tmp_path / changed).open("ab") as file:
        file.write(b"\n")
    result = run(*command, 4, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{changed}, of the second engine, has changed" in result.stderr
    assert (tmp_path / "m.pgn").read_bytes() == before


def test_a_match_carries_on_from_another_folder_unless_a_file_is_gone(tmp_path):
    (tmp_path / "host").mkdir()
    (tmp_path / "elsewhere").mkdir()
    book = tmp_path / "book.bin"
    book.write_text("e2e4")
    second = ["--second", f'env "BOOK={book}" "{PROGRAM}"']
    command = [*QUICK, "--first-option", "Card=timed:host", *second, "--pgn", tmp_path / "m.pgn"]
    assert run(*command, "--games", 2, cwd=tmp_path).returncode == 0
    assert "4 games" in run(*command, "--games", 4, cwd=tmp_path / "elsewhere").stdout
    book.unlink()
    assert "the second engine was given is gone" in run(*command, "--games", 6).stderr


def test_a_match_carries_on_after_a_full_disk(tmp_path):
    command = "q match --depth 2 --games 8 --json --pgn"
    whole = shell(f"{command} whole.pgn", tmp_path)
    full = shell(f"ulimit -f 12; {command} u.pgn", tmp_path)
    assert (full.returncode, b"cannot write u.pgn" in full.stderr) == (1, True)
    assert shell(f"{command} u.pgn", tmp_path).stdout == whole.stdout
    assert moves_in(tmp_path / "u.pgn") == moves_in(tmp_path / "whole.pgn")


def test_a_torn_pair_is_dropped_wherever_it_is_torn(tmp_path):
    path = tmp_path / "games.pgn"
    command = [*QUICK, "--adjudicate", "--games", 4, "--pgn", path]
    tally = ask(*command)
    text, moves = path.read_text(), moves_in(path)
    starts = [found.start() for found in re.finditer(r"\[Event", text)]
    inside = [
        text.index(part, start) + 2 for part in ("Match", "\n\n1.", "{") for start in starts[2:]
    ]
    for size in [3, 40, starts[2] + 1, starts[3], starts[3] + 30, *inside, len(text) - 3]:
        path.write_text(text[:size])
        result = run(*command, "--json")
        assert (json.loads(result.stdout), "cut short" in result.stderr) == (tally, True), size
        assert moves_in(path) == moves, size


@pytest.mark.parametrize("tail", ["1. e4 e5 2. Ke3", '[Event "Mine"]\n1. e4'])
def test_somebody_elses_game_is_not_taken_for_a_torn_one(tmp_path, tail):
    path = tmp_path / "games.pgn"
    ask(*QUICK, "--games", 2, "--pgn", path)
    path.write_text(text := path.read_text() + tail)
    result = run(*QUICK, "--games", 4, "--pgn", path)
    assert (result.returncode, path.read_text()) == (2, text)


def test_openings_keep_their_counters(tmp_path):
    (tmp_path / "a.epd").write_text("7k/8/5K2/8/8/8/P7/1R6 w - - hmvc 90; fmvn 120;")
    ask(*QUICK, "--openings", tmp_path / "a.epd", "--pgn", tmp_path / "m.pgn")
    assert games_in(tmp_path / "m.pgn")[0].headers["FEN"].endswith(" 90 120")


def test_bad_games_among_the_openings_are_left_out(tmp_path):
    book = tmp_path / "book.pgn"
    book.write_text('1. e4 e5 *\n1. e4 e4 *\n1. d4 -- *\n[Variant "Atomic"]\n1. c4 *\n1. g3 *')
    result = run(*QUICK, "--openings", book)
    assert "4 games" in result.stdout
    assert re.findall(r"book.pgn:(\d): .* left out", result.stderr) == ["2", "3", "4"]
