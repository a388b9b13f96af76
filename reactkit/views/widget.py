"""A view with controls, which still teaches where no controls can run."""

from dataclasses import dataclass
from typing import Any

import ipywidgets

from reactkit.views.view import View, render

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True, slots=True, repr=False)
class Widget(View):
    """A running notebook shows `box`. A saved one shows `html`, which never changes."""

    box: ipywidgets.Widget

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        live = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        return {WIDGET_VIEW: live, "text/html": self.html, "text/plain": self.text}


def panel(*children: ipywidgets.Widget) -> ipywidgets.Box:
    """A widget's parts, one below another, made safe to work from the keyboard."""
    keyboard = ipywidgets.HTML(render("keyboard"), layout={"display": "none"})
    return ipywidgets.VBox([*children, keyboard]).add_class("reactkit-widget")


def button(label: str, style: str = "") -> ipywidgets.Button:
    return ipywidgets.Button(description=label, button_style=style, layout={"width": "auto"})


def row(*children: ipywidgets.Widget) -> ipywidgets.Box:
    """Controls on one line, or on several in a narrow window."""
    return ipywidgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "center"})
