import atexit
import operator
import os
import threading
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Literal, Protocol, TypeAlias, TypeVar, cast, get_args, overload
from weakref import WeakSet

from . import _core
from ._core import CardError, Core, InputError, Move, Positions
from ._results import Analysis, Line, Mate


class Board(Protocol):
    """A chess.Board. It is a protocol so that python-chess need not be installed."""

    chess960: bool

    def clean_castling_rights(self) -> int: ...


Position: TypeAlias = str | Board
Only: TypeAlias = Literal["all", "captures", "checks"]
Offload: TypeAlias = Literal["auto", "on", "off"]
T = TypeVar("T")

_DEFAULT_MOVETIME = 3000
# Quick work on many positions goes in parts, between which Python sees Ctrl-C.
_PART = 512


def _is_many(position: object) -> bool:
    return isinstance(position, Iterable) and not isinstance(position, str | bytes)


def _whole(name: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def _limit(name: str, value: int | None, bits: int) -> int | None:
    return None if value is None else _whole(name, value, 1, 2**bits - 1)


def _choice(name: str, value: str, choices: object) -> str:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value


class Card:
    """One or more cards, by the names that `--card` takes; by default, the emulator.

    Each method takes a position and gives its result, or takes many and gives a list.
    """

    def __init__(
        self,
        *names: str,
        threads: int = 1,
        weights: str | os.PathLike[str] = "shipped",
        offload: Offload = "auto",
        link: str | None = None,
        chess960: bool = False,
    ) -> None:
        if not all(isinstance(name, str) for name in (*names, link or "")):
            raise TypeError("each card's name, and the link's, is a str and an argument of its own")
        if b"\0" in os.fsencode(weights):
            raise InputError("the path of the weights has a null character")
        self._lock = threading.RLock()
        self._busy = False
        self._chess960 = bool(chess960)
        self._core: Core | None = Core(
            list(names or ["emulator"]),
            _whole("threads", threads, 1, _core.MOST_THREADS),
            os.fsencode(weights),
            _choice("offload", offload, Offload),
            link,
        )
        _cards.add(self)
        for text in self._core.take_warnings():
            warnings.warn(text, RuntimeWarning, stacklevel=2)

    def close(self) -> None:
        with self._lock:
            if self._core is not None:
                self._take_turn(Core.close_cards)
                self._core = None

    def __enter__(self) -> "Card":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @overload
    def moves(self, position: Position, only: Only = "all") -> list[Move]: ...  # type: ignore[overload-overlap]
    @overload
    def moves(self, position: Iterable[Position], only: Only = "all") -> list[list[Move]]: ...
    def moves(self, position: Position | Iterable[Position], only: Only = "all") -> object:
        """The legal moves, in the card's order. Captures include promotions."""
        _choice("only", only, Only)
        return self._run(position, lambda read, core: core.moves(read, only), _PART)

    @overload
    def evaluate(self, position: Position) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def evaluate(self, position: Iterable[Position]) -> list[int]: ...
    def evaluate(self, position: Position | Iterable[Position]) -> object:
        """The host's static evaluation, in centipawns for the side to move."""
        return self._run(position, lambda read, core: core.evaluate(read), _PART)

    @overload
    def perft(self, position: Position, depth: int) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def perft(self, position: Iterable[Position], depth: int) -> list[int]: ...
    def perft(self, position: Position | Iterable[Position], depth: int) -> object:
        """The number of legal lines of `depth` plies."""
        plies = _whole("depth", depth, 0, _core.MOST_PERFT_DEPTH)
        return self._run(position, lambda read, core: core.perft(read, plies))

    @overload
    def analyse(  # type: ignore[overload-overlap]
        self,
        position: Position,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        multipv: int = 1,
    ) -> Analysis: ...
    @overload
    def analyse(
        self,
        position: Iterable[Position],
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        multipv: int = 1,
    ) -> list[Analysis]: ...
    def analyse(
        self,
        position: Position | Iterable[Position],
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: int | None = None,
        multipv: int = 1,
    ) -> object:
        """Searches afresh to the first limit, or for 3 s with none. `movetime` is milliseconds."""
        if depth is None and nodes is None and movetime is None:
            movetime = _DEFAULT_MOVETIME
        limits = (
            _core.MOST_DEPTH if depth is None else _whole("depth", depth, 1, _core.MOST_DEPTH),
            _limit("nodes", nodes, 63),
            _limit("movetime", movetime, 31),
            _whole("multipv", multipv, 1, _core.MOST_VARIATIONS),
        )

        def search(read: Positions, core: Core) -> list[Analysis]:
            results = []
            for lines, *counts in core.analyse(read, _is_many(position), *limits):
                best, *others = [
                    (tuple(pv), score if mate is None else None, mate, plies)
                    for pv, score, mate, plies in lines
                ]
                runners_up = tuple(Line(*other) for other in others)
                results.append(Analysis(*best, counts[0], counts[1], runners_up))
            return results

        return self._run(position, search, with_past=True)

    @overload
    def mate(  # type: ignore[overload-overlap]
        self,
        position: Position,
        moves: int,
        *,
        checks_only: bool = False,
        nodes: int | None = None,
        movetime: int | None = None,
    ) -> Mate: ...
    @overload
    def mate(
        self,
        position: Iterable[Position],
        moves: int,
        *,
        checks_only: bool = False,
        nodes: int | None = None,
        movetime: int | None = None,
    ) -> list[Mate]: ...
    def mate(
        self,
        position: Position | Iterable[Position],
        moves: int,
        *,
        checks_only: bool = False,
        nodes: int | None = None,
        movetime: int | None = None,
    ) -> object:
        """Finds every key that mates in `moves` or fewer, or proves that there is none."""
        most = _whole("moves", moves, 1, _core.MOST_MATE_MOVES)
        limits = _limit("nodes", nodes, 63), _limit("movetime", movetime, 31)

        def prove(read: Positions, core: Core) -> list[Mate]:
            found = core.mate(read, most, bool(checks_only), *limits)
            return [
                Mate(keys, searched == most, searched, count) for keys, searched, count in found
            ]

        return self._run(position, prove)

    def _run(
        self,
        position: Position | Iterable[Position],
        work: Callable[[Positions, Core], list[T]],
        part: int | None = None,
        with_past: bool = False,
    ) -> T | list[T]:
        """Does `work` on `part` positions at a time, or else on all."""
        many = _is_many(position)
        items = iter(cast(Iterable[object], position) if many else [position])
        results: list[T] = []
        while positions := self._read(
            islice(items, part), with_past, len(results) if many else None
        ):
            done, texts = self._take_turn(partial(work, positions))
            results += done
            for text in positions.warnings + texts:
                warnings.warn(text, RuntimeWarning, stacklevel=3)
        return results if many else results[0]

    def _read(self, items: Iterable[object], with_past: bool, first: int | None) -> Positions:
        """Each is read before the next is asked for, as a generator may yield one board again."""
        positions = Positions()
        for item in items:
            try:
                with self._lock:
                    positions.add(item, self._chess960, with_past)
            except InputError as error:
                if first is None:
                    raise
                raise InputError(f"position {first + len(positions)}: {error}") from None
        return positions

    def _take_turn(self, work: Callable[[Core], T]) -> tuple[T, list[str]]:
        """Gives the result and the warnings. A context manager would let Ctrl-C keep the lock."""
        with self._lock:
            if self._core is None:
                raise CardError("the card is closed")
            if self._busy:
                raise CardError("a signal's handler cannot use a card that is at work")
            try:
                self._busy = True
                return work(self._core), self._core.take_warnings()
            except BaseException:
                self._core.close_cards()  # which may have failed, or have jobs left
                self._core.take_warnings()
                raise
            finally:
                self._busy = False


_cards: WeakSet[Card] = WeakSet()


@atexit.register
def _shut_out_daemon_threads() -> None:
    """Python ends such a thread when it next wants the interpreter, which C++ cannot survive."""
    _core.set_exiting(True)
    for card in list(_cards):
        card._lock.acquire()
    _core.set_exiting(False)
