"""One Chat Completions request. The text and chat protocols both travel in it."""

from collections.abc import Mapping
from typing import Any

from reactkit.agent.protocols.sending import send
from reactkit.agent.reply import Message, Reply, Usage


def complete(client: Any, messages: list[Message], settings: Mapping[str, Any]) -> Reply:
    """The assistant's message, not yet read for calls or an answer."""
    response = send(client, "chat.completions", settings, messages=messages)
    if not response.choices:  # some gateways put an error inside a 200
        raise RuntimeError(f"The service sent no reply: {getattr(response, 'error', 'no reason')}")
    choice, usage = response.choices[0], _usage(response.usage)
    text = choice.message.content or ""
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply(text=choice.message.refusal or text, halt="refused", usage=usage)
    if choice.finish_reason == "length":
        return Reply(text=text, halt="cut_off", usage=usage)
    return Reply(text=text, usage=usage, messages=(choice.message.to_dict(),))


def _usage(usage: Any) -> Usage:
    if usage is None:
        return Usage()
    return Usage(
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
        getattr(usage.prompt_tokens_details, "cached_tokens", 0) or 0,
        getattr(usage.completion_tokens_details, "reasoning_tokens", 0) or 0,
    )
