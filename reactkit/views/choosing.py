"""Pick one choice, and see what comes of it."""

from collections.abc import Mapping

import ipywidgets

from reactkit.views.layout import as_view, titled
from reactkit.views.view import View, printable, render
from reactkit.views.widget import Widget, button, panel, row


def knock_out(choices: Mapping[str, tuple[str, object]], prompt: str = "Take away:") -> Widget:
    """A choice is `label: (caption, thing to show)`. The first is shown at the start."""
    if not choices:
        raise ValueError("knock_out needs at least one choice.")
    views = {label: _captioned(*choice) for label, choice in choices.items()}
    buttons = {label: button(label) for label in views}
    screen = ipywidgets.HTML()

    def pick(picked: str) -> None:
        screen.value = views[picked].html
        for label, control in buttons.items():
            control.description = f"{'●' if label == picked else '○'} {label}"
            control.button_style = "primary" if label == picked else ""

    for label, control in buttons.items():
        control.on_click(lambda _, label=label: pick(label))
    pick(next(iter(views)))

    heading = ipywidgets.HTML(render("folds", prompt=prompt, folds={}))
    texts = [printable(prompt), *(titled(label, view) for label, view in views.items())]
    box = panel(heading, row(*buttons.values()), screen)
    return Widget(render("folds", prompt=prompt, folds=views), "\n\n".join(texts), box)


def _captioned(caption: str, thing: object) -> View:
    words, view = as_view(caption), as_view(thing)
    return View(words.html + view.html, f"{words.text}\n\n{view.text}")
