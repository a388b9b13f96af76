"""Which is the key, and which the value? "Save 45 as timeout" and "save timeout as 45" agree."""

import re

from reactkit.toy import words
from reactkit.toy.english.topics import KEY_NOUNS

NAMES_THE_KEY = re.compile(
    r"\b(?:my|our|under|key|name|label\w*|variable|slot|heading|tag|entry|called|named) $", re.I
)
MINE = re.compile(r"(?:my|our) ", re.IGNORECASE)
LITERAL = re.compile(rf"{words.NUMBER.pattern}|true|false", re.IGNORECASE)
EITHER_WAY = re.compile(r" (?:as|to|at|with|like) (?:the |an? )?$", re.IGNORECASE)


def paired(match: re.Match[str]) -> tuple[str, str] | None:
    """The key and the value, the right way round; or None if nothing says which way that is."""
    key, value = match["key"], match["value"].rstrip(",")
    before_key, after_key = match.string[: match.start("key")], match.string[match.end("key") :]
    if NAMES_THE_KEY.search(before_key) or after_key.startswith((" key", " slot")):
        return key, value
    swapped = re.sub(r"(?i)^(?:my|our|the) ", "", value), key.removeprefix("value ")
    lean = _likeness_to_a_value(value) - _likeness_to_a_value(key)
    if match.start("key") < match.start("value"):  # "a is b" and "set a to b" are seldom reversed
        if MINE.match(value):
            return swapped
        if lean >= 0 or not is_a_key(value):
            return key, value
        if after_key.startswith(" as ") or _likeness_to_a_value(key) > 0:
            return swapped
        return (key, value) if before_key.lower().endswith("the ") else None
    if not EITHER_WAY.search(before_key):
        return (key, value) if lean >= 0 else None
    if lean == 0:
        return (key, value) if words.quoted(value) and not words.quoted(key) else None
    if lean > 0:
        return key, value
    is_literal = before_key.endswith(" as ") and LITERAL.fullmatch(key)
    return swapped if (is_a_key(value) or is_literal) and not words.FILE.fullmatch(key) else None


def is_a_key(text: str) -> bool:
    """Does it end in a noun such as "colour", or look like a variable?"""
    last = "".join(text.strip("\"'“”`").split()[-1:])
    is_variable = re.fullmatch(r"[a-z]\d?|[a-z]+(?:_[a-z\d]+)+", last)
    return bool(is_variable or (last.isalpha() and words.among(last, KEY_NOUNS)))


def _likeness_to_a_value(text: str) -> int:
    text = text.strip("\"'“”`")
    if re.match(r"[-+$€£#]?\d", text) or "@" in text or LITERAL.fullmatch(text):
        return 3
    if MINE.match(text) or (is_a_key(text) and not re.search(r" [A-Z]", text)):
        return -1
    return 2 if re.search(r"\d", text) else int(not text.islower())
