"""The responses protocol: OpenAI's Responses API. A reply is a list of items, reasoning too."""

from collections.abc import Mapping
from typing import Any

from reactkit.agent.arguments import call_from_json
from reactkit.agent.protocols.names import LegalNames
from reactkit.agent.protocols.native import complaint, conclude
from reactkit.agent.protocols.sending import send
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Message, Reply, Usage
from reactkit.agent.tool import Tool
from reactkit.agent.trace import Turn


class ResponsesProtocol:
    def ask(
        self,
        client: Any,
        instructions: str,
        messages: list[Message],
        tools: ToolRegistry,
        settings: Mapping[str, Any],
    ) -> Reply:
        names = LegalNames(tools)
        request = {"store": False, **settings}  # we hold the history, so the service need not
        if instructions:
            request["instructions"] = instructions
        if tools:
            request["tools"] = [_offer(name, tool) for name, tool in names.offered.items()]
        return _read(send(client, "responses", request, input=messages), names)

    def report(self, turn: Turn) -> list[Message]:
        return complaint(turn) or [
            {"type": "function_call_output", "call_id": result.call.id, "output": result.text}
            for result in turn.results
        ]


def _offer(name: str, tool: Tool) -> Message:
    return {
        "type": "function",
        "name": name,
        "description": tool.description,
        "parameters": tool.parameters,
        "strict": False,  # left unsaid, the service would try to make every parameter required
    }


def _read(response: Any, names: LegalNames) -> Reply:
    if response.status not in ("completed", "incomplete"):
        raise RuntimeError(f"The service sent no reply: {response.error or response.status}")
    items, usage = response.output, _usage(response.usage)
    said = [item for item in items if item.type == "message"]
    text = "\n".join(p.text for item in said for p in item.content if p.type == "output_text")
    refusals = [p.refusal for item in said for p in item.content if p.type == "refusal"]
    if refusals or getattr(response.incomplete_details, "reason", None) == "content_filter":
        return Reply(text="\n".join(refusals) or text, halt="refused", usage=usage)
    if response.status == "incomplete":
        return Reply(text=text, halt="cut_off", usage=usage)

    thought = "\n".join(p.text for item in items if item.type == "reasoning" for p in item.summary)
    calls = tuple(
        call_from_json(names.true_name(item.name), item.arguments, item.call_id)
        for item in items
        if item.type == "function_call"
    )
    # Every item goes back untouched. Without its reasoning, the model must work it out again.
    replay = tuple(item.to_dict() for item in items)
    return conclude(Reply(thought, calls, text=text, usage=usage, messages=replay))


def _usage(usage: Any) -> Usage:
    if usage is None:
        return Usage()
    return Usage(
        usage.input_tokens,
        usage.output_tokens,
        getattr(usage.input_tokens_details, "cached_tokens", 0) or 0,
        getattr(usage.output_tokens_details, "reasoning_tokens", 0) or 0,
    )
