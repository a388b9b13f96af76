"""What the model reads and writes, whichever API carried it. The wire formats only translate."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from reactkit.agent.reply import Call
from reactkit.toy.tokens import TOKENS_PER_ENTRY, Section, count_tokens


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """A tool as the request offers it."""

    name: str
    description: str
    parameters: dict[str, Any] = field(hash=False)  # a JSON Schema


@dataclass(frozen=True)
class Entry:
    """One message. An assistant's reasoning, text and calls of one turn are one entry."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[Call, ...] = ()  # an assistant's native calls, with ids and named arguments
    reasoning: str = ""  # an assistant's private reasoning, if the request handed it back
    call_id: str = ""  # the call that a tool entry answers
    is_error: bool = False

    @cached_property  # the same entry comes again in every later request
    def section(self) -> Section:
        texts = self.reasoning, self.text, *map(str, self.calls)
        tokens = sum(map(count_tokens, texts)) + TOKENS_PER_ENTRY
        return Section(tokens, (self.role, self.call_id, *texts))


@dataclass(frozen=True, slots=True)
class Prompt:
    entries: tuple[Entry, ...]
    tools: tuple[ToolSpec, ...] = ()  # native tools; the text protocol lists its own in prose
    tool_choice: Literal["auto", "none", "required"] | ToolSpec = "auto"
    parallel: bool = True  # may one reply hold several calls?
    reasons: bool = False  # is there a reasoning channel that the caller can hand back?
    seed: int | None = None  # the request's own seed, mixed with the model's

    def sections(self) -> list[Section]:
        tools = tuple(t.name + t.description + json.dumps(t.parameters) for t in self.tools)
        listing = Section(sum(map(count_tokens, tools)), tools)
        return [listing, *[entry.section for entry in self.entries]]


@dataclass(frozen=True, slots=True)
class Completion:
    """The whole reply. The service adds ids, applies stop strings and the cap, and counts."""

    text: str = ""
    calls: tuple[Call, ...] = ()  # a call with a `problem` is sent as broken JSON, where it can be
    reasoning: str = ""  # private; it comes back in `Entry.reasoning` if the caller replays it
    summary: str = ""  # what the caller may read of the reasoning
    refused: bool = False  # then `text` is the refusal
