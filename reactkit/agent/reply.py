"""What a model said in one turn, in the same shape for every protocol."""

from dataclasses import dataclass, field
from typing import Any, Literal

type Message = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    """A request to run one tool."""

    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    id: str = field(default="", compare=False, repr=False)  # a repeated call is an equal call
    problem: str = field(default="", repr=False)  # why its arguments could not be read

    def __str__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.kwargs.items())
        return f"{self.name}({', '.join([*map(repr, self.args), *named])})"


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens read and written. Cached tokens are part of the input, reasoning of the output."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
        )


@dataclass(frozen=True, slots=True)
class Reply:
    """A thought, and then either tool calls or the final answer."""

    thought: str = ""
    calls: tuple[Call, ...] = ()
    answer: str | None = None
    text: str = field(default="", repr=False)  # the visible words, as the model wrote them

    # A protocol fills in the rest.
    problem: str = field(default="", repr=False)  # why the reply could not be read
    halt: Literal["cut_off", "refused"] | None = field(default=None, repr=False)
    usage: Usage = field(default=Usage(), repr=False)
    messages: tuple[Message, ...] = field(default=(), repr=False)  # what to send back next turn

    @property
    def prose(self) -> str:
        """The answer, with or without its label; or "" if the reply is a step, or is not whole."""
        return "" if self.calls or self.halt else self.answer or self.text
