"""A quiz as plain HTML in a markdown cell. It needs no kernel, so it works in any viewer."""

import html
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

OPTION = "cursor: pointer; padding: 2px 0"


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    explanation: str


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    right: Option
    wrong: tuple[Option, ...]


def quiz_markdown(questions: Sequence[Question]) -> str:
    """Each option opens to say why it is right or wrong."""
    rng = random.Random(questions[0].text)
    places: list[int] = []
    parts = ["Choose an answer, then open it to see if you are right."]
    for number, question in enumerate(questions, 1):
        options = rng.sample(question.wrong, len(question.wrong))
        # Places are dealt like cards, so that no place is right much more often than another.
        places = places or rng.sample(range(len(options) + 1), len(options) + 1)
        options.insert(places.pop(), question.right)
        parts.append(f"**{number}.** {question.text}")
        lines = "\n".join(_option(option, option is question.right) for option in options)
        parts.append(f'<div style="margin: -0.5em 0 1.5em 1.3em">\n{lines}\n</div>')
    return "\n\n".join(parts)


def _option(option: Option, right: bool) -> str:
    mark = "✓ Right." if right else "✗ No."
    return (
        f'<details><summary style="{OPTION}">{_inline(option.text)}</summary>'
        f'<blockquote style="margin: 0.4em 1em"><b>{mark}</b> {_inline(option.explanation)}'
        "</blockquote></details>"
    )


def _inline(text: str) -> str:
    """Markdown is not read inside an HTML block, so code spans are written out."""
    return re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(text, quote=False))
