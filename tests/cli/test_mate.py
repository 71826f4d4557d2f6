"""`mate`, against a brute force in python-chess."""

import json
import os
import re

import chess
import pytest

from long_run import interrupt_when, kill_when, terminal_shows
from mate_oracle import after, can_mate, keys_of, seeded_board, stalemates
from program import DATA, ask, needs_data, run

FULL = "QUADRILLE_FULL" in os.environ
COOKED = "8/8/7K/7p/2N5/4Q3/k7/8 w - -"
QUIET_KEY = "kbK5/pp6/1P6/8/8/8/8/R7 w - -"
SMOTHERED = "r6k/6pp/8/6N1/2Q5/8/8/6K1 w - -"
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8"
SHARP = "2rq1rk1/pp1bppbp/3p1np1/4n3/3NP2P/1BN1BP2/PPPQ2P1/2KR3R w - - 0 13"
RARE_MOVES = [
    "8/5P1k/5K2/8/8/8/8/8 w - -",  # a queen stalemates, and a rook mates
    "6br/5Ppk/6pp/8/8/8/8/K7 w - -",  # only a knight
    "8/8/8/8/8/8/4r1r1/2k1K2R b K -",
    "8/8/8/8/8/4Q3/8/k3K2R w K -",
    "8/8/8/8/8/8/1R6/1k2K2R w K -",
    "2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q -",  # castling mates
    "8/8/6pp/5pkp/R4pPp/5P1K/8/8 b - g3",
    "7k/5K1p/6pP/5P2/8/8/8/B7 b - -",
    "8/5p2/2p1p3/1RPk1P2/7R/1B2K3/8/8 b - -",
    "rb6/k1p4R/P1P5/PpK5/8/8/8/5B2 w - b6",  # en passant mates
    "R5k1/5ppp/8/8/8/8/8/6K1 b - -",  # mated already
    "7k/5Q2/6K1/8/8/8/8/8 b - -",  # stalemated
]
CARDS = {
    "one thread": [],
    "threads": ["--threads", 3, "--memory", 1],
    "contexts and host": ["--card", "timed:ecpix5-85f-hs"],
    "contexts alone": ["--card", "timed:ulx3s-85f", "--link", "pcie", "--in-flight", 16],
    "two cards": ["--card", "timed:ecpix5-85f-hs", "--card", "timed:ecpix5-85f"],
    "a generator": ["--card", "timed:ecpix5-85f-perft", "--link", "pcie"],
}


def written(folder, boards):
    path = folder / "problems.epd"
    path.write_text("".join(board.fen(en_passant="fen") + "\n" for board in boards))
    return path


def keys_in(answer):
    keys = {key["uci"]: key["mate_in"] for key in answer["keys"]}
    assert (answer["mate_in"], answer["complete"]) == (min(keys.values(), default=None), True)
    return keys


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    """For each kind of problem: its arguments, its boards, and their keys."""
    rare = [board for board in map(chess.Board, RARE_MOVES) if board.is_valid()]
    kinds = {}
    for name, moves, checks_only, boards in [
        ("two", 2, False, rare + [seeded_board(seed) for seed in range(500)]),
        ("three", 3, False, [seeded_board(seed, 1) for seed in range(500 if FULL else 40)]),
        ("checks", 4, True, rare + [seeded_board(seed) for seed in range(500 if FULL else 150)]),
    ]:
        path = written(tmp_path_factory.mktemp(name), boards)
        keys = [keys_of(board, moves, checks_only) for board in boards]
        kinds[name] = ([moves, path] + ["--checks-only"] * checks_only, boards, keys)
    return kinds


def test_the_problems_have_every_trap(problems):
    _, boards, keys = problems["two"]
    assert len(boards) >= 510
    assert sum(not each for each in keys) > 50
    assert sum(len(each) == 1 for each in keys) > 20
    assert sum(len(set(each.values())) > 1 for each in keys) > 50
    assert sum(any(move[-1] in "rbn" for move in each) for each in keys) > 20
    assert (
        sum(bool(each) and stalemates(board) for board, each in zip(boards, keys, strict=True)) > 20
    )
    assert sum(3 in each.values() for each in problems["three"][2]) > 3
    assert sum(4 in each.values() for each in problems["checks"][2]) > 3


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("kind", ["two", "three", "checks"])
def test_the_keys_are_those_of_a_brute_force(problems, kind, card):
    arguments, boards, keys = problems[kind]
    answers = ask("mate", *arguments, *CARDS[card])["positions"]
    for board, answer, expected in zip(boards, answers, keys, strict=True):
        assert keys_in(answer) == expected, board.fen()


@pytest.mark.parametrize(("kind", "count"), [("two", 30), ("three", 3), ("checks", 20)])
def test_the_rtl_gives_them_too(problems, tmp_path, kind, count):
    (moves, _, *flags), boards, keys = problems[kind]
    answer = ask("mate", moves, written(tmp_path, boards[:count]), *flags, "--card", "rtl")
    assert list(map(keys_in, answer["positions"])) == keys[:count]
    assert answer["cycles"] > answer["nodes"]


def check_attack(board, attack, checks_only):
    board.push_san(attack["san"])
    assert board.is_check() or not checks_only
    defences = attack.get("defences", [])
    assert sorted(each["san"] for each in defences) == sorted(map(board.san, board.legal_moves))
    assert defences or board.is_checkmate()
    lengths = [each["answer"]["mate_in"] for each in defences]
    assert attack["mate_in"] == 1 + max(lengths, default=0)
    for defence, length in zip(defences, lengths, strict=True):
        move = board.parse_san(defence["san"])
        assert length == 1 or not after(board, move, can_mate, length - 1, checks_only)
        after(board, move, check_attack, defence["answer"], checks_only)
    board.pop()


@pytest.mark.parametrize("kind", ["three", "checks"])
def test_a_tree_has_every_defence_and_its_shortest_mate_on_any_card(problems, tmp_path, kind):
    (moves, _, *flags), boards, _ = problems[kind]
    path = written(tmp_path, boards[:80])
    trees = [
        [
            each["tree"]
            for each in ask("mate", moves, path, "--tree", *flags, *CARDS[card])["positions"]
        ]
        for card in ("one thread", "threads", "contexts alone")
    ]
    assert trees[0] == trees[1] == trees[2]
    assert sum(map(len, trees[0])) > 20
    for board, tree in zip(boards, trees[0], strict=False):
        for key in tree:
            check_attack(board, key, bool(flags))


def test_a_cook_shows_in_the_text():
    *tree, _, verdict = run("mate", 2, "--fen", COOKED).stdout.splitlines()
    assert verdict == "mate in 2, with 3 keys: Qc3 (2), Qb6 (2), Qa3+ (2)"
    assert tree[:2] == ["1. Qc3 (mate in 2)", "  1... h4, Kb1 2. Qb2#"]
    black = run("mate", 2, "--fen", chess.Board(COOKED).mirror().fen()).stdout.splitlines()
    assert black[:2] == ["1... Qc6 (mate in 2)", "  2. h5, Kb8 Qb7#"]
    assert len(run("mate", 2, "--fen", COOKED, "--no-tree").stdout.splitlines()) == 2


def test_checks_only_passes_over_a_quiet_key():
    assert keys_in(ask("mate", 2, "--fen", QUIET_KEY)) == {"a1a6": 2}
    assert run("mate", 2, "--fen", QUIET_KEY, "--checks-only").stdout.endswith("no mate in 2\n")


@pytest.mark.parametrize("card", ["one thread", "contexts alone"])
def test_a_long_series_of_checks_is_no_harder(card):
    assert keys_in(
        ask("mate", 20, "--fen", SMOTHERED, "--checks-only", "--no-tree", *CARDS[card])
    ) == {"g5f7": 4}


@pytest.mark.parametrize("card", ["threads", "contexts and host", "contexts alone"])
def test_a_proof_that_is_split_gives_the_same_keys(card):
    fen = "8/8/8/3k4/8/8/1Q6/R3K3 w - -"
    alone = ask("mate", 5, "--fen", fen, "--no-tree")
    assert alone["nodes"] > 500_000
    assert 1 < len(alone["keys"]) < 30
    assert ask("mate", 5, "--fen", fen, "--no-tree", *CARDS[card])["keys"] == alone["keys"]


@pytest.mark.parametrize(
    "limit",
    [
        ("--nodes", 1),
        ("--nodes", 20_000),
        ("--movetime", 5),
        ("--movetime", 2, "--card", "timed:ecpix5-85f-hs"),
    ],
)
def test_a_limit_gives_unknown_and_never_no_mate(limit):
    answer = ask("mate", 7, "--fen", MIDDLEGAME, *limit)
    assert (answer["mate_in"], answer["complete"], answer["keys"]) == ("unknown", False, [])
    assert answer["moves_searched"] < 7
    text = run("mate", 7, "--fen", MIDDLEGAME, *limit).stdout
    assert (text.splitlines()[-1].startswith("unknown"), "no mate" in text) == (True, False)


def test_a_limit_after_a_mate_says_that_keys_may_be_missing():
    fen = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq -"
    answer = ask("mate", 9, "--fen", fen, "--nodes", 10_000)
    assert (answer["mate_in"], answer["complete"]) == (1, False)
    assert "1 key so far: Qxf7# (1)" in run("mate", 9, "--fen", fen, "--nodes", 10_000).stdout


def test_what_a_limit_leaves_does_not_depend_on_the_problem_before(tmp_path):
    answers = ask("mate", 4, written(tmp_path, [chess.Board(SHARP)] * 6), "--nodes", 4000)[
        "positions"
    ]
    assert {(each["mate_in"], each["nodes"]) for each in answers} == {
        ("unknown", answers[0]["nodes"])
    }


def test_a_killed_proof_carries_on(tmp_path):
    path = tmp_path / "proof"
    command = ["mate", 6, "--fen", SHARP, "--checkpoint", path]
    # Those of 10 plies are the first moves, in the last and longest round.
    kill_when(
        command, lambda: path.exists() and len(re.findall(r"(?m)^\w+ 10 ", path.read_text())) > 15
    )
    resumed, again = ask(*command), ask(*command)
    assert (resumed["mate_in"], again["mate_in"]) == (None, None)
    assert again["nodes"] < 10_000 < resumed["nodes"] < ask(*command[:4])["nodes"]
    for other in (["--fen", COOKED], ["--fen", SHARP, "--checks-only"]):
        refused = run("mate", 6, *other, "--checkpoint", path)
        assert (refused.returncode, "choose another file" in refused.stderr) == (2, True)


def test_an_interrupt_tells_what_is_known_and_saves_it(tmp_path):
    result = interrupt_when(["mate", 9, "--fen", MIDDLEGAME, "--json"], cache=tmp_path)
    answer = json.loads(result.stdout)
    assert (answer["mate_in"], answer["moves_searched"] >= 4) == ("unknown", True)
    (path,) = re.findall(r"--checkpoint '?([^'\n]+)", result.stderr)
    again = ask("mate", 4, "--fen", MIDDLEGAME, "--checkpoint", path)
    assert (again["mate_in"], again["nodes"] < 10_000) == (None, True)


def test_a_terminal_shows_the_time_left():
    assert terminal_shows(
        ["mate", 9, "--fen", MIDDLEGAME], rb"mate in \d \d+% \[[# ]+\] \d+ \w+ left"
    )


def test_a_bad_line_is_named_and_the_rest_are_solved(tmp_path):
    path = tmp_path / "problems.epd"
    path.write_text(f'{COOKED} id "cook";\n8/8/8/8/8/8/8/8 w - -\n{SMOTHERED}\n')
    result = run("mate", 2, path)
    assert (result.returncode, f"{path}:2: " in result.stderr) == (2, True)
    _, first, second, _ = result.stdout.splitlines()
    assert (first.split()[:5], second.split()) == (
        ["1", "cook", "mate", "in", "2,"],
        ["3", "-", "no", "mate", "in", "2"],
    )


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        [0],
        [101],
        [2, "-o", "x"],
        [2, "-", "--checkpoint", "x"],
        [2, "-", "--fen", COOKED],
        [2, "-", "-o", "x.epd"],
        [2, "--checkpoint", "/dev/null"],
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments):
    result = run("mate", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])


@needs_data
def test_the_public_problems_have_their_lengths():
    path = DATA / "tactics/mates-1to5.epd"
    lengths = list(map(int, re.findall(r"bm #(\d)", path.read_text())))
    assert [each["mate_in"] for each in ask("mate", 5, path)["positions"]] == lengths
