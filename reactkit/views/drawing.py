"""Draw the plots with matplotlib. Series differ by pattern or marker as well as by colour."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from reactkit.views.chart import Chart
from reactkit.views.figure import INK, plot
from reactkit.views.view import number_text, shortened

COLOURS = ["#3870c4", "#c4661a", "#1e8a5e", "#9a52a8", INK]
HATCHES = ["", "///", "...", "xxx", "\\\\\\"]
MARKERS = ["o", "s", "^", "D", "v"]
DASHES = ["-", "--", "-.", ":"]


def bars(series: Mapping[str, Mapping[str, float]], chart: Chart) -> None:
    groups = list(dict.fromkeys(group for values in series.values() for group in values))
    with plot(chart) as axes:
        width, handles = 0.72 / len(series), []
        for n, (values, look) in enumerate(zip(series.values(), _fills(), strict=False)):
            shift = (n - (len(series) - 1) / 2) * width
            places = [groups.index(group) + shift for group in values]
            handles.append(axes.bar(places, list(values.values()), width, **look))
            axes.bar_label(handles[-1], list(map(number_text, values.values())), padding=2)
        names = [fill(str(group), max(8, 52 // len(groups))) for group in groups]
        axes.set_xticks(range(len(groups)), names)
        axes.margins(y=0.12)
        _value_axis(axes, [n for values in series.values() for n in values.values()])
        _legend(axes, handles, list(series))


def turns(series: Mapping[str, Sequence[float]], chart: Chart, limit: float | None) -> None:
    with plot(chart) as axes:
        handles = []
        looks = zip(cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
        for values, (colour, marker, dashes) in zip(series.values(), looks, strict=False):
            places, every = range(1, len(values) + 1), 1 + len(values) // 25
            handles += axes.plot(
                places,
                values,
                marker + dashes,
                color=colour,
                ms=4.5,
                markevery=every,
                clip_on=False,
            )
        if limit is not None:
            axes.axhline(limit, color=INK, linewidth=1, linestyle="--")
            words = f"Limit: {number_text(limit)}"
            axes.annotate(words, (1, limit), (0, 4), textcoords="offset points")
        axes.xaxis.set_major_locator(_whole_ticks())
        everything = [n for values in series.values() for n in values]
        axes.set_ylim(bottom=min(0, *everything))
        _value_axis(axes, everything)
        _legend(axes, handles, list(series))


def timeline(runs: Mapping[str, Sequence[tuple[str, float, float]]], chart: Chart) -> None:
    height = 1.5 + 0.3 * sum(len(run) + 0.6 for run in runs.values())
    with plot(chart, height) as axes:
        ticks: dict[float, str] = {}
        handles = []
        for run, look in zip(runs.values(), _fills(), strict=False):
            calls, starts, ends = zip(*run, strict=True)
            places = [max(ticks, default=0) + 1.6 + n for n in range(len(run))]
            lengths = [end - start for start, end in zip(starts, ends, strict=True)]
            handles.append(axes.barh(places, lengths, 0.72, starts, **look))
            ticks |= zip(places, calls, strict=True)
        axes.set_yticks(list(ticks), [shortened(call, 28) for call in ticks.values()])
        axes.invert_yaxis()
        axes.grid(axis="x")
        _legend(axes, handles, list(runs))


def _fills() -> "cycle[dict[str, Any]]":
    pairs = zip(COLOURS, HATCHES, strict=True)
    return cycle(
        {"color": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        for colour, hatch in pairs
    )


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _value_axis(axes: Axes, values: Sequence[float]) -> None:
    if all(isinstance(value, int) for value in values):
        axes.yaxis.set_major_locator(_whole_ticks())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value)))
    axes.grid(axis="y")


def _legend(axes: Axes, handles: list[Any], names: list[str]) -> None:
    if len(names) > 1:
        fits = sum(len(str(name)) + 8 for name in names) <= 68  # letters, on one line
        axes.figure.legend(
            handles, names, loc="outside lower center", ncols=len(names) if fits else 2
        )
