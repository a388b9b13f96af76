"""Small tables, and the scoreboard of which parser reads which reply."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from reactkit.agent.errors import NotAttempted
from reactkit.views.view import View, number_text, printable, render, shortened


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    kind: Literal["text", "number", "code", "right", "wrong", "total"] = "text"
    detail: str = ""  # smaller, below the text


def table(rows: Iterable[Mapping[str, object]], caption: str = "") -> View:
    """One dict per row. The keys are the headings, and the first column names the row."""
    rows = list(rows)
    if not all(isinstance(row, Mapping) for row in rows):
        raise TypeError('table takes a list of dicts, such as [{"Agent": "ReAct", "Turns": 3}].')
    headings = list(dict.fromkeys(key for row in rows for key in row))
    return _grid(headings, [[_cell(row.get(key, "")) for key in headings] for row in rows], caption)


def scoreboard(
    parsers: Mapping[str, Callable[[str], object]],
    cases: Mapping[str, tuple[str, object]],
    show: Iterable[str] | None = None,
) -> View:
    """Try each parser on each case. A case is `name: (reply, expected)`.

    Where the right thing is to refuse the reply, `expected` is the class of the exception.
    `show` names the cases to list. The score counts all of them.
    """
    rows = [
        [Cell(name, detail=reply), *(_mark(parse, reply, expected) for parse in parsers.values())]
        for name, (reply, expected) in cases.items()
    ]
    scores = [sum(row[n + 1].kind == "right" for row in rows) for n in range(len(parsers))]
    if show is not None:
        named = dict(zip(cases, rows, strict=True))
        rows = [named[name] for name in show]
    title = "Score" if show is None else "Score on all replies"
    rows.append([Cell(title, "total"), *(Cell(f"{n} of {len(cases)}", "total") for n in scores)])
    return _grid(["Reply", *parsers], rows)


def _mark(parse: Callable[[str], object], reply: str, expected: object) -> Cell:
    try:
        got = parse(reply)
    except NotAttempted:
        raise
    except Exception as error:
        if isinstance(expected, type) and isinstance(error, expected):
            return Cell("✓ right", "right")
        return Cell("✗ wrong", "wrong", f"raised {type(error).__name__}")
    if got == expected:
        return Cell("✓ right", "right")
    return Cell("✗ wrong", "wrong", f"gave {shortened(repr(got), 80)}")


def _cell(value: object) -> Cell:
    match value:
        case bool():
            return Cell("✓ yes" if value else "✗ no")
        case int():
            return Cell(f"{value:,}", "number")
        case Real():
            return Cell(number_text(float(value)), "number")
        case str() if re.fullmatch(r"[\d.]+%", value):
            return Cell(value, "number")
        case None:
            return Cell("–")
    return Cell(str(value), "code" if "\n" in str(value) else "text")


def _grid(headings: Sequence[str], rows: Sequence[Sequence[Cell]], caption: str = "") -> View:
    numeric = [any(row[n].kind == "number" for row in rows) for n in range(len(headings))]
    html = render("table", headings=headings, rows=rows, numeric=numeric, caption=caption)
    texts = [[str(heading) for heading in headings], *([c.text for c in row] for row in rows)]
    texts = [[printable(text).replace("\n", "\\n") for text in row] for row in texts]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
    return View(html, "\n".join(filter(None, [printable(caption), *lines])))
