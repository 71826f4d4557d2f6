"""Grouped horizontal bars on a logarithmic scale, as SVG."""

import math
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

COLOURS = ("#999999", "#9ecae1", "#4292c6", "#08519c")
WIDTH, LEFT, TOP, BAR, GAP, DECADE = 760, 170, 76, 16, 14, 88
LOWEST_POWER, HIGHEST_POWER = 2, 8

Labelled = tuple[float, str]


def _x(value: float) -> float:
    return LEFT + DECADE * (math.log10(value) - LOWEST_POWER)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{colour}"/>'


def bar_chart(
    title: str, series: Sequence[str], groups: Mapping[str, Sequence[Labelled]], mark: Labelled
) -> str:
    step = BAR * len(series) + GAP
    bottom = TOP + step * len(groups)
    parts = [_box(0, 0, WIDTH, bottom + 28, "white"), _text(12, 22, title)]
    for index, name in enumerate(series):
        x = LEFT + 130.0 * index
        parts += [_box(x, 34, 12, 12, COLOURS[index]), _text(x + 17, 45, name)]
    for power in range(LOWEST_POWER, HIGHEST_POWER + 1):
        x = _x(10**power)
        name = f"{10 ** (power % 3)}{('', 'k', 'M')[power // 3]}"
        parts += [_box(x, TOP, 1, bottom - TOP, "#ddd"), _text(x, bottom + 16, name, "middle")]
    for place, (name, bars) in enumerate(groups.items()):
        top = TOP + GAP / 2 + step * place
        parts.append(_text(LEFT - 8, top + BAR * len(bars) / 2 + 4, name, "end"))
        for index, (value, label) in enumerate(bars):
            y = top + BAR * index
            parts.append(_box(LEFT, y, _x(value) - LEFT, BAR - 2, COLOURS[index]))
            parts.append(_text(_x(value) + 5, y + 12, label))
    parts.append(_box(_x(mark[0]), TOP - 4, 2, bottom - TOP + 4, "#d95f02"))
    parts.append(_text(_x(mark[0]), TOP - 9, mark[1], "middle"))
    size = f'width="{WIDTH}" height="{bottom + 28}" viewBox="0 0 {WIDTH} {bottom + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
