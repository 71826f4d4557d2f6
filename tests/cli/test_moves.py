import random

import chess
import pytest

from oracle import check_both_cards, with_children
from program import ask, on_both_cards

RARE_RULES = [
    "8/5bk1/8/2Pp4/8/1K6/8/8 w - d6 0 1",  # the pawn taken en passant is the shield
    "4k3/8/8/1K2Pp1r/8/8/8/8 w - f6 0 1",
    "8/8/8/R2Pp2k/8/8/8/K7 w - e6 0 1",  # en passant uncovers a check along the rank
    "8/6k1/8/5pP1/8/8/8/K5R1 w - f6 0 1",  # and gives double check
    "8/8/4k3/3pP3/8/8/B7/K3R3 w - d6 0 1",  # and uncovers two checks
    "5k2/8/8/8/8/8/8/4K2R w K - 0 1",  # castling checks
    "8/8/8/8/8/8/8/R3K2k w Q - 0 1",  # with the rook, along the rank that the king left
    "4k3/8/8/8/8/8/8/rR2K3 w B - 0 1",  # the castling rook is a shield
    "4k3/8/8/8/8/8/8/5RKR w FH - 0 1",
    "8/1P6/8/8/8/8/1k6/4K3 w - - 0 1",  # a promotion checks through the pawn's square
    "2n5/1P6/k7/8/8/8/8/4K3 w - - 0 1",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
]


def test_random_games_match_python_chess():
    chooser = random.Random(1)
    boards = []
    for game in range(60):
        board = chess.Board.from_chess960_pos(518 if game % 2 else chooser.randrange(960))
        while len(board.move_stack) < 150 and (moves := list(board.legal_moves)):
            castles = [move for move in moves if board.is_castling(move)]
            board.push(chooser.choice(castles * 10 + moves))
            boards.append(board.copy(stack=False))
    check_both_cards(boards)


def test_rare_rules_match_python_chess():
    boards = [chess.Board(fen, chess960=True) for fen in RARE_RULES]
    boards += [board.mirror() for board in boards]
    check_both_cards([each for board in boards for each in with_children(board)])


@on_both_cards
@pytest.mark.parametrize("fen", RARE_RULES)
def test_checks_and_captures_alone(card, fen):
    board = chess.Board(fen, chess960=True)
    wanted = {
        "checks": board.gives_check,
        "captures": lambda move: board.is_capture(move) or move.promotion,
    }
    for mode, fits in wanted.items():
        moves = ask("moves", "--only", mode, "--fen", fen, "--chess960", "--card", card)["moves"]
        expected = [move.uci() for move in board.legal_moves if fits(move)]
        assert sorted(move["uci"] for move in moves) == sorted(expected)


@on_both_cards
def test_json_has_the_hints_first_and_the_flags(card):
    hints = ["--hash-move", "g5f6", "--killer", "a1a8", "--killer", "g1h1"]
    answer = ask("moves", "--fen", RARE_RULES[3], "--card", card, *hints)
    assert answer["in_check"] is False
    assert answer["moves"][0] == {
        "uci": "g5f6",
        "capture": True,
        "direct_check": True,
        "discovered_check": True,
        "double_check": True,
    }
    assert answer["moves"][1]["uci"] == "g1h1"
