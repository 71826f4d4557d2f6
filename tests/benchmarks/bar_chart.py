"""Grouped horizontal bars of rates, on a logarithmic scale, as SVG."""

import math
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

from figures import rate_text

COLOURS = ("#999999", "#9ecae1", "#4292c6", "#08519c")
WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 760, 170, 700, 76, 16, 14

# Each bar is the name of its series, and its rate.
Bars = Mapping[str, float]


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{colour}"/>'


def bar_chart(
    title: str, series: Sequence[str], groups: Mapping[str, Bars], mark: tuple[float, str]
) -> str:
    rates = [mark[0], *(rate for bars in groups.values() for rate in bars.values())]
    lowest, highest = math.floor(math.log10(min(rates) / 2)), math.ceil(math.log10(max(rates)))

    def x_of(rate: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(rate) - lowest) / (highest - lowest)

    colours = dict(zip(series, COLOURS, strict=False))
    bottom = TOP + sum(BAR * len(bars) + GAP for bars in groups.values())
    parts = [_box(0, 0, WIDTH, bottom + 28, "white"), _text(12, 22, title)]
    for index, name in enumerate(series):
        x = LEFT + index * (WIDTH - LEFT) / len(series)
        parts += [_box(x, 34, 12, 12, colours[name]), _text(x + 17, 45, name)]
    for power in range(lowest, highest + 1):
        x = x_of(10**power)
        name = f"{10 ** (power % 3)}{('', 'k', 'M', 'G')[power // 3]}"
        parts += [_box(x, TOP, 1, bottom - TOP, "#ddd"), _text(x, bottom + 16, name, "middle")]
    parts.append(_box(x_of(mark[0]), TOP - 4, 2, bottom - TOP + 4, "#d95f02"))
    parts.append(_text(x_of(mark[0]), TOP - 9, mark[1], "middle"))
    y = TOP + GAP / 2
    for name, bars in groups.items():
        parts.append(_text(LEFT - 8, y + BAR * len(bars) / 2 + 4, name, "end"))
        for each, rate in bars.items():
            parts.append(_box(LEFT, y, x_of(rate) - LEFT, BAR - 2, colours[each]))
            parts.append(_text(x_of(rate) + 5, y + 12, rate_text(rate)))
            y += BAR
        y += GAP
    size = f'width="{WIDTH}" height="{bottom + 28}" viewBox="0 0 {WIDTH} {bottom + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
