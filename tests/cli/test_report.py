"""`annotate`'s report, and its page in Chromium."""

import io
import itertools
import math
import os
import shutil

import chess
import chess.pgn
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from long_run import kill_when, lines_in
from program import ask, run

HOSTILE = "</script><img src=x onerror='document.title=1'><!-- /* games */ &amp; Ø"
GAMES = f"""[Event "{HOSTILE}"]
[White "Anna"]
[Black "{HOSTILE}"]

1. e4 {{[%clk 0:01:00] {HOSTILE}}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "?"]
[Black "Anna"]
[FEN "r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6 0 30"]

30. exd6 Rb8 31. O-O -- 32. Rc1 Kd7 33. Rc8 Kxd6 34. Rxb8 Kc7 35. Rh8 Kd7 36. b8=N+ *

[White "No moves"]

*
"""
LIMIT = ["--depth", 5]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "games.pgn").write_text(GAMES)
    return folder, ask("annotate", folder / "games.pgn", *LIMIT, "--html", folder / "page.html")


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def test_the_figures_follow_from_the_scores_in_the_game(report):
    _, answer = report
    assert [(each["name"], each["moves"]) for each in answer["players"]] == [
        ("Anna", 9),
        (HOSTILE, 3),
        ("White", 7),
    ]
    nodes = list(games_in(answer["pgn"])[0].mainline())
    scores = [
        [node.eval().black().score(mate_score=32000) for node in pair]
        for pair in itertools.islice(itertools.pairwise(nodes), 0, None, 2)
    ]
    lost = [
        max(0, 1 / (1 + math.exp(-best / 270)) - 1 / (1 + math.exp(-played / 270)))
        for best, played in scores
    ]
    black = answer["players"][1]
    assert black["accuracy"] == pytest.approx(
        sum(min(103.1668 * math.exp(-4.354 * each) - 3.1669, 100) for each in lost) / 3
    )
    assert black["average_centipawn_loss"] == pytest.approx(
        sum(max(0, best - max(played, -1000)) for best, played in scores) / 3
    )
    marks = [nag for node in nodes[1::2] for nag in node.nags]
    assert [black[name] for name in ("inaccuracies", "mistakes", "blunders")] == list(
        map(marks.count, (6, 2, 4))
    )
    assert black["blunders"] == 1


def test_the_text_has_a_row_for_each_player(report, tmp_path):
    folder, answer = report
    heading, anna, *_, total = run(
        "annotate", folder / "games.pgn", *LIMIT, "-o", tmp_path / "out.pgn"
    ).stdout.splitlines()
    assert ("accuracy" in heading, total.startswith("games 3, moves 20")) == (True, True)
    assert (anna.split()[:2], anna.split()[-1]) == (
        ["9", f"{answer['players'][0]['accuracy']:.1f}%"],
        "Anna",
    )


def test_a_run_that_carries_on_reports_the_earlier_games_too(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES * 20)
    command = [
        "annotate",
        tmp_path / "games.pgn",
        "--depth",
        7,
        "-o",
        tmp_path / "out.pgn",
        "--html",
    ]
    kill_when(
        [*command, tmp_path / "resumed.html"],
        lambda: lines_in(tmp_path / "out.pgn.partial.journal") > 8,
    )
    resumed, whole = (
        ask(*command, tmp_path / name)["players"] for name in ("resumed.html", "whole.html")
    )
    assert resumed == whole
    assert (tmp_path / "resumed.html").read_text() == (tmp_path / "whole.html").read_text()


@pytest.mark.parametrize("name", ["games.pgn", "notes.txt", "-"])
def test_a_bad_place_for_the_page_is_refused_before_any_search(tmp_path, name):
    (tmp_path / "games.pgn").write_text(GAMES)
    (tmp_path / "notes.txt").write_text("mine")
    result = run("annotate", "games.pgn", "--html", name, cwd=tmp_path)
    assert (result.returncode, result.stdout, (tmp_path / "notes.txt").read_text()) == (
        2,
        "",
        "mine",
    )


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = [
        "--headless",
        "--window-size=1100,800",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    # Chromium will not start its sandbox as root.
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, report):
    browser.get((report[0] / "page.html").as_uri())
    yield browser
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def text_of(page, name):
    return page.find_element("id", name).text


def board_on(page, flipped=False):
    """From where the pieces are drawn."""
    script = """return [...document.querySelectorAll('#board use')].map(
        piece => ['href', 'class', 'x', 'y'].map(name => piece.getAttribute(name)))"""
    board = chess.BaseBoard(None)
    for shape, colour, x, y in page.execute_script(script):
        square = chess.square(int(x) // 38, 7 - int(y) // 38) ^ (63 if flipped else 0)
        board.set_piece_at(square, chess.Piece(int(shape[-1]), colour == "white"))
    return board.board_fen()


@pytest.mark.parametrize("index", [0, 1])
def test_the_board_steps_through_the_game(page, index):
    game = games_in(GAMES)[index]
    Select(page.find_element("id", "game")).select_by_index(index)
    assert board_on(page) == game.board().board_fen()
    for node in game.mainline():
        page.find_element("id", "next").click()
        assert board_on(page) == node.board().board_fen()
    ActionChains(page).send_keys(Keys.ARROW_RIGHT, Keys.ARROW_LEFT).perform()
    page.find_element("id", "flip").click()
    assert board_on(page, flipped=True) == game.end().parent.board().board_fen()
    ActionChains(page).send_keys(Keys.HOME).perform()
    assert text_of(page, "verdict").startswith("Start")


def test_the_graph_has_the_scores_and_leads_to_a_move(page, report):
    nodes = list(games_in(report[1]["pgn"])[0].mainline())
    chart = "Chart.getChart(document.querySelector('canvas'))"
    pawns = page.execute_script(f"return {chart}.data.datasets[0].data")
    assert pawns[1:] == [node.eval().white().score() / 100 for node in nodes[:5]] + [8, 8]
    x, y = page.execute_script(
        f"const point = {chart}.getDatasetMeta(0).data[6]; return [point.x, point.y]"
    )
    canvas = page.find_element("tag name", "canvas")
    ActionChains(page).move_to_element_with_offset(
        canvas, x - canvas.size["width"] / 2, y + 20 - canvas.size["height"] / 2
    ).click().perform()
    WebDriverWait(page, 60).until(
        lambda _: text_of(page, "verdict").startswith("3... Nf6?? is a blunder; ")
    )


def test_names_and_comments_stay_text(page):
    page.find_element("css selector", "#moves button").click()
    assert (page.title, text_of(page, "title")) == (f"Anna \N{EN DASH} {HOSTILE}, 1-0",) * 2
    assert (text_of(page, "details"), text_of(page, "comment")) == (HOSTILE, HOSTILE)
    assert text_of(page, "players").splitlines()[1].startswith(HOSTILE)
    assert page.find_elements("tag name", "img") == []
