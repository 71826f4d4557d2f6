"""The tables that end the manual's protocol page."""

from collections.abc import Iterable

from definition import BUSES, CONSTANTS, ENUMERATIONS, MESSAGES, SQUARE_ORDER, WORDS
from schema import Constant, Field, Part

MARKER = "<!-- driver/protocol/generate.py writes everything below this line. -->"


def _table(title: str, headings: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> list[str]:
    body = (headings, ("---",) * len(headings), *rows)
    return ["", title, "", *("| " + " | ".join(map(str, row)) + " |" for row in body)]


def _number(constant: Constant) -> str:
    value = constant.value
    return f"{value:#x}" if constant.hexadecimal or value > 0xFFFF else str(value)


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def _field_row(field: Field) -> tuple[str, ...]:
    return _span(field.low, field.high), f"`{field.name}`", field.meaning


def _part_row(part: Part, offset: int) -> tuple[str, ...]:
    is_word = any(word.name == part.layout for word in WORDS)
    layout = f"[`{part.layout}`](#{part.layout})" if is_word else part.layout
    return _span(offset, offset + part.words - 1), f"`{part.name}`", layout


def _constants(title: str, constants: tuple[Constant, ...]) -> list[str]:
    rows = ((f"`{each.name}`", _number(each), each.meaning) for each in constants)
    return _table(title, ("Name", "Value", "Meaning"), rows)


def render(page: str) -> str:
    """Keeps the prose of `page` above the marker, and replaces the rest."""
    lines = [page.split(MARKER)[0] + MARKER]
    lines += _constants("## Constants", CONSTANTS)
    for bus in BUSES:
        lines += _constants(f"### {bus.title} constants", bus.constants)
    for group in ENUMERATIONS:
        lines += _table(
            f"### {group.name}",
            ("Value", "Name", "Meaning"),
            ((each.value, f"`{each.name}`", each.meaning) for each in group.values),
        )
    lines += ["", "## Payloads"]
    for message in MESSAGES:
        rows = (_part_row(part, offset) for part, offset in message.offsets())
        lines += _table(f"### {message.name}", ("Word", "Name", "Content"), rows)
    lines += ["", "## Words"]
    for word in WORDS:
        lines += _table(
            f"### {word.name}", ("Bits", "Name", "Meaning"), map(_field_row, word.fields)
        )
    lines += _table(
        "## Square ranking",
        ("Rank", *"abcdefgh"),
        (
            (f"**{rank + 1}**", *(SQUARE_ORDER.index(8 * rank + file) + 1 for file in range(8)))
            for rank in reversed(range(8))
        ),
    )
    return "\n".join(lines) + "\n"
