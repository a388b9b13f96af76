"""A finished run, revealed one turn at a time."""

from dataclasses import replace

import ipywidgets

from reactkit.agent.trace import Trace
from reactkit.views.card import card
from reactkit.views.trace import show_trace, trace_sections
from reactkit.views.widget import Widget, button, panel, row


def stepper(trace: Trace) -> Widget:
    """Start with the task alone, so that the reader can predict each turn before seeing it."""
    trace = replace(trace, turns=list(trace.turns), notes=list(trace.notes))  # a run can resume
    whole, last = show_trace(trace), len(trace.turns)
    back, forward = button("← Back"), button("Next turn →", "primary")
    place, screen = ipywidgets.Label(layout={"margin": "0 8px"}), ipywidgets.HTML()
    shown = 0

    # The buttons are never disabled: a disabled button drops the keyboard's focus.
    def move(by: int) -> None:
        nonlocal shown
        shown = min(max(shown + by, 0), last)
        place.value = f"{shown} of {last} turns shown"
        notes = [note for note in trace.notes if note[0] <= shown]
        so_far = trace_sections(Trace(trace.task, trace.turns[:shown], notes=notes))
        screen.value = (
            whole if shown == last else card(so_far, "What will the model do next?")
        ).html

    back.on_click(lambda _: move(-1))
    forward.on_click(lambda _: move(+1))
    move(0)
    return Widget(whole.html, whole.text, panel(row(back, forward, place), screen))
