"""Directmates by brute force in python-chess, and seeded positions to try them on."""

import random

import chess


def attacks(board, moves, checks_only):
    """The moves that may start a mate in so many."""
    return [
        move
        for move in board.legal_moves
        if (moves > 1 and not checks_only) or board.gives_check(move)
    ]


def after(board, move, question, *arguments):
    board.push(move)
    try:
        return question(board, *arguments)
    finally:
        board.pop()


def is_lost(board, moves, checks_only):
    """For the defender, when the attacker has `moves` left."""
    defences = list(board.legal_moves)
    if not defences or moves == 0 or board.halfmove_clock >= 100:
        return not defences and board.is_check()
    return all(after(board, move, can_mate, moves, checks_only) for move in defences)


def can_mate(board, moves, checks_only):
    return board.halfmove_clock < 100 and any(
        after(board, move, is_lost, moves - 1, checks_only)
        for move in attacks(board, moves, checks_only)
    )


def keys_of(board, moves, checks_only=False):
    keys = {}
    for length in range(1, moves + 1):
        for move in attacks(board, length, checks_only):
            if move.uci() not in keys and after(board, move, is_lost, length - 1, checks_only):
                keys[move.uci()] = length
    return keys


def seeded_board(seed, most_pieces=3):
    """A king near the edge, and a small army against it, often with a pawn about to promote."""
    chance = random.Random(seed)
    while True:
        board = chess.Board(None)
        king = chance.choice([0, 7, 56, 63, 56, 63, 57, 58, 59, 61, 62, 48, 55, 40])
        near = [square for square in chess.SQUARES if chess.square_distance(king, square) <= 3]
        for letter in chance.choices("QRRBNN", k=chance.randint(1, most_pieces)):
            board.set_piece_at(
                chance.choice(near * 3 + list(chess.SQUARES)), chess.Piece.from_symbol(letter)
            )
        for letter in chance.choices("ppnbr", k=chance.choice([0, 0, 1, 2])):
            board.set_piece_at(chance.choice(near), chess.Piece.from_symbol(letter))
        for _ in range(chance.choice([0, 1, 1])):
            board.set_piece_at(
                48 + max(0, min(7, king % 8 + chance.randint(-3, 3))), chess.Piece.from_symbol("P")
            )
        board.set_piece_at(chance.choice(near), chess.Piece.from_symbol("K"))
        board.set_piece_at(king, chess.Piece.from_symbol("k"))
        board.halfmove_clock = chance.choice([0] * 12 + [97, 98, 99, 100])
        if board.is_valid():
            return board.mirror() if chance.random() < 0.3 else board


def stalemates(board):
    return any(after(board, move, chess.Board.is_stalemate) for move in list(board.legal_moves))
