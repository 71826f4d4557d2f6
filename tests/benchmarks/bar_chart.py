"""Grouped horizontal bars of rates, on a logarithmic scale, as SVG."""

import io
from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from figures import rate_text

COLOURS = ("#999999", "#9ecae1", "#4292c6", "#08519c")

# Each bar is the name of its series, and its rate.
Bars = Mapping[str, float]


def bar_chart(
    title: str, series: Sequence[str], groups: Mapping[str, Bars], mark: tuple[float, str]
) -> str:
    places: dict[str, dict[int, float]] = {name: {} for name in series}
    middles, row = [], 0
    for bars in groups.values():
        middles.append(row + (len(bars) - 1) / 2)
        for index, (name, rate) in enumerate(bars.items()):
            places[name][row + index] = rate
        row += len(bars) + 1

    figure = Figure(figsize=(8, 1.4 + 0.2 * row), layout="constrained")
    axes = figure.subplots()
    for (name, rates), colour in zip(places.items(), COLOURS, strict=False):
        drawn = axes.barh(list(rates), list(rates.values()), color=colour, label=name, log=True)
        axes.bar_label(drawn, [rate_text(rate) for rate in rates.values()], padding=3)
    axes.axvline(mark[0], color="#d95f02", label=mark[1])
    axes.set_yticks(middles, list(groups))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_title(title)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)

    # Text stays text, and the same rates give the same file.
    picture = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "quadrille"}):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()
