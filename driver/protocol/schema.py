"""The shapes that a protocol definition is written in."""

from dataclasses import dataclass

WORD_BITS = 32


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    meaning: str
    hexadecimal: bool = False


@dataclass(frozen=True)
class Enumeration:
    name: str
    bits: int
    values: tuple[Constant, ...]


@dataclass(frozen=True)
class Field:
    name: str
    low: int
    bits: int
    meaning: str

    @property
    def high(self) -> int:
        return self.low + self.bits - 1

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.low


@dataclass(frozen=True)
class Word:
    """A 32-bit word. Bits that no field covers are reserved, and are zero on the wire."""

    name: str
    fields: tuple[Field, ...]

    def __post_init__(self) -> None:
        used = 0
        for field in self.fields:
            if field.mask & used or field.high >= WORD_BITS:
                raise ValueError(f"{self.name}.{field.name} overlaps a field or leaves the word")
            used |= field.mask

    @property
    def reserved_mask(self) -> int:
        return (1 << WORD_BITS) - 1 - sum(field.mask for field in self.fields)


@dataclass(frozen=True)
class Part:
    """A run of words in a message; `layout` names a Word, or describes a plain value."""

    name: str
    layout: str
    words: int = 1


@dataclass(frozen=True)
class Message:
    """The words that follow a header."""

    name: str
    parts: tuple[Part, ...]

    @property
    def words(self) -> int:
        return sum(part.words for part in self.parts)

    def offsets(self) -> list[tuple[Part, int]]:
        placed = []
        offset = 0
        for part in self.parts:
            placed.append((part, offset))
            offset += part.words
        return placed


@dataclass(frozen=True)
class Bus:
    """What only one kind of link has. It gets a package and a namespace of its own."""

    name: str
    title: str
    constants: tuple[Constant, ...]
