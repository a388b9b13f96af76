"""The card: labelled lines, in sections. A trace and a list of messages are both drawn as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from reactkit.views.view import View, printable, render

type Kind = Literal["prose", "thought", "call", "result", "error", "answer", "raw"]

# A longer text is folded: the rest is one click away.
SHOWN_LINES = 14
SHOWN_CHARS = 900


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    text: str
    kind: Kind = "prose"
    whole: bool = False  # never folded

    def fold(self) -> tuple[str, str]:
        """The part to show at once, and the rest. A short rest is not worth hiding."""
        start = "\n".join(self.text[:SHOWN_CHARS].split("\n")[:SHOWN_LINES])
        rest = self.text[len(start) :]
        if self.whole or (len(rest) < SHOWN_CHARS / 3 and rest.count("\n") < SHOWN_LINES / 3):
            return self.text, ""
        return start, rest.removeprefix("\n")


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    lines: Sequence[Line]
    shaded: bool = False  # what a person said is shaded, and what the model did is not


def card(sections: Sequence[Section], status: str = "", figures: str = "") -> View:
    """The sections, over a footer that holds `status` and `figures`."""
    titles = (section.title for section in sections)
    labels = (line.label for section in sections for line in section.lines)
    widths = {"title_width": _width(titles, 0.64), "label_width": _width(labels, 0.57)}
    html = render("card", sections=sections, status=status, figures=figures, **widths)
    return View(html, card_text(sections, status, figures))


def card_text(sections: Sequence[Section], status: str, figures: str) -> str:
    parts = [*map(_section_text, sections), f"{status}\n{figures}".strip()]
    return printable("\n\n".join(filter(None, parts)))


def _width(texts: Iterable[str], per_letter: float) -> float:
    """About how many ems a column needs, so that its lines start at the same place."""
    return round(min(max(map(len, texts), default=0), 20) * per_letter + 0.3, 1)


def _section_text(section: Section) -> str:
    # Every further line is indented, so that no text can pass for a label or a title.
    texts = (f"{line.label}: {line.text}" if line.label else line.text for line in section.lines)
    return "\n  ".join([section.title, *(text.replace("\n", "\n    ") for text in texts)])
