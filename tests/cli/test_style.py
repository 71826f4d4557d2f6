"""`learn style`, and playing with a style."""

import gzip
import io
import json
import xml.etree.ElementTree as ET

import chess
import chess.pgn
import pytest

from long_run import kill_when, lines_in
from oracle import random_fens
from program import Uci, ask, run, shell

PLANTED = {"checks": 40, "retreats": -40, "pawn-moves": 30}
NAME = "Ølstad, Siri"
QUICK = ["--nodes", 3000]


def style_file(path, weights, margin=80):
    lines = [f"{name} {weight}" for name, weight in weights.items()]
    path.write_text("\n".join(["quadrille-style 1", f"margin {margin}", *lines]))
    return path


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """The engine with a planted style, against itself with none."""
    folder = tmp_path_factory.mktemp("games")
    style = style_file(folder / "planted.txt", PLANTED)
    path = folder / "games.pgn"
    ask(
        "match",
        "--first-option",
        f"Style={style}",
        "--nodes",
        1500,
        "--games",
        40,
        "--adjudicate",
        "--pgn",
        path,
    )
    text = path.read_text().replace(f'"Quadrille, Style={style}"', f'"{NAME}"')
    path.write_text(
        text.replace('"Quadrille"', '"Plain, Peter"') + '[White "Plain, Paula"]\n\n1. e4 *\n'
    )
    return path


def learn(games, folder, name=NAME):
    return ["learn", "style", games, "--player", name, "--margin", 80, *QUICK, "-o", folder]


@pytest.fixture(scope="module")
def learned(games, tmp_path_factory):
    folder = tmp_path_factory.mktemp("style")
    return folder, ask(*learn(games, folder))


def sureness(answer):
    return {name: each["weight"] / each["error"] for name, each in answer["features"].items()}


def test_a_planted_style_is_recovered(learned):
    _, answer = learned
    found = sureness(answer)
    assert set(sorted(found, key=lambda name: -abs(found[name]))[:3]) == set(PLANTED)
    for name, weight in PLANTED.items():
        assert 0.4 < answer["features"][name]["weight"] / weight < 2, name
    assert answer["agreement"] - answer["agreement_without"] > answer["gain_error"] > 0
    assert (answer["player"], answer["games"]) == (NAME, 40)


def test_the_opponent_shows_none_of_it(games, tmp_path):
    answer = ask(*learn(games, tmp_path, "peter plain"))
    assert all(
        abs(answer["features"][name]["weight"]) < 0.4 * abs(PLANTED[name]) for name in PLANTED
    )
    assert max(map(abs, sureness(answer).values())) < 1.5
    assert abs(answer["agreement"] - answer["agreement_without"]) < 0.02


def test_it_writes_a_report_a_plot_and_a_style_that_plays(learned):
    folder, answer = learned
    report = (folder / "report.txt").read_text()
    assert "prefers moves that give check (+" in report
    assert "avoids moves that take a piece backwards (-" in report
    assert f"{100 * answer['agreement']:.1f}% ± " in report
    assert "pawn-storms" in "".join(ET.parse(folder / "style.svg").getroot().itertext())
    assert (
        ask("analyse", "--style", folder, "--depth", 6)["pv"]
        == ask("analyse", "--style", answer["style"], "--depth", 6)["pv"]
    )


@pytest.mark.parametrize("name", ["siri ØLSTAD", "ølstad", "Ølstad,Siri"])
def test_a_name_matches_in_any_case_or_order(games, learned, name):
    folder, answer = learned
    assert ask(*learn(games, folder, name)) == answer


def test_a_game_that_is_there_twice_with_another_end_counts_once(games, learned, tmp_path):
    folder, answer = learned
    stream = io.StringIO(games.read_text())
    copies = list(iter(lambda: chess.pgn.read_game(stream), None))
    for game in copies:
        game.end().parent.variations.clear()
    path = tmp_path / "merged.pgn"
    path.write_text("\n\n".join([games.read_text(), *map(str, copies)]))
    assert ask(*learn(path, folder)) == answer


def test_accents_match_however_they_are_encoded(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text('[White "Hübner, Robert"]\n\n1. e4 *', encoding="latin-1")
    command = learn(path, tmp_path / "run", "HU\N{COMBINING DIAERESIS}BNER")
    assert "--encoding" in run(*command).stderr
    assert "1 different game of Hübner" in run(*command, "--encoding", "latin1").stderr


def test_a_file_gives_the_same_style_however_it_was_saved(games, learned, tmp_path):
    folder, answer = learned
    text = games.read_text()
    path = tmp_path / "saved.pgn.gz"
    path.write_bytes(
        gzip.compress(
            (text + "\n1. e4 e5 2. Ke3 *\n\n" + text).replace("\n", "\r\n").encode("utf-16")
        )
    )
    result = run(*learn(path, folder), "--json")
    assert (json.loads(result.stdout), "is left out" in result.stderr) == (answer, True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Plain", ["could be any", "Plain, Peter (40 games)", "Plain, Paula (1 game)"]),
        ("Plaine", ["no player 'Plaine'", "Plain, Peter"]),
        ("Nobody", ["no player", NAME, "Plain, Peter"]),
        ("Paula", ["1 different game of Plain, Paula", "at least 10"]),
    ],
)
def test_a_name_that_will_not_do_gets_the_candidates(games, tmp_path, name, words):
    result = run(*learn(games, tmp_path / "run", name))
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert all(word in result.stderr for word in words), result.stderr


def test_games_with_too_few_choices_are_refused(tmp_path):
    path = tmp_path / "short.pgn"
    path.write_text(
        "".join(f'[White "A"]\n\n1. {file}{rank} *\n\n' for file in "abcdefgh" for rank in "34")
    )
    result = run(*learn(path, tmp_path / "run", "a"))
    assert (result.returncode, "only 0 times" in result.stderr) == (2, True)


def test_a_killed_run_carries_on_and_keeps_an_edited_style(games, learned, tmp_path):
    command = learn(games, tmp_path)
    kill_when([*command, "--threads", 1], lambda: lines_in(tmp_path / "journal.txt") > 10)
    assert ask(*command)["features"] == learned[1]["features"]
    assert lines_in(tmp_path / "journal.txt") == 2 + 40
    edited = (tmp_path / "style.txt").read_text().replace("margin 80", "margin 20")
    (tmp_path / "style.txt").write_text(edited)
    result = run(*command)
    assert (result.returncode, "has been edited" in result.stderr) == (2, True)
    assert (tmp_path / "style.txt").read_text() == edited


def test_a_style_keeps_to_its_margin_and_reports_true_scores(tmp_path):
    """With nothing selective, one ply gives each move one score, whatever its window."""
    style = style_file(
        tmp_path / "style.txt", {"pawn-moves": 900, "centralising": -900, "king-moves": 900}, 60
    )
    queens = style_file(tmp_path / "queens.txt", {"queen-moves": 30}, 60)
    exact = "pvs aspiration null-move reductions futility late-moves"
    exact += " quiescence-exchanges exchanges correction quiescence-table"
    losses = []
    with Uci() as engine:
        engine.send(f"setoption name Without value {exact}")

        def scores(fen, path, lines):
            engine.send(
                f"setoption name Style value {path}", f"setoption name MultiPV value {lines}"
            )
            engine.send("ucinewgame", f"position fen {fen}", "go depth 1")
            rows = [line.split() for line in engine.until("bestmove") if " cp " in line]
            return {row[row.index("pv") + 1]: int(row[row.index("cp") + 1]) for row in rows}

        engine.send("setoption name UCI_Chess960 value true")
        for fen in random_fens(60):
            plain = scores(fen, "<empty>", 256)
            for move, score in scores(fen, style, 1).items():
                assert score == plain[move], fen
                board = chess.Board(fen, chess960=True)
                worth = {
                    uci: value
                    + 30 * (board.piece_type_at(chess.parse_square(uci[:2])) == chess.QUEEN)
                    for uci, value in plain.items()
                }
                (chosen,) = scores(fen, queens, 1)
                assert worth[chosen] == max(worth.values()), fen
                losses.append(max(plain.values()) - score)
    assert (max(losses) <= 60, sum(loss > 20 for loss in losses) > 3) == (True, True)


@pytest.mark.parametrize("card", ["emulator", "timed:ecpix5-85f-hs", "timed:ulx3s-85f"])
def test_a_style_never_passes_over_a_mate(tmp_path, card):
    style = style_file(
        tmp_path / "style.txt", {"checks": -900, "sacrifices": -900, "king-moves": 900}, 500
    )
    for fen, move, moves in [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - -", "a1a8", 1),
        ("r6k/6pp/7N/8/2Q5/8/8/6K1 w - -", "c4g8", 2),
    ]:
        answer = ask("analyse", "--fen", fen, "--style", style, "--depth", 12, "--card", card)
        assert (answer["bestmove"], answer["score"]) == (move, {"mate": moves})


def test_play_and_a_file_of_positions_follow_a_style(tmp_path):
    style = style_file(tmp_path / "style.txt", {"development": 900}, 200)
    (tmp_path / "start.epd").write_text(chess.STARTING_FEN)
    played = shell(f"q play --side black --depth 6 --json --style {style}", tmp_path)
    (analysed,) = ask(
        "analyse",
        tmp_path / "start.epd",
        "--depth",
        6,
        "--style",
        style,
        "--card",
        "timed:ulx3s-85f",
    )["positions"]
    assert {json.loads(played.stdout)["moves"][0][:2], analysed["bestmove"][:2]} <= {"b1", "g1"}
    assert (
        ask("analyse", "--depth", 6, "--style", style_file(style, {"development": -900}, 200))[
            "bestmove"
        ][1]
        == "2"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("checks 5", ":1: this is no style file"),
        ("quadrille-style 2", "later Quadrille"),
        ("quadrille-style 1\ncheques 5", ":2: 'cheques' is not player, margin, or one of checks"),
        ("quadrille-style 1\nchecks 1,5", "checks needs one number"),
        ("quadrille-style 1\nchecks nan", "checks needs one number"),
        ("quadrille-style 1\nmargin 501", "from 0 to 500"),
        ("quadrille-style 1\nchecks 1\nchecks 2", ":3: checks is given twice"),
    ],
)
def test_a_bad_style_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "style.txt").write_text(text)
    result = run("analyse", "--depth", 1, "--style", tmp_path / "style.txt")
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    with Uci() as engine:
        engine.send(f"setoption name Style value {tmp_path / 'style.txt'}", "go depth 1")
        assert cause in engine.until("bestmove")[0]
