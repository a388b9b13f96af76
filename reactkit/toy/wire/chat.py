"""OpenAI's Chat Completions: POST /v1/chat/completions."""

from collections.abc import Iterator
from functools import partial

from reactkit.agent.arguments import call_from_json
from reactkit.agent.reply import Call
from reactkit.toy.prompt import Entry, Prompt
from reactkit.toy.wire.content import read_text
from reactkit.toy.wire.effort import check_temperature, thinks
from reactkit.toy.wire.errors import ApiError
from reactkit.toy.wire.events import event, pieces
from reactkit.toy.wire.exchange import CREATED, Json, Output, Request, is_reasoning_model
from reactkit.toy.wire.fields import Field
from reactkit.toy.wire.repeats import Rereader
from reactkit.toy.wire.tools import read_openai_choice, read_openai_tool

ROLES = ("system", "developer", "user", "assistant", "tool")
PARTS = ("text", "refusal", "image_url", "input_audio", "file")
FINISH_REASONS = {"calls": "tool_calls", "cut_off": "length"}
MAX_STOPS = 4


class Chat:
    def __init__(self) -> None:
        self._messages = Rereader[tuple[Entry, ...]]()

    def read(self, body: Field) -> Request:
        thinking = thinks(body, body["reasoning_effort"])
        entries = self._messages.read(body["messages"].filled(), None, _read_messages)
        _check_pairs(entries)
        tools = tuple(read_openai_tool(_function(tool)) for tool in body["tools"].each())
        _check_settings(body, thinking)
        prompt = Prompt(
            entries,
            tools,
            read_openai_choice(
                body["tool_choice"], tools, lambda choice: choice["function"]["name"]
            ),
            parallel=body["parallel_tool_calls"].get(bool, True),
            seed=body["seed"].get(int, None),
        )
        cap = (body["max_completion_tokens"] or body["max_tokens"]).at_least(1)
        write = partial(_write, body["model"].value)
        return Request(prompt, write, thinking, cap, _read_stop(body["stop"]))

    def overflow(self, tokens: int, window: int) -> ApiError:
        message = (
            f"This model's maximum context length is {window} tokens. However, your messages "
            f"resulted in {tokens} tokens. Please reduce the length of the messages."
        )
        return ApiError(message, "messages", "context_length_exceeded")

    def stream(self, reply: Json, body: Field) -> Iterator[str]:
        chunk = reply | {"object": "chat.completion.chunk", "usage": None}
        choice = reply["choices"][0]
        steps = [(delta, None) for delta in _deltas(choice["message"])]
        for delta, reason in [*steps, ({}, choice["finish_reason"])]:
            yield event(
                chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
            )
        if body["stream_options"]["include_usage"].get(bool, False):
            yield event(chunk | {"choices": [], "usage": reply["usage"]})
        yield "data: [DONE]\n\n"


def _read_messages(known: tuple[Entry, ...] | None, new: list[Field]) -> tuple[Entry, ...]:
    return *(known or ()), *map(_read_message, new)


def _read_message(message: Field) -> Entry:
    role, content = message["role"].one_of(ROLES), message["content"]
    if role == "assistant":
        listed = message["tool_calls"]
        calls = tuple(map(_read_call, listed.filled().each())) if listed else ()
        content = content or message["refusal"] or content
        return Entry("assistant", read_text(content, PARTS) if content or not calls else "", calls)
    text = read_text(content, PARTS)
    if role == "tool":
        return Entry("tool", text, call_id=message["tool_call_id"].need(str))
    return Entry("user" if role == "user" else "system", text)


def _read_call(call: Field) -> Call:
    function = _function(call)
    name, arguments = function["name"].need(str), function["arguments"].need(str)
    return call_from_json(name, arguments, call["id"].need(str))


def _function(holder: Field) -> Field:
    """Tools and calls both keep their details one level down."""
    holder["type"].one_of(["function"])
    holder["function"].need(dict)
    return holder["function"]


def _read_stop(stop: Field) -> tuple[str, ...]:
    if isinstance(stop.value, str):
        return (stop.value,)
    if len(stop.each()) > MAX_STOPS:
        reason = f"Expected an array with maximum length {MAX_STOPS}."
        raise stop.invalid(reason, "array_above_max_length")
    return tuple(each.need(str) for each in stop.each())


def _check_pairs(entries: tuple[Entry, ...]) -> None:
    """Each call is answered by one tool message, before any other message."""
    waiting: dict[str, Call] = {}
    asked_at = 0
    for place, entry in enumerate([*entries, Entry("user")]):
        if entry.role == "tool":
            if not waiting.pop(entry.call_id, None):
                raise ApiError(
                    "Invalid parameter: messages with role 'tool' must be a response to a "
                    "preceeding message with 'tool_calls'.",  # the real service's spelling
                    f"messages.[{place}].role",
                )
        elif waiting:
            raise ApiError(
                "An assistant message with 'tool_calls' must be followed by tool messages "
                "responding to each 'tool_call_id'. The following tool_call_ids did not have "
                f"response messages: {', '.join(waiting)}",
                f"messages.[{asked_at}].role",
            )
        else:
            waiting, asked_at = {call.id: call for call in entry.calls}, place


def _check_settings(body: Field, thinking: bool) -> None:
    check_temperature(body["temperature"], thinking)
    advice = {"stop": "", "max_tokens": " Use 'max_completion_tokens' instead."}
    for name in advice:
        if body[name] and is_reasoning_model(body):
            message = f"Unsupported parameter: '{name}' is not supported with this model."
            raise ApiError(message + advice[name], name, "unsupported_parameter")
    if thinking and body["tools"].value:
        raise ApiError(
            f"Function tools with reasoning_effort are not supported for {body['model'].value} in "
            "/v1/chat/completions. Use /v1/responses, or set reasoning_effort to 'none'.",
            "reasoning_effort",
        )


def _write(model: str, output: Output) -> Json:
    message: Json = {"role": "assistant", "content": output.text}
    if output.finish == "refused":
        message |= {"content": None, "refusal": output.text}
    if output.calls:
        message["content"] = output.text or None
        message["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in output.calls
        ]
    reason, usage = FINISH_REASONS.get(output.finish, "stop"), output.usage
    return {
        "id": f"chatcmpl-{output.id}",
        "object": "chat.completion",
        "created": CREATED,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "total_tokens": usage.total_tokens,
            "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
            "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
        },
    }


def _deltas(message: Json) -> Iterator[Json]:
    yield {"role": "assistant", "content": None if message["content"] is None else ""}
    for key in ("content", "refusal"):
        yield from ({key: piece} for piece in pieces(message.get(key) or ""))
    for index, call in enumerate(message.get("tool_calls", ())):
        opening = call | {"function": call["function"] | {"arguments": ""}}
        yield {"tool_calls": [{"index": index, **opening}]}
        for piece in pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
