"""Moves and flags from python-chess, which shares nothing with the project."""

import random
import subprocess

import chess

from program import BUILD


def flags_of(board, move):
    """In the order of the wire's move word, from its capture bit up."""
    capture = board.is_capture(move)
    en_passant = board.is_en_passant(move)
    castle = board.is_castling(move)
    landing = move.to_square
    if castle:
        landing = chess.square(5 if board.is_kingside_castling(move) else 3, landing // 8)
    board.push(move)
    checkers = set(board.checkers())
    board.pop()
    direct = landing in checkers
    return [capture, en_passant, castle, direct, bool(checkers - {landing}), len(checkers) > 1]


def expected_words(board):
    return sorted(
        f"{move.uci()}:{sum(flag << bit for bit, flag in enumerate(flags_of(board, move))):x}"
        for move in board.legal_moves
    )


def card_lines(card, boards):
    fens = "".join(board.shredder_fen(en_passant="fen") + "\n" for board in boards)
    command = [BUILD / "tests/print_moves", card]
    return subprocess.run(
        command, input=fens, capture_output=True, text=True, check=True
    ).stdout.splitlines()


def check_both_cards(boards):
    """The cards must agree on order and flags, and with python-chess on moves and flags."""
    lines = zip(boards, card_lines("emulator", boards), card_lines("rtl", boards), strict=True)
    for board, emulated, simulated in lines:
        assert emulated == simulated, board.fen()
        in_check, *words = simulated.split()
        assert (in_check == "1", sorted(words)) == (board.is_check(), expected_words(board)), (
            board.fen()
        )


def with_children(board):
    boards = [board]
    for move in board.legal_moves:
        boards.append(board.copy(stack=False))
        boards[-1].push(move)
    return boards


def random_fens(count):
    chance = random.Random(1)
    board = chess.Board()
    fens = []
    while len(fens) < count:
        board.push(chance.choice(list(board.legal_moves)))
        fens.append(board.fen())
        if board.is_game_over() or board.ply() > 70:
            board = chess.Board.from_chess960_pos(chance.choice([518, chance.randrange(960)]))
    return fens
