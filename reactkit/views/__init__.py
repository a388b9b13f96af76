"""Things to look at in a notebook: traces, messages, tables, widgets and plots.

Each name is imported on first use, so showing a trace loads neither matplotlib nor ipywidgets.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reactkit.views.approving import approval_box as approval_box
    from reactkit.views.choosing import knock_out as knock_out
    from reactkit.views.images import picture as picture
    from reactkit.views.layout import side_by_side as side_by_side
    from reactkit.views.listing import show_code as show_code
    from reactkit.views.messages import show_messages as show_messages
    from reactkit.views.playing import be_the_model as be_the_model
    from reactkit.views.plots import plot_bars as plot_bars
    from reactkit.views.plots import plot_timeline as plot_timeline
    from reactkit.views.plots import plot_turns as plot_turns
    from reactkit.views.screenshots import filmstrip as filmstrip
    from reactkit.views.stepping import stepper as stepper
    from reactkit.views.strip import turn_strip as turn_strip
    from reactkit.views.tables import scoreboard as scoreboard
    from reactkit.views.tables import table as table
    from reactkit.views.trace import trace_html as trace_html
    from reactkit.views.trace import trace_text as trace_text

_HOMES = {
    "approval_box": "approving",
    "be_the_model": "playing",
    "filmstrip": "screenshots",
    "knock_out": "choosing",
    "picture": "images",
    "plot_bars": "plots",
    "plot_timeline": "plots",
    "plot_turns": "plots",
    "scoreboard": "tables",
    "show_code": "listing",
    "show_messages": "messages",
    "side_by_side": "layout",
    "stepper": "stepping",
    "table": "tables",
    "trace_html": "trace",
    "trace_text": "trace",
    "turn_strip": "strip",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"There is no view named {name!r}. Choose from: {', '.join(_HOMES)}.")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
