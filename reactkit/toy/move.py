"""What the model has understood of a request, and what it has decided to do."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from reactkit.agent.reply import Call
from reactkit.toy.prompt import ToolSpec


class Step(NamedTuple):
    """A call in the history, with its result."""

    call: Call
    observation: str
    failed: bool = False
    forgotten: bool = False  # the reasoning that led to it was not handed back


@dataclass(frozen=True, slots=True)
class Situation:
    """The task in hand, and all that has happened since it was set."""

    task: str
    tools: tuple[ToolSpec, ...] = ()
    steps: tuple[Step, ...] = ()
    turns: int = 0  # replies so far
    nudged_at: int | None = None  # how many steps there were when the user last stepped in
    before: str = ""  # the task before this one
    result: str = ""  # and its answer
    seed: str = ""  # the same on every turn of a run
    progress: str = ""  # what the summaries and notes say, apart from their results
    given: str = ""  # with no tools: the prompt's own text, which may state facts


@dataclass(frozen=True, slots=True)
class Move:
    """One reply, before it is put into words. It has calls, an answer, or only a thought."""

    thought: str = ""
    calls: tuple[Call, ...] = ()  # every argument is in `kwargs`
    answer: str | None = None
    failed: bool = False  # the answer admits that the task was not done
    careful: bool = False  # it follows an error, so quirks leave it alone
    guess: str = ""  # what the model imagines that the first call will return
    invents: bool = False  # it writes that guess down as if it were the observation
    mess: str = ""  # a key of `writing.MESSES`
    refused: bool = False
    seen: Situation = field(default=Situation(""), repr=False)

    @property
    def arguments(self) -> dict[str, Any]:
        """A copy of the first call's arguments; empty if there is no call."""
        return dict(self.calls[0].kwargs) if self.calls else {}

    def with_arguments(self, arguments: dict[str, Any]) -> Self:
        """The same move, with other arguments in its first call."""
        first = [replace(call, kwargs=arguments) for call in self.calls[:1]]
        return replace(self, calls=(*first, *self.calls[1:]))
