"""The agent loop: ask the model, run its calls, show it the results, and ask again."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from reactkit.agent.context import ContextPolicy, keep_everything
from reactkit.agent.dispatch import Dispatcher, Guard, Hook
from reactkit.agent.mistakes import listed
from reactkit.agent.observation import MAX_CHARS
from reactkit.agent.protocols import Protocol, protocol_named
from reactkit.agent.registry import ToolRegistry, Tools
from reactkit.agent.reply import Message, Reply
from reactkit.agent.stopping import StopCondition
from reactkit.agent.trace import Result, Trace, Turn

INTERRUPTED = "Error: The run was interrupted before this call gave a result."


class AgentLoop:
    """A model and some tools. After any run, even one that raised, `trace` says what happened."""

    def __init__(
        self,
        client: Any,
        tools: Tools = (),
        *,
        protocol: str | Protocol = "text",
        model: str = "toy",
        settings: Mapping[str, Any] | None = None,  # more fields for every request
        instructions: str = "",
        max_turns: int = 10,
        stop_when: Sequence[StopCondition] = (),
        guards: Sequence[Guard] = (),
        hooks: Sequence[Hook] = (),
        context: ContextPolicy = keep_everything,
        together: Collection[str] = (),
        max_tool_calls_per_turn: int | None = None,
        max_observation_chars: int = MAX_CHARS,
    ) -> None:
        if max_turns < 1:
            raise ValueError(f"max_turns must be at least 1, not {max_turns}.")
        self.client = client
        self.tools = tools if isinstance(tools, ToolRegistry) else ToolRegistry(tools)
        self.protocol = protocol_named(protocol) if isinstance(protocol, str) else protocol
        self.settings = {"model": model, **(settings or {})}
        self.instructions = instructions
        self.max_turns = max_turns
        self.stop_when = listed("stop_when", stop_when)
        self.context = context
        self.dispatcher = Dispatcher(
            self.tools, guards, together, max_tool_calls_per_turn, max_observation_chars, hooks
        )
        self.messages: list[Message] = []
        self.trace = Trace("")

    def run(self, task: str) -> Trace:
        """Work on a new task until something stops the run."""
        self.messages = [{"role": "user", "content": task}]
        self.trace = Trace(task)
        return self.resume()

    def resume(self, note: str = "") -> Trace:
        """Go on for up to `max_turns` more turns. A note is a correction or a follow-up."""
        if not self.messages:
            raise RuntimeError("There is no run to resume. Call run(task) first.")
        if note:
            self.messages.append({"role": "user", "content": note})
            self.trace.notes.append((len(self.trace.turns), note))
        elif self.trace.stop_reason == "finished":
            return self.trace
        self.trace.stop_reason = None
        try:
            self.trace.stop_reason = self._loop()
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            self.trace.stop_reason = "interrupted" if interrupted else "error"
            raise
        return self.trace

    def _loop(self) -> str:
        """Take turns, and return the reason for stopping."""
        for _ in range(self.max_turns):
            reply = self._take_turn().reply
            if reply.halt:
                return reply.halt
            if reply.answer is not None:
                return "finished"
            for condition in self.stop_when:
                if reason := condition(self.trace):
                    return reason
        return "max_turns"

    def _take_turn(self) -> Turn:
        started = time.monotonic()
        self.messages = self.context(self.messages, self._aside)
        reply = self._ask(self.messages)
        # Every call needs a result, so start with the one that is true if we are interrupted.
        results = [Result(call, INTERRUPTED, "missing") for call in reply.calls]
        try:
            for place, result in self.dispatcher.run(reply.calls, self.trace):
                results[place] = result
        finally:
            turn = Turn(reply, tuple(results), time.monotonic() - started)
            self.trace.turns.append(turn)
            self.messages += [*reply.messages, *self.protocol.report(turn)]
        return turn

    def _ask(self, messages: list[Message]) -> Reply:
        return self.protocol.ask(
            self.client, self.instructions, messages, self.tools, self.settings
        )

    def _aside(self, messages: list[Message]) -> str:
        """A request for the context policy. It is no turn and runs no call, but it is paid for."""
        reply = self._ask(messages)
        self.trace.asides.append((len(self.trace.turns), reply))
        return reply.prose
