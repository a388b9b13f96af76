"""The turn strip: one bar for each request of a run, as long as the tokens that it sent."""

from collections import Counter
from dataclasses import dataclass

from reactkit.agent.reply import Reply, Usage
from reactkit.agent.trace import Trace
from reactkit.views.trace import ending
from reactkit.views.view import View, counted, printable, render

TEXT_BAR = 30  # characters in the longest bar of the plain form


@dataclass(frozen=True, slots=True)
class Row:
    number: str
    what: str
    tokens: int
    cached: int


def turn_strip(trace: Trace, *, cache: bool = False) -> View:
    """A row for each turn and each summary. With `cache`, the cached part of each bar is grey."""

    def row(number: str, what: str, usage: Usage) -> Row:
        return Row(number, what, usage.input_tokens, usage.cached_tokens if cache else 0)

    placed = [(n, row("", "(a summary)", reply.usage)) for n, reply in trace.asides]
    for n, turn in enumerate(trace.turns):
        placed.append((n, row(str(n + 1), _what(turn.reply), turn.reply.usage)))
    rows = [row for _, row in sorted(placed, key=lambda pair: pair[0])]
    longest = max((row.tokens for row in rows), default=0) or 1
    figures = f"{counted(len(rows), 'request')} · {counted(trace.usage.input_tokens, 'token')} sent"
    if cache:
        figures += f" · {trace.usage.cached_tokens:,} of them cached"
    status = ending(trace)
    html = render("strip", rows=rows, longest=longest, cache=cache, status=status, figures=figures)
    lines = [_line(row, longest) for row in rows]
    return View(html, printable("\n".join([*lines, status, figures])))


def _what(reply: Reply) -> str:
    names = Counter(" ".join(call.name.split()) for call in reply.calls)
    calls = ", ".join(name if n == 1 else f"{name} × {n}" for name, n in names.items())
    return calls or ("(no call)" if reply.answer is None else "(the answer)")


def _line(row: Row, longest: int) -> str:
    cached, whole = (round(TEXT_BAR * n / longest) for n in (row.cached, row.tokens))
    bar = "░" * cached + "█" * (whole - cached)
    return f"{row.number:>3} {bar:<{TEXT_BAR}} {row.tokens:>7,}  {row.what}"
