"""Moves, perft, evaluation, analysis and mates, from any Quadrille card."""

from ._card import Card, Position
from ._core import VERSION, CardError, InputError, Move
from ._results import Analysis, Line, Mate

__version__ = VERSION
__all__ = ["Analysis", "Card", "CardError", "InputError", "Line", "Mate", "Move", "Position"]
