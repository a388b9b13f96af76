"""Offer the model a few tools from a large catalogue, and a tool that finds more."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reactkit.agent.history import without_thinking
from reactkit.agent.loop import AgentLoop
from reactkit.agent.registry import ToolRegistry, Tools
from reactkit.agent.reply import Message, Reply
from reactkit.agent.tool import Tool
from reactkit.agent.trace import Turn
from reactkit.toolbox.router import Router, check_k


def with_catalogue(agent: AgentLoop, catalogue: Tools | Router, k: int = 5) -> AgentLoop:
    """Change the agent so that each run gets its own tools, `find_tools`, and the best `k` others.

    It returns the same agent. Guards and hooks see a found tool as they see any other.
    """
    router = catalogue if isinstance(catalogue, Router) else Router(catalogue)
    offer = agent.tools = Offer(agent.tools, router, k)
    agent.dispatcher = replace(agent.dispatcher, tools=offer)
    agent.protocol = Routed(agent, offer)
    return agent


class Routed:
    """The agent's own protocol, with the offer made ready before each request."""

    def __init__(self, agent: AgentLoop, offer: "Offer") -> None:
        self.agent, self.offer, self.protocol = agent, offer, agent.protocol
        self._run, self._offered = agent.trace, list[Tool]()

    def ask(
        self,
        client: Any,
        instructions: str,
        messages: list[Message],
        tools: ToolRegistry,
        settings: Mapping[str, Any],
    ) -> Reply:
        if self.agent.trace is not self._run:
            self._run = self.agent.trace
            self.offer.start(self._run.task)
        if list(tools) != self._offered:  # thinking is signed for the tools that it saw
            self._offered = list(tools)
            messages = without_thinking(messages)
            # In place, because a context policy that is asking for a summary holds this list.
            self.agent.messages[:] = without_thinking(self.agent.messages)
        return self.protocol.ask(client, instructions, messages, tools, settings)

    def report(self, turn: Turn) -> list[Message]:
        return self.protocol.report(turn)


class Offer(ToolRegistry):
    """The tools that the model can see now. During a run it only grows, and only at its end."""

    def __init__(self, own: ToolRegistry, router: Router, k: int) -> None:
        check_k(k)
        super().__init__([*own, Tool.of(self.find_tools)])
        if clash := next((tool.name for tool in self if tool.name in router.catalogue), None):
            raise ValueError(f"The agent and the catalogue both have a tool named {clash!r}.")
        self.router, self.k = router, k
        self._found: list[str] = []

    def start(self, task: str) -> None:
        """Put back what the last run found, and take the best tools for this one."""
        while self._found:
            del self._tools[self._found.pop().casefold()]
        self._take(task)

    def find_tools(self, query: str) -> str:
        """Find more tools, when none of yours fits. Say in a few words what you need to do."""
        if names := self._take(query):
            return f"You can now call: {', '.join(names)}."
        return "No tool matches. Try other words."

    def _take(self, query: str) -> list[str]:
        names = self.router(query, self.k)
        for name in names:
            if name not in self:
                self.add(self.router.catalogue[name])
                self._found.append(name)
        return names
