"""Read a model's reply: a thought, and then tool calls or a final answer.

The parser forgives untidy writing, but it never guesses. A refusal costs one turn, while a wrong
guess runs a tool that nobody asked for.

This file decides what a reply means. `labels.py` splits the reply into sections and `actions.py`
reads one Action, with the help of `brackets.py` and `literals.py`.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from reactkit.agent.errors import NoLabelError, ParseError
from reactkit.agent.parser.actions import read_action
from reactkit.agent.parser.labels import LABEL, Section, clean, cut_observation, split_sections
from reactkit.agent.reply import Call, Reply

__all__ = ["cut_guess", "cut_observation", "parse_reply"]

MAX_CHARS = 2_000_000
MAX_MARKS = 100_000  # brackets, quotes and commas in Actions: reading them is the slow part

FINAL = ("final", "final answer")
ADVICE = (
    'To use a tool, start a line with "Action:", in the format that you were shown. '
    'To finish, start a line with "Final Answer:".'
)


def parse_reply(text: str) -> Reply:
    """Read a reply, or raise a ParseError that tells the model what to write instead."""
    if len(text) > MAX_CHARS:
        raise ParseError(f"The reply is over {MAX_CHARS:,} characters long. Write a shorter one.")
    said, invented_observation = clean(text)
    opening, sections = split_sections(said)
    thoughts = [section.text for section in sections if section.label == "thought"]
    thought = "\n".join(thoughts) if thoughts else opening

    calls: list[Call] = []
    for step in _steps(sections):
        if isinstance(step, Call):
            calls.append(step)
        elif calls:
            break  # an answer written before the results are in is only a guess
        elif step:
            return Reply(thought, answer=step, text=text)
        else:
            raise ParseError("The final answer is empty. Write it again, with the answer in it.")
    if calls:
        return Reply(thought, tuple(calls), text=text)

    if invented_observation:
        raise ParseError(f"Only a tool can give an Observation, so never write one. {ADVICE}")
    if sections:
        raise ParseError(f"The reply has no tool call and no final answer. {ADVICE}")
    if opening:
        raise NoLabelError(f"The reply has no label. {ADVICE}", opening)
    raise ParseError(f"The reply is empty. {ADVICE}")


def cut_guess(text: str) -> str:
    """The reply as written, without a final answer that follows its tool calls."""
    finals = [label for label in LABEL.finditer(text) if label[1].lower() in FINAL]
    if finals:
        before = text[: finals[-1].start()].rstrip()
        with suppress(ParseError):
            if (calls := parse_reply(text).calls) and parse_reply(before).calls == calls:
                return before
    return text


def _steps(sections: list[Section]) -> Iterator[Call | str]:
    """Each call and each final answer, in order. One is not read until it is asked for."""
    sections = [section for section in sections if section.label != "thought"]
    marks = 0
    for place, section in enumerate(sections):
        if section.label in FINAL:
            yield section.text
        elif section.label == "action":
            later = (sections[n] for n in range(place + 1, len(sections)))
            inputs = [s.text for s in takewhile(lambda s: s.label == "action input", later)]
            marks += sum(map("".join([section.text, *inputs]).count, "()[]{}\"'“,"))
            if marks > MAX_MARKS:
                raise ParseError(
                    f"The Actions hold over {MAX_MARKS:,} brackets, quotes and commas. "
                    "Send less at a time."
                )
            if (step := read_action(section.text, inputs)) is not None:
                yield step
