"""The messages protocol: Anthropic's Messages API. A reply is a list of blocks, thinking too."""

from collections.abc import Mapping
from typing import Any

from reactkit.agent.protocols.names import LegalNames
from reactkit.agent.protocols.native import complaint, conclude
from reactkit.agent.protocols.sending import send
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.reply import Call, Message, Reply, Usage
from reactkit.agent.trace import Result, Turn

MAX_TOKENS = 16_000  # this API needs a cap, and thinking counts towards it


class MessagesProtocol:
    def ask(
        self,
        client: Any,
        instructions: str,
        messages: list[Message],
        tools: ToolRegistry,
        settings: Mapping[str, Any],
    ) -> Reply:
        names = LegalNames(tools)
        request = {"max_tokens": MAX_TOKENS, **settings}
        if instructions:
            request["system"] = instructions
        if tools:
            request["tools"] = [
                {"name": name, "description": tool.description, "input_schema": tool.parameters}
                for name, tool in names.offered.items()
            ]
        return _read(send(client, "messages", request, messages=messages), names)

    def report(self, turn: Turn) -> list[Message]:
        blocks = [_result_block(result) for result in turn.results]
        return [{"role": "user", "content": blocks}] if blocks else complaint(turn)


def _read(response: Any, names: LegalNames) -> Reply:
    blocks, usage = response.content, _usage(response.usage)
    text = "".join(block.text for block in blocks if block.type == "text")
    thought = "\n".join(block.thinking for block in blocks if block.type == "thinking").strip()
    # Every block goes back untouched. The service checks the signature on each thinking block.
    replay = ({"role": "assistant", "content": [block.to_dict() for block in blocks]},)
    match response.stop_reason:
        case "refusal":
            return Reply(text=text, halt="refused", usage=usage)
        case "max_tokens" | "model_context_window_exceeded":
            return Reply(text=text, halt="cut_off", usage=usage)
        case "schema_enforcement_failed":
            return Reply(text=text, problem="Your reply did not fit its schema.", usage=usage)
        case "pause_turn":  # the service took a break: hand the reply back, and it goes on
            return Reply(thought, text=text, usage=usage, messages=replay)
    calls = tuple(
        Call(names.true_name(block.name), kwargs=block.input, id=block.id)
        for block in blocks
        if block.type == "tool_use"
    )
    return conclude(Reply(thought, calls, text=text, usage=usage, messages=replay))


def _result_block(result: Result) -> Message:
    block: Message = {"type": "tool_result", "tool_use_id": result.call.id, "content": result.text}
    return block | {"is_error": True} if result.is_error else block


def _usage(usage: Any) -> Usage:
    # Unlike OpenAI, Anthropic leaves cached tokens out of `input_tokens`.
    cached = usage.cache_read_input_tokens or 0
    return Usage(
        usage.input_tokens + cached + (usage.cache_creation_input_tokens or 0),
        usage.output_tokens,
        cached,
        getattr(usage.output_tokens_details, "thinking_tokens", 0),
    )
