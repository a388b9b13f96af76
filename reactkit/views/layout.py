"""Views made of other views."""

from collections.abc import Mapping
from textwrap import indent

from reactkit.agent.trace import Trace
from reactkit.views.messages import show_messages
from reactkit.views.trace import show_trace
from reactkit.views.view import View, printable, render


def as_view(thing: object) -> View:
    """The usual view of a Trace, a list of messages or a string."""
    match thing:
        case View():
            return thing
        case Trace():
            return show_trace(thing)
        case list() | tuple():
            return show_messages(thing)
        case str():
            return View(render("text", text=thing), printable(thing))
    kind = type(thing).__name__
    raise TypeError(f"Expected a Trace, a list of messages, a string or a view, not {kind}.")


def side_by_side(views: Mapping[str, object]) -> View:
    """Views under their titles, in columns. In a narrow window they go one below another."""
    shown = {title: as_view(thing) for title, thing in views.items()}
    text = "\n\n".join(titled(title, view) for title, view in shown.items())
    return View(render("columns", columns=shown), text)


def titled(title: str, view: View) -> str:
    return f"{printable(str(title))}\n{indent(view.text, '  ')}"
