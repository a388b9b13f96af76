"""The chat protocol: Chat Completions, with tool calls as data instead of text."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reactkit.agent.arguments import call_from_json
from reactkit.agent.protocols.completions import complete
from reactkit.agent.protocols.names import LegalNames
from reactkit.agent.protocols.native import complaint, conclude
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Call, Message, Reply
from reactkit.agent.tool import Tool
from reactkit.agent.trace import Turn


class ChatProtocol:
    def ask(
        self,
        client: Any,
        instructions: str,
        messages: list[Message],
        tools: ToolRegistry,
        settings: Mapping[str, Any],
    ) -> Reply:
        names = LegalNames(tools)
        request = dict(settings)
        if tools:
            request["tools"] = [_offer(name, tool) for name, tool in names.offered.items()]
        system = [{"role": "system", "content": instructions}] if instructions else []
        reply = complete(client, [*system, *messages], request)
        if reply.halt:
            return reply

        [message] = reply.messages
        calls = tuple(_read_call(call, names) for call in message.get("tool_calls") or ())
        # OpenAI shows no reasoning on this API. Other servers do, under one of two names.
        thought = message.get("reasoning_content") or message.get("reasoning") or ""
        return conclude(replace(reply, thought=thought, calls=calls))

    def report(self, turn: Turn) -> list[Message]:
        return complaint(turn) or [
            {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
            for result in turn.results
        ]


def _offer(name: str, tool: Tool) -> Message:
    function = {"name": name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _read_call(call: Message, names: LegalNames) -> Call:
    function = call["function"]
    return call_from_json(names.true_name(function["name"]), function.get("arguments"), call["id"])
