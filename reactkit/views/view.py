"""What every view is made from: text that stays text, poured into a template."""

import re
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

# Control characters, the two that force a writing direction, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


@dataclass(frozen=True, slots=True, repr=False)
class View:
    """Something to show: HTML in a notebook, and plain text anywhere else."""

    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def printable(text: str) -> str:
    """The text, with anything that could drive a terminal spelled out, such as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def number_text(number: float) -> str:
    """Whole with separators if it is large, and otherwise to four digits."""
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def render(template: str, /, **values: object) -> str:
    """Fill one of the files in `templates/`. Only a `View` or `Markup` is read as HTML."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def _as_text(value: object) -> Markup:
    if isinstance(value, View):
        return Markup(value.html)
    if isinstance(value, Markup):
        return value
    # Notebooks typeset $...$ and \(...\), but never across elements. The class that turns
    # this off is no help: JupyterLab removes it from a notebook that is not yet trusted.
    html = re.sub(r"[$\\]", r"<span>\g<0></span>", str(escape(printable(str(value)))))
    return Markup(html.replace("\n", "<br>"))  # lines stay apart even where styles are removed


_TEMPLATES = Environment(
    loader=PackageLoader("reactkit.views"),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
