"""A run in a browser, with a screenshot beside each turn."""

from collections.abc import Iterable

from reactkit.agent.reply import Call
from reactkit.agent.trace import Trace
from reactkit.views.card import card
from reactkit.views.images import picture
from reactkit.views.trace import ending, trace_sections, trace_text
from reactkit.views.view import View, render


def filmstrip(trace: Trace, shots: Iterable[tuple[Call, bytes, str]]) -> View:
    """The run, with what the browser showed after each call. `shots` comes from a `Camera`."""
    # By identity, since two calls to `look` are equal.
    taken = {id(call): picture(png, f"After {call}. {words}", 280) for call, png, words in shots}
    beside = {
        f"Turn {number}": [taken[id(r.call)] for r in turn.results if id(r.call) in taken]
        for number, turn in enumerate(trace.turns, 1)
    }
    sections = trace_sections(trace)
    rows = [
        (
            card([section], ending(trace) if section is sections[-1] else ""),
            beside.get(section.title, []),
        )
        for section in sections
    ]
    return View(render("filmstrip", rows=rows), trace_text(trace))
