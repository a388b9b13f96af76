"""Read values written in JSON or as Python literals. Nothing is ever run.

Models mix the two notations and add curly quotes, so neither `json` nor `ast` is enough.
"""

import codecs
import math
import re
from typing import Any

from reactkit.agent.errors import ParseError
from reactkit.agent.parser.brackets import CLOSERS, STRINGS, deeper

STRING = re.compile("|".join(STRINGS.values()), re.DOTALL)
TOKEN = re.compile(
    rf"""\s*+ (?:
        (?P<string>  [rR]? (?:{STRING.pattern}) )
      | (?P<number>  [-+]? \.? [0-9] (?a: [eE][-+] | [\w.] ){{0,1000}}+ )
      | (?P<keyword> \w++ (?=\s*+=) | [a-z_]\w*+ (?=:\s) ) \s*+ [=:]
      | (?P<other>   \w++ | . | \Z )
    )""",
    re.VERBOSE | re.DOTALL,
)
ESCAPES = re.compile(
    r"""(?: \\ (?: [\n\\'"abfnrtv] | [0-3]?[0-7]{1,2} | x[0-9a-fA-F]{2}
                 | (?:u|U000[0-9a-fA-F]|U0010) [0-9a-fA-F]{4} ) )++ | \\[/“”]""",
    re.VERBOSE,
)
PYTHON_WORDS = {"True": True, "False": False, "None": None}
OBJECT_WORDS = PYTHON_WORDS | {"true": True, "false": False, "null": None}


class NotLiteral(Exception):
    """The text is something else, such as `48 * 12` or plain words."""


def read_arguments(text: str) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The positional and named values in `("a", k=1)`; or NotLiteral.

    `k: 1` is also a named value, because models copy that form from the list of tools.
    """
    reader = _Reader(text)
    args: list[Any] = []
    kwargs: dict[str, Any] = {}
    reader.expect("(")
    while not reader.skip(")"):
        if reader.kind == "keyword":
            _put(kwargs, reader.take(), reader.value())
        elif kwargs:
            raise NotLiteral
        else:
            args.append(reader.value())
        reader.end_item(")")
    return tuple(args), kwargs


def read_object(text: str) -> dict[Any, Any]:
    """The dict in `{"k": 1}`; or NotLiteral."""
    reader = _Reader(text)
    reader.expect("{")
    return reader.pairs(depth=1)


def unquote(text: str) -> str:
    """The content of one quoted string. Any other text is left as it is."""
    return _content(text) if STRING.fullmatch(text) else text


class _Reader:
    """A cursor over tokens. Each method reads one thing and moves past it."""

    def __init__(self, text: str) -> None:
        self.tokens = TOKEN.finditer(text)
        self.kind = self.token = ""
        self.take()

    def take(self) -> str:
        taken, found = self.token, next(self.tokens, None)
        if found is None:
            raise NotLiteral
        self.kind = str(found.lastgroup)
        self.token = found[self.kind]
        return taken

    def skip(self, mark: str) -> bool:
        return self.token == mark and bool(self.take())

    def expect(self, mark: str) -> None:
        if not self.skip(mark):
            raise NotLiteral

    def end_item(self, closer: str) -> bool:
        """Move past the comma after an item. The last item needs none."""
        if self.token == closer:
            return False
        self.expect(",")
        return True

    def value(self, depth: int = 0, words: dict[str, bool | None] = PYTHON_WORDS) -> Any:
        if self.kind == "string":
            parts = []
            while self.kind == "string":  # as in Python, "a" "b" is "ab"
                parts.append(_content(self.take()))
            return "".join(parts)
        if self.kind == "number":
            return _number(self.take())
        if self.kind == "other" and self.token in words:
            return words[self.take()]
        if self.skip("{"):
            return self.pairs(deeper(depth))
        if self.token in ("[", "("):
            return self.sequence(deeper(depth), words)
        raise NotLiteral

    def sequence(self, depth: int, words: dict[str, bool | None]) -> Any:
        closer, items, comma = CLOSERS[self.take()], [], False
        while not self.skip(closer):
            items.append(self.value(depth, words))
            comma = self.end_item(closer)
        if closer == "]":
            return items
        return items[0] if len(items) == 1 and not comma else tuple(items)

    def pairs(self, depth: int) -> dict[Any, Any]:
        pairs: dict[Any, Any] = {}
        while not self.skip("}"):
            # Long numbers can be chosen to collide in a dict, which takes quadratic time.
            if not (self.kind == "string" or (self.kind == "number" and len(self.token) < 19)):
                raise NotLiteral
            key = self.value()
            self.expect(":")
            _put(pairs, key, self.value(depth, OBJECT_WORDS))
            self.end_item("}")
        return pairs


def _put(pairs: dict[Any, Any], key: object, value: object) -> None:
    if pairs.setdefault(key, value) != value:
        raise ParseError(f"{key!r:.60} is given two values. Write the Action again with one.")


def _number(token: str) -> int | float:
    is_float = "x" not in token.lower() and any(mark in token for mark in ".eE")
    try:
        number = float(token) if is_float else int(token, base=0)
    except ValueError:  # 007, 1.2.3, 5km
        raise NotLiteral from None
    if abs(number) == math.inf:
        raise NotLiteral
    return number


def _content(string: str) -> str:
    """A string without its quotes. An unknown escape, like the one in "\\d+", stays as written."""
    is_raw = string[0] in "rR"
    string = string.lstrip("rR")
    width = 3 if string.startswith(('"""', "'''")) else 1
    content = string[width:-width]
    if is_raw or "\\" not in content:
        return content
    content = ESCAPES.sub(_unescape, content)
    try:  # JSON writes an emoji as two escapes, which this joins
        return content.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise ParseError("A \\u escape is half a character. Write the character itself.") from None


def _unescape(found: re.Match[str]) -> str:
    escapes = found[0]
    return escapes[1] if escapes[1] in "/“”" else codecs.unicode_escape_decode(escapes)[0]
