"""`go mate` and `analyse --mate`."""

import chess
import pytest

from program import Uci, ask
from referee import check_line

COOKED = "8/8/7K/7p/2N5/4Q3/k7/8 w - - 0 1"
MATED = {1: "7k/8/6K1/8/8/8/8/1R6 b - - 0 1", 2: "7k/8/5K2/8/8/8/8/R7 b - - 0 1"}

every_way = pytest.mark.parametrize(
    "flags", [[], ["--threads", "3"], ["--offload", "on"], ["--card", "rtl"]], ids=str
)


def mates_within(board, moves):
    """The moves that force mate, by trying every line."""

    def forces(move):
        board.push(move)
        wins = board.is_checkmate() or (moves > 1 and is_mated_within(board, moves - 1))
        board.pop()
        return wins

    return (move.uci() for move in list(board.legal_moves) if forces(move))


def is_mated_within(board, moves):
    def loses(move):
        after = board.copy(stack=False)
        after.push(move)
        return any(mates_within(after, moves))

    return any(board.legal_moves) and all(map(loses, board.legal_moves))


@every_way
@pytest.mark.parametrize("moves", [2, 3])
def test_multipv_shows_every_cook(moves, flags):
    board = chess.Board(COOKED)
    answer = ask("analyse", "--fen", COOKED, "--mate", moves, "--multipv", 4, *flags)
    keys = [each for each in [answer, *answer["runners_up"]] if each["score"] == {"mate": 2}]
    assert {key["pv"][0] for key in keys} == set(mates_within(board, 2)) == {"e3a3", "e3b6", "e3c3"}
    for key in keys:
        check_line(board, ["mate", 2, "pv", *key["pv"]])


@every_way
@pytest.mark.parametrize("moves", MATED)
def test_a_mate_search_sees_the_mover_mated(moves, flags):
    board = chess.Board(MATED[moves])
    assert is_mated_within(board, moves)
    with Uci(*flags) as uci:
        uci.send(f"position fen {board.fen()}", f"go mate {moves}")
        words = uci.until("bestmove")[-2].split()
    assert f" score mate -{moves} " in " ".join(words)
    check_line(board, words)
    answer = ask("analyse", "--fen", board.mirror().fen(), "--mate", moves, *flags)
    assert answer["score"] == {"mate": -moves}


@pytest.mark.parametrize(
    "fen", ["3r2k1/5ppp/8/8/8/8/q4PPP/2Q3K1 w - - 0 1", "6k1/5ppp/8/8/8/5bPq/5P1P/R5K1 w - - 0 1"]
)
def test_a_search_cut_short_claims_no_loss_that_a_later_move_escapes(fen):
    with Uci() as engine:
        for nodes in range(1, 120):
            engine.send("ucinewgame", f"position fen {fen}", f"go nodes {nodes}")
            words = engine.until("bestmove")[-2].split()
            if "mate" in words:
                assert is_mated_within(chess.Board(fen), -int(words[words.index("mate") + 1]))
