"""The plots as tables with bars made of text, for a Python that has no matplotlib."""

from collections.abc import Iterable, Mapping, Sequence

from IPython.display import display

from reactkit.views.chart import Chart
from reactkit.views.tables import table
from reactkit.views.view import number_text

WIDTH = 24  # of the longest bar, in characters
MOST_TURNS = 12


def bars(series: Mapping[str, Mapping[str, float]], chart: Chart) -> None:
    top = max(value for values in series.values() for value in values.values())
    groups = dict.fromkeys(group for values in series.values() for group in values)
    rows = (
        {
            chart.xlabel: group,
            "Series": name,
            chart.ylabel: values[group],
            "": _bar(0, values[group], top),
        }
        for group in groups
        for name, values in series.items()
        if group in values
    )
    _show(rows, chart.title)


def turns(series: Mapping[str, Sequence[float]], chart: Chart, limit: float | None) -> None:
    lengths = set(map(len, series.values()))
    shown = {*range(1, max(lengths), 1 + max(lengths) // MOST_TURNS), *lengths}
    rows = (
        {chart.xlabel: n}
        | {name: values[n - 1] for name, values in series.items() if n <= len(values)}
        for n in sorted(shown)
    )
    bound = "" if limit is None else f"Limit: {number_text(limit)}"
    _show(rows, ". ".join(filter(None, [chart.title, chart.ylabel, bound])))


def timeline(runs: Mapping[str, Sequence[tuple[str, float, float]]], chart: Chart) -> None:
    last = max(end for run in runs.values() for _, _, end in run)
    rows = (
        {"Run": name, "Call": call, "From": start, "To": end, chart.xlabel: _bar(start, end, last)}
        for name, run in runs.items()
        for call, start, end in run
    )
    _show(rows, chart.title)


def _bar(start: float, end: float, top: float) -> str:
    before, until = (round(WIDTH * value / top) if top > 0 else 0 for value in (start, end))
    return "░" * before + "█" * (until - before)


def _show(rows: Iterable[Mapping[str, object]], title: str) -> None:
    display(table(rows, f"{title} (a table, because plots cannot be drawn here)".lstrip()))
