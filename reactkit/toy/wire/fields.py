"""Reading a request that may have any shape. A wrong one is a 400 that names the place."""

from collections.abc import Collection
from typing import Any

from reactkit.toy.wire.errors import ApiError

KINDS = {
    dict: "an object",
    list: "an array",
    str: "a string",
    int: "an integer",
    float: "a decimal",
    bool: "a boolean",
    type(None): "null",
}


class Field:
    """A JSON value that knows where it is. A missing value and null are the same."""

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: Any, parent: "Field | None" = None, key: str | int = "") -> None:
        self.value, self.parent, self.key = value, parent, key

    def __getitem__(self, key: str) -> "Field":
        if type(self.value) is dict:  # this is the busiest line of a long run
            return Field(self.value.get(key), self, key)
        return Field(None if self.value is None else self.need(dict), self, key)

    def __bool__(self) -> bool:
        return self.value is not None

    def need[T](self, kind: type[T]) -> T:
        value = self.value
        if type(value) is kind:  # not isinstance: to Python, True is an integer
            return value
        raise self.wrong_type(KINDS[kind])

    def get[T, D](self, kind: type[T], default: D) -> T | D:
        return default if self.value is None else self.need(kind)

    def each(self, start: int = 0) -> list["Field"]:
        """The members of an array that may be left out."""
        return [Field(value, self, n) for n, value in enumerate(self.get(list, ())[start:], start)]

    def filled(self) -> "Field":
        """An array that must have at least one member."""
        if not self.need(list):
            raise self.invalid("Expected an array with minimum length 1.", "empty_array")
        return self

    def one_of(self, choices: Collection[str], default: str | None = None) -> str:
        value = self.need(str) if default is None else self.get(str, default)
        if value not in choices:
            raise self.invalid(f"Supported values are: {', '.join(map(repr, choices))}.")
        return value

    def at_least(self, least: int) -> int | None:
        number = self.get(int, None)
        if number is not None and number < least:
            raise self.invalid(f"Expected a value >= {least}.", "integer_below_min_value")
        return number

    @property
    def path(self) -> str:
        """The place as OpenAI writes it: `messages[2].content`."""
        if self.parent is None:
            return ""
        step = f"[{self.key}]" if isinstance(self.key, int) else f".{self.key}"
        return (self.parent.path + step).removeprefix(".")

    @property
    def dotted(self) -> str:
        """The place as Anthropic writes it: `messages.2.content`."""
        return self.path.replace("[", ".").replace("]", "")

    def invalid(self, reason: str, code: str = "invalid_value") -> ApiError:
        return ApiError(f"Invalid '{self.path}': {reason}", self.path, code)

    def wrong_type(self, expected: str) -> ApiError:
        if self.value is None:
            message = f"Missing required parameter: '{self.path}'."
            return ApiError(message, self.path, "missing_required_parameter")
        got = KINDS[type(self.value)]
        message = f"Invalid type for '{self.path}': expected {expected}, but got {got} instead."
        return ApiError(message, self.path, "invalid_type")
