"""`annotate`, with python-chess reading what it writes."""

import io
import itertools
import math
import random
import re
import subprocess
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import pytest

from program import DATA, PROGRAM, ask, needs_data, run

SCHOLAR = """[Event "A \\"short\\" one"]
[Opening "Bishop's"]
[Result "1-0"]

{Before} 1. e4 e5 2. Bc4 $1 {Aims at f7} (2. Nf3 Nc6 (2... d6)) 2... Nc6
3. Qh5 {[%clk 0:01:00] [%eval 99.99]} Nf6 4. Qxf7# 1-0
"""


def games_in(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def comment_of(node):
    return " ".join(word for comment in node.comments for word in comment.split())


def main_lines(games):
    return [(game.board().fen(), list(game.mainline_moves())) for game in games]


def annotated(path, *limit):
    result = run("annotate", path, *limit)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(SCHOLAR)
    return path


def test_a_blunder_gets_its_mark_and_a_better_line(source):
    (game,) = games_in(annotated(source, "--depth", 4))
    *earlier, blunder, mate = game.mainline()
    assert blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert blunder.eval().white() == chess.engine.Mate(1)
    _, better = blunder.parent.variations
    assert better.move != blunder.move
    assert not better.eval().is_mate()
    assert all(node.eval() is not None for node in earlier)
    assert (mate.nags, comment_of(mate)) == (set(), "")


def test_scores_are_for_white(source):
    source.write_text('[FEN "1r4k1/r7/8/8/8/8/8/7K b - - 0 1"]\n1... Rb2 2. Kg1 *\n')
    (game,) = games_in(annotated(source, "--depth", 6))
    assert [node.eval().white().mate() for node in game.mainline()] == [-1, -1]


def test_stalemate_throws_a_win_away(source):
    source.write_text('[FEN "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1"]\n1. Qf7?! 1/2-1/2\n')
    (game,) = games_in(annotated(source, "--depth", 3))
    played, better = game.variations
    assert (played.nags, comment_of(played)) == ({chess.pgn.NAG_DUBIOUS_MOVE}, "[%eval 0.00]")
    assert better.board().is_checkmate()


def test_what_the_user_wrote_is_kept(source):
    (game,) = games_in(annotated(source, "--depth", 2))
    assert game.headers["Event"] == games_in(SCHOLAR)[0].headers["Event"]
    assert (game.headers["Opening"], game.headers["Result"]) == ("Bishop's", "1-0")
    assert comment_of(game) == "Before"
    _, _, bishop, _, queen, *_ = game.mainline()
    assert (bishop.nags, comment_of(bishop).endswith("] Aims at f7")) == ({1}, True)
    assert [reply.san() for reply in bishop.parent.variations[1].variations] == ["Nc6", "d6"]
    assert queen.clock() == 60
    assert (comment_of(queen).count("%eval"), "99.99" in comment_of(queen)) == (1, False)


def test_annotating_again_changes_nothing(source):
    once = annotated(source, "--depth", 3)
    source.write_text(once)
    assert annotated(source, "--depth", 3) == once


def test_random_games_come_out_in_the_same_san(source):
    chance = random.Random(1)
    games = []
    for number in (518, 518, 0, 333, 959):
        board = chess.Board() if number == 518 else chess.Board.from_chess960_pos(number)
        while not board.is_game_over() and board.ply() < 150:
            moves = list(board.legal_moves)
            board.push(chance.choice(list(filter(board.is_castling, moves)) or moves))
        games.append(chess.pgn.Game.from_board(board))
    source.write_text("\n\n".join(map(str, games)))
    text = annotated(source, "--nodes", 1)
    assert main_lines(games_in(text)) == main_lines(games)
    assert max(map(len, text.splitlines())) < 80
    bare = re.sub(r"\[.*?\]|[{}]|\([^)]*\)|\$\d+|\d+\.+|1-0|0-1|1/2-1/2|\*", "", text)
    assert bare.split() == [node.san() for game in games for node in game.mainline()]


def test_the_output_file_is_replaced_whole(source, tmp_path):
    target, link = tmp_path / "out.pgn", tmp_path / "link.pgn"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    summary = ask("annotate", source, "-o", link, "--depth", 3)
    assert (summary["games"], summary["moves"]) == (1, 7)
    assert summary["blunders"] >= 1
    assert target.read_text() == ask("annotate", source, "--depth", 3)["pgn"]
    assert target.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [source, link, target]


SWING = (
    "1. e4 e5 2. Bc4 Nf6 3. d3 Nc6 4. Nc3 Bb4 5. Ne2 d5 6. exd5 Nxd5 7. Bxd5 Qxd5 8. O-O Qa5 "
    "9. a3 O-O 10. Be3 Bxc3 11. Nxc3 Nd4 12. b4 Qa6 13. f4 Qc6 14. Qd2 Qxc3 0-1\n"
)


def points(node, side):
    return 1 / (1 + math.exp(-node.eval().pov(side).score(mate_score=30000) / 270))


@pytest.mark.parametrize("limit", [("--nodes", 20000), ("--depth", 1), ("--depth", 4)])
def test_marks_agree_with_the_scores(source, limit):
    source.write_text(SWING)
    (game,) = games_in(annotated(source, *limit))
    for before, node in itertools.pairwise(game.mainline()):
        lost = points(before, before.turn()) - points(node, before.turn())
        nags = [nag for least, nag in [(0.15, 4), (0.10, 2), (0.05, 6)] if lost >= least]
        assert (node.nags, lost > -0.05) == (set(nags[:1]), True), node.san()
        assert len(before.variations) == 1 + len(node.nags)


def test_its_own_marks_and_lines_are_replaced(source):
    source.write_text(SWING)
    deep = annotated(source, "--nodes", 60000)
    shallow = annotated(source, "--depth", 1)
    assert "$4" in shallow
    source.write_text(shallow)
    assert annotated(source, "--nodes", 60000) == deep


def test_the_first_releases_marks_are_replaced_but_not_a_persons(source):
    game = (
        '[Annotator "{}"]\n1. e4 $4 {{[%eval -2.00]}} (1. a4 {{[%eval 0.50]}}) '
        "e5 $6 {{[%eval 2.00]}} (1... a5 {{[%eval -2.00]}}) *"
    )
    source.write_text(game.format("Quadrille 0.1.0") + game.format("Someone"))
    ours, theirs = games_in(annotated(source, "--depth", 4))
    assert [(node.nags, len(node.parent.variations)) for node in ours.mainline()] == [
        (set(), 1),
        ({6}, 1),
    ]
    assert [(node.nags, len(node.parent.variations)) for node in theirs.mainline()] == [
        ({4}, 2),
        ({6}, 2),
    ]


def test_marks_and_lines_that_a_person_has_changed_are_kept(source):
    source.write_text(
        "1. e4 $2 {[%qmark 4]} (1. a4 {[%qline 1] I like it}) (1. h4 {[%qline 1]} h5) "
        "(1. b4 {[%eval 0.1]}) (1. g4 {[%eval 0.1] [%qline 1]}) *"
    )
    (game,) = games_in(annotated(source, "--depth", 4))
    assert [line.san() for line in game.variations] == ["e4", "a4", "h4", "b4"]
    assert game.next().nags == {2}


def test_a_persons_bare_line_outlasts_two_runs(source):
    source.write_text(
        "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 $4 (3... g6 {[%eval -0.3]} 4. Qf3 Nf6) 4. Qxf7# 1-0"
    )
    source.write_text(once := annotated(source, "--depth", 4))
    assert annotated(source, "--depth", 4) == once


def test_a_mate_loses_a_stale_score(source):
    source.write_text("1. f3 e5 2. g4 Qh4# {[%eval 7.00] done} 0-1")
    assert comment_of(games_in(annotated(source, "--depth", 2))[0].end()) == "done"


@pytest.mark.parametrize("depth", [2, 14])
def test_a_missed_mate_is_marked(source, depth):
    source.write_text('[FEN "6k1/5ppp/8/8/8/8/5PPP/RQ4K1 w - - 0 1"]\n1. Qd1 *')
    played, better = games_in(annotated(source, "--depth", depth))[0].variations
    assert (played.nags, better.board().is_checkmate()) == ({6}, True)


@pytest.mark.parametrize(
    ("name", "cause"), [("games.pgn", "is the input"), ("no/out.pgn", "No such"), ("", "directory")]
)
def test_a_bad_output_is_refused(source, tmp_path, name, cause):
    result = run("annotate", source, "-o", tmp_path / name, "--depth", 1)
    assert (result.returncode, source.read_text()) == (2, SCHOLAR)
    assert cause in result.stderr


def test_a_full_disk_is_an_error(source):
    command = [PROGRAM, "annotate", source, "--depth", "1"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert "No space left" in result.stderr


@needs_data
def test_public_games_keep_their_moves():
    path = DATA / "games/kasparov-deep-blue-1997.pgn"
    assert main_lines(games_in(annotated(path, "--nodes", 1))) == main_lines(
        games_in(path.read_text())
    )
