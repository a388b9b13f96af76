"""The course's three kinds of plot. In a browser tab, which has no matplotlib, each is a table."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from reactkit.views.chart import Chart
from reactkit.views.view import number_text

if find_spec("matplotlib"):
    from reactkit.views.drawing import bars, timeline, turns
else:
    from reactkit.views.sketching import bars, timeline, turns


def plot_bars(
    series: Mapping[str, Mapping[str, float]], *, xlabel: str, ylabel: str, title: str = ""
) -> None:
    """Grouped bars, each labelled with its value. A series is `name: {group: value}`."""
    _require_values(series, Mapping, '{"Toy": {"Direct": 2, "ReAct": 9}}')
    facts = {
        name: [f"{number_text(n)} for {group}" for group, n in values.items()]
        for name, values in series.items()
    }
    bars(series, _chart("Bar chart", title, xlabel, ylabel, facts))


def plot_turns(
    series: Mapping[str, Sequence[float]],
    *,
    ylabel: str,
    xlabel: str = "Turn",
    title: str = "",
    limit: float | None = None,
) -> None:
    """One line per series. A series is `name: [value at turn 1, value at turn 2, ...]`.

    A `limit` is drawn as a level line.
    """
    _require_values(series, Sequence, '{"Whole history": [120, 260, 410]}')
    facts = {name: _course(values, xlabel) for name, values in series.items()}
    kind = "Line chart" if limit is None else f"Line chart, with a limit at {number_text(limit)}"
    turns(series, _chart(kind, title, xlabel, ylabel, facts), limit)


def plot_timeline(
    runs: Mapping[str, Sequence[tuple[str, float, float]]],
    *,
    xlabel: str = "Seconds",
    title: str = "",
) -> None:
    """A bar for each call, run above run. A run is `name: [(call, start, end), ...]`."""
    _require_values(runs, Sequence, '{"Together": [("read a.txt", 0, 1.5)]}')
    facts = {
        name: [
            f"{call} from {number_text(start)} to {number_text(end)}" for call, start, end in run
        ]
        for name, run in runs.items()
    }
    timeline(runs, _chart("Timeline", title, xlabel, "Call", facts))


def _chart(
    kind: str, title: str, xlabel: str, ylabel: str, facts: Mapping[str, list[str]]
) -> Chart:
    told = (f"{name}: {'; '.join(parts)}." for name, parts in facts.items())
    return Chart(
        title, xlabel, ylabel, " ".join([f"{kind}. X axis: {xlabel}. Y axis: {ylabel}.", *told])
    )


def _course(values: Sequence[float], xlabel: str) -> list[str]:
    """Where a line starts, where it is highest, and where it ends."""
    places = sorted({0, values.index(max(values)), len(values) - 1})
    return [f"{number_text(values[n])} at {xlabel.lower()} {n + 1}" for n in places]


def _require_values(series: Mapping[str, Any], kind: type, example: str) -> None:
    named = isinstance(series, Mapping) and series
    if not named or not all(isinstance(values, kind) and values for values in series.values()):
        raise ValueError(f"Give each series a name and at least one value, such as {example}.")
