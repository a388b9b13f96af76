"""What a plan is made of.

A plan is a generator. It gets a `Task`, yields a `Use` of a tool, receives the observation, and
returns the answer. It returns None, before any yield, if the task is not its kind.
"""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from reactkit.toy import words
from reactkit.toy.prompt import ToolSpec

MAX_IDLE = 2


@dataclass(frozen=True, slots=True)
class Task:
    """What the user asked for."""

    text: str
    tools: tuple[ToolSpec, ...] = field(default=(), hash=False)  # hundreds would be slow to hash
    before: str = ""  # what was asked just before, where "it" may point
    result: str = ""  # and what came of that
    progress: str = ""  # what the summaries and notes in the request say
    scene: str = ""  # the parts of the text that only set the scene
    idle: str = ""  # as a last resort, words to pass over if unknown. Then it may change nothing.

    def strays(self, known: str, text: str | None = None) -> list[str]:
        """The words of the task, or of this much of it, that might change what it asks for."""
        found = words.strays(self.text if text is None else text, known)
        if found and self.scene:
            in_scene = Counter(words.WORD.findall(self.scene.lower()))
            found = [word for word in found if not _take(in_scene, word.lower())]
        return [] if len(found) <= MAX_IDLE and {*found} <= {*self.idle.split()} else found

    def mentions(self, any_of: str) -> bool:
        """Does the task hold one of these words, or a synonym of it?"""
        return words.mentions(self.text, any_of)


def _take(counts: Counter[str], word: str) -> bool:
    """Use up one of this word, if there is one left."""
    counts[word] -= 1
    return counts[word] >= 0


@dataclass(slots=True)  # a frozen one is slow to make, and a long plan makes hundreds a turn
class Use:
    """A wish to use a tool. The model finds the tool, and that tool's names for the arguments.

    A `purpose` is one of the roles in `english/roles.py`, or any other words. Then the tool's
    name, description or parameters must hold each word, or a synonym. `a|b` accepts either word.
    Words in (brackets) only help to choose between tools, and there `-word` counts against a tool.
    Outside them, `-word` rules a tool out.
    """

    purpose: str
    arguments: dict[str, Any] = field(default_factory=dict)
    thought: str = ""
    guess: str = "It went well."  # the observation that it imagines when it does not look
    changes: bool = False  # does the call change the world?
    tool: ToolSpec | None = None  # set by a plan that has already chosen
    progress: str = ""  # all that the plan knows by now; a summary gives this in place of results
    fresh: bool = False  # only a result that came after the last fresh one will do
    expects: str = ""  # a regex. If a result lacks it, another tool for the role gets a try.
    prefers: str = ""  # among the tools for a role, those with one of these words; or -without
    accepts: str = ""  # a regex for results that look like errors but are not, such as "1 failed"


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer with more to it than its text. A plan may return plain text instead."""

    text: str
    value: str = ""  # what "it" means in the next clause, if not the whole text
    thought: str = ""


class Failed(Exception):
    """The work went wrong, though it might go right another time. A plan may catch or raise it."""


class Impossible(Failed):
    """No number of tries would help."""


class NoTool(Impossible):
    """None of the offered tools fits."""


class Unread(Failed):
    """It is the model's reading that failed, not the world."""


class UnclearTool(NoTool, Unread):
    """One of the offered tools may fit, but its description does not settle it."""


# Yield a list of uses that do not depend on each other, and receive a list of observations.
type Steps[T] = Generator[Use | list[Use], Any, T]
type Outcome = Steps[Answer | str | None]
type Plan = Callable[[Task], Outcome]


def optional(use: Use) -> Steps[str]:
    """A step that is skipped when no tool fits."""
    try:
        return str((yield use))
    except NoTool:
        return ""
