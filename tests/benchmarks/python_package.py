"""Times the installed Python package beside python-chess, on one thread."""

import time
from collections.abc import Callable
from random import Random

import chess
import quadrille

from figures import rate_text, report

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
POSITIONS = 10_000


def random_positions() -> list[chess.Board]:
    random = Random(1)
    boards = [chess.Board()]
    while len(boards) < POSITIONS:
        board = boards[-1].copy(stack=False)
        if board.ply() == 100 or board.is_game_over():
            board.reset()
        board.push(random.choice(list(board.legal_moves)))
        boards.append(board)
    return boards


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


def compare(what: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    """Each gives its count, and is timed as the best of three."""
    counts, rates = set(), []
    for work in (ours, theirs):
        best = float("inf")
        for _ in range(3):
            started = time.perf_counter()
            counts.add(count := work())
            best = min(best, time.perf_counter() - started)
        rates.append(count / best)
    if len(counts) != 1:
        raise SystemExit(f"{what}: the counts differ: {counts}")
    ratio = rates[0] / rates[1]
    report("measured", f"{what}: {' against '.join(map(rate_text, rates))} a second, {ratio:.1f}x")


def main() -> None:
    boards = random_positions()
    fens = [board.fen() for board in boards]
    with quadrille.Card() as card:
        compare(
            "moves of boards",
            lambda: sum(map(len, card.moves(boards))),
            lambda: sum(map(len, [list(board.legal_moves) for board in boards])),
        )
        compare(
            "moves of boards, a call each",
            lambda: sum(len(card.moves(board)) for board in boards),
            lambda: sum(len(list(board.legal_moves)) for board in boards),
        )
        compare(
            "moves of FENs",
            lambda: sum(map(len, card.moves(fens))),
            lambda: sum(map(len, [list(chess.Board(fen).legal_moves) for fen in fens])),
        )
        compare(
            "perft 4 of Kiwipete",
            lambda: card.perft(KIWIPETE, 4),
            lambda: perft(chess.Board(KIWIPETE), 4),
        )


if __name__ == "__main__":
    main()
