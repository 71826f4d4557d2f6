from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """A principal variation in UCI notation, and its score for the side to move."""

    pv: tuple[str, ...]
    cp: int | None
    """Centipawns, or None for a mate."""
    mate: int | None
    """Moves to mate: negative when being mated, and 0 when mated already."""
    depth: int

    @property
    def bestmove(self) -> str | None:
        """None if there is no legal move."""
        return self.pv[0] if self.pv else None


@dataclass(frozen=True)
class Analysis(Line):
    nodes: int
    card_nodes: int
    runners_up: tuple[Line, ...]


@dataclass(frozen=True)
class Mate:
    keys: dict[str, int]
    """Each first move that mates, with the moves that it takes, the shortest first."""
    complete: bool
    """False if a limit came first, so that there may be keys of more than `moves_searched`."""
    moves_searched: int
    nodes: int

    @property
    def mate_in(self) -> int | None:
        """None if no mate was found, which proves that there is none only if `complete`."""
        return min(self.keys.values(), default=None)
