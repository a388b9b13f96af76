"""What the model makes of an error. It can mend only what the error's words point to."""

import re
from dataclasses import replace

from reactkit.agent.reply import Call
from reactkit.toy import words

PASSING = re.compile(
    r"try again|ask again|retry|temporar|time[d ]*out|busy|unavailable|\b(?:429|5\d\d)\b|pars"
    r"|could not read|\baction\b|interrupted",
    re.IGNORECASE,
)
FINAL = re.compile(
    r"there is no|no such|not exist|not ?found|already|not allowed|denied|forbidden|by zero"
    r"|too (?:large|big)|must be from|KeyError|permanent|sold out|\b40[134]\b",
    re.IGNORECASE,
)
REFUSAL = re.compile(r"\W*(?:error\W*)?(?:not allowed|denied|forbidden)", re.IGNORECASE)
SUGGESTION = re.compile(
    r"(?:did you mean|\buse|\btry):? ['\"`]([^'\"`]+)|did you mean:? ([^?]+)", re.I
)
OPTIONS = re.compile(
    r"(?:one of|choose from|similar|\b(?:are|is|keys|options|sell)(?=:)):?(.+)", re.I
)
RULES = (
    (re.compile(r"upper[ -]?case|capital letters", re.I), str.upper),
    (re.compile(r"lower[ -]?case", re.I), str.lower),
    (re.compile(r"use \*\*", re.I), lambda text: text.replace("^", "**")),
)


def values(call: Call) -> list[str]:
    return [str(value) for value in (*call.args, *call.kwargs.values())]


def is_refusal(failure: Exception) -> bool:
    """Was a call understood, and turned down? Another tool is no way round that."""
    return bool(REFUSAL.match(str(failure).partition(" said: ")[2]))


def is_final(error: str) -> bool:
    """Does the error say that trying again is useless?"""
    return bool(FINAL.search(error)) and not PASSING.search(error)


def explains(error: str, sent: Call, meant: Call) -> bool:
    """Does the error name the way in which the call that was sent differs from the one meant?"""
    if sent.name.casefold() != meant.name.casefold():
        return meant.name in error or sent.name in error or "unknown" in error.lower()
    clues = [name for name, value in meant.kwargs.items() if str(value) not in values(sent)]
    clues += [value for value in values(sent) if value and value not in values(meant)]
    clues += ["missing", "required", "json"]
    return any(re.search(rf"(?<!\w){re.escape(clue)}(?!\w)", error, re.I) for clue in clues)


def mended(call: Call, error: str, *, loosely: bool = False) -> Call | None:
    """The call with the change that the error asks for, if it asks for one."""
    if re.search(r"\baction\b|pars", error, re.IGNORECASE):
        return None  # it is about the reply's format, not about the arguments
    blamed = [n for n, value in call.kwargs.items() if n in error or str(value) in error]
    for name in blamed or call.kwargs:
        value = _mended_value(call.kwargs[name], error)
        if loosely and value == call.kwargs[name]:
            value = _only_match(str(value), error) or value
        if value != call.kwargs[name]:
            return replace(call, kwargs=call.kwargs | {name: value})
    return None


def _mended_value(value: object, error: str) -> object:
    text = str(value)
    if suggestion := SUGGESTION.search(error):
        meant = (suggestion[1] or suggestion[2]).strip("'\"` ")
        return int(meant) if isinstance(value, int) and meant.isdecimal() else meant
    if re.search(r"must be an? (?:int|whole|number)|valid integer", error) and text.isdecimal():
        return int(text)
    for pattern, change in RULES:
        if pattern.search(error) and isinstance(value, str):
            return change(value)
    # Another spelling of the same name is a repair. A merely similar name is another request.
    return next((o for o in _options(error) if o != text and _letters(o) == _letters(text)), value)


def _only_match(text: str, error: str) -> str:
    """The one listed name that is this name with a word more or less: "desk lamp" for "lamps"."""
    said = words.stems(text)
    near = [o for o in _options(error) if said <= words.stems(o) or said >= words.stems(o)]
    return near[0] if len(near) == 1 and not re.search(r"\d", text + near[0]) else ""


def _options(error: str) -> list[str]:
    listed = OPTIONS.search(error)
    return [option.strip(" .'\"[]") for option in listed[1].split(",")] if listed else []


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).casefold()
