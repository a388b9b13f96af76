"""Read one Action, in any of the forms that models write.

search("tides", limit=3)
search[tides]
search | tides
search, and then a line `Action Input: tides`
{"action": "search", "action_input": "tides"}
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from reactkit.agent.errors import ParseError
from reactkit.agent.parser.brackets import enclosed
from reactkit.agent.parser.labels import FENCE
from reactkit.agent.parser.literals import NotLiteral, read_arguments, read_object, unquote
from reactkit.agent.reply import Call

FINISH = ("finish", "final answer")
NO_TOOL = ("none", "n/a")

NAME_END = re.compile(r"[(\[|\n]")
OBJECT_START = re.compile(rf"(?:{FENCE.pattern}|`++(?i:json)?)?\s*+(?=\{{)")
REWRITE = "Write the tool's name and its input, in the format that you were shown."


def read_action(text: str, inputs: Sequence[str]) -> Call | str | None:
    """A call, a final answer, or None for "no tool". `inputs` are the Action Inputs after it."""
    if blob := _leading_object(text):
        return _from_blob(blob)

    name, rest = _split_name(text)
    if _plain(name) in NO_TOOL:
        return None
    if not name:
        raise ParseError(f"The Action names no tool. {REWRITE}")
    if rest.startswith("("):
        return _from_parentheses(name, enclosed(rest))
    if rest.startswith("["):
        return _from_input(name, enclosed(rest)[1:-1].strip())
    if rest.startswith("|"):
        return _from_input(name, rest[1:].strip())
    if not inputs:
        raise ParseError(f"The Action {name[:60]!r} has no input. {REWRITE}")
    if len(set(inputs)) > 1:
        raise ParseError("One Action has several Action Inputs. Give each input its own Action.")
    return _from_input(name, inputs[0])


def _split_name(text: str) -> tuple[str, str]:
    """The tool's name and what follows it, without the backticks around either."""
    if fence := FENCE.match(text):
        ticks, text = fence[1], text[fence.end() :].lstrip()
    else:
        bare = text.lstrip("`")
        ticks, text = text[: len(text) - len(bare)], bare
    name = NAME_END.split(text, maxsplit=1)[0]
    rest = text[len(name) :]
    if ticks and ticks in name:  # they close after the name
        name = name.replace(ticks, "", 1)
    elif ticks and rest.startswith("|") and ticks in rest:  # nothing else ends this form
        rest = rest.rpartition(ticks)[0]
    return name.strip(), rest


def _from_parentheses(name: str, text: str) -> Call | str:
    """`("a", k=1)` is values with their types. `(48 * 12)` is one string."""
    inside = text[1:-1].strip()
    try:
        args, kwargs = read_arguments(text)
    except NotLiteral:
        if (fenced := _leading_object(inside)) and not inside.partition(fenced)[2].strip("` \n"):
            return _from_input(name, inside)
        args, kwargs = (unquote(inside),), {}
    match args:
        case [dict(only)] if not kwargs:
            return _call(name, (), only, written=inside)
    return _call(name, args, kwargs, written=inside)


def _from_input(name: str, text: str) -> Call | str:
    """An object is named values. Anything else is one string."""
    if written := _leading_object(text):
        with suppress(NotLiteral):
            return _call(name, (), read_object(written), written=text)
    return _call(name, (unquote(text),) if text else (), {}, written=text)


def _from_blob(text: str) -> Call | str | None:
    try:
        blob = read_object(text)
    except NotLiteral:
        raise ParseError(f"The Action is not valid JSON. {REWRITE}") from None
    name = blob.get("action", "")
    if name is None or _plain(str(name)) in NO_TOOL:
        return None
    if not isinstance(name, str) or not name.strip("` \n") or "action_input" not in blob:
        raise ParseError('An Action in JSON needs a tool name in "action", and an "action_input".')
    name, value = name.strip("` \n"), blob["action_input"]
    if value is None or isinstance(value, str):
        written = value or ""
    else:
        written = json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return _call(name, (), value, written)
    return _call(name, (written,) if written.strip() else (), {}, written)


def _call(name: str, args: tuple[Any, ...], kwargs: dict[Any, Any], written: str) -> Call | str:
    """The call; or, if the tool is `finish`, its input as the final answer."""
    if _plain(name) in FINISH:
        match [*args, *kwargs.items()]:
            case [str(answer)] | [("answer", str(answer))]:
                return answer.strip()
        return written if args or kwargs else ""  # as written, so that 3.10 does not become 3.1
    if not all(isinstance(key, str) for key in kwargs):
        raise ParseError("The keys of an input are parameter names. Write each one in quotes.")
    return Call(name, args, kwargs)


def _leading_object(text: str) -> str:
    """The `{...}` that the text starts with, in a code fence or not. Empty if there is none."""
    start = OBJECT_START.match(text)
    return enclosed(text[start.end() :]) if start else ""


def _plain(name: str) -> str:
    return " ".join(name.lower().split())
