"""A PNG, with words for readers who cannot see it."""

from base64 import b64encode

from markupsafe import Markup, escape

from reactkit.views.view import View, printable, render


def picture(png: bytes, description: str, width: int = 420) -> View:
    """A PNG, with its description as the alt text."""
    data, words = Markup(b64encode(png).decode()), printable(description)
    return View(render("image", png=data, alt=escape(words), width=width), words)
