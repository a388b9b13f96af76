"""OpenAI's Responses: POST /v1/responses. It is the one API that remembers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reactkit.toy.prompt import Entry, Prompt
from reactkit.toy.store import Store
from reactkit.toy.wire.content import join_turns
from reactkit.toy.wire.effort import check_temperature, thinks
from reactkit.toy.wire.errors import ApiError, check_size
from reactkit.toy.wire.exchange import CREATED, Json, Output, Request
from reactkit.toy.wire.fields import Field
from reactkit.toy.wire.items import (
    VENDOR,
    Item,
    Reading,
    check_call_pairs,
    check_reasoning_pairs,
    read_item,
    read_items,
)
from reactkit.toy.wire.repeats import Rereader
from reactkit.toy.wire.responses_stream import stream_response
from reactkit.toy.wire.seal import seal
from reactkit.toy.wire.tools import read_openai_choice, read_openai_tool

SUMMARIES = ("auto", "concise", "detailed")


@dataclass(frozen=True, slots=True)
class Conversation:
    """All that led to a stored response, and the response. Instructions are not kept."""

    entries: tuple[Entry, ...] = ()
    size: int = 0  # in bytes, as it was sent


class Responses:
    def __init__(self) -> None:
        self._conversations = Store[Conversation](max_count=1000)
        self._items = Store[Item](max_count=4000)
        self._input = Rereader[Reading]()

    def read(self, body: Field) -> Request:
        thinking = thinks(body, body["reasoning"]["effort"])
        check_temperature(body["temperature"], thinking)
        if summary := body["reasoning"]["summary"]:
            summary.one_of(SUMMARIES)
        stores = body["store"].get(bool, True)
        earlier = self._earlier(body["previous_response_id"])
        recall = self._items.get if stores else lambda _: None
        items, said = read_items(body["input"], recall, self._input)
        recalled = sum(item.stored_size for item in items)
        check_size(recalled)  # a short list of ids can stand for a great deal of text
        if stores:
            check_reasoning_pairs(items, recall)
        entries = earlier.entries + said
        check_call_pairs(entries)

        instructions = body["instructions"].get(str, "")
        tools = tuple(map(read_openai_tool, _functions(body)))
        prompt = Prompt(
            (Entry("system", instructions), *entries) if instructions else entries,
            tools,
            read_openai_choice(body["tool_choice"], tools, lambda choice: choice["name"]),
            parallel=body["parallel_tool_calls"].get(bool, True),
            reasons=thinking,
        )

        def write(output: Output) -> Json:
            reply = _write(body, prompt, output)
            if stores:
                size = earlier.size + recalled + len(json.dumps(body["input"].value))
                self._remember(Conversation(entries, size), reply)
            return reply

        return Request(prompt, write, thinking, body["max_output_tokens"].at_least(1))

    def overflow(self, tokens: int, window: int) -> ApiError:
        message = "Your input exceeds the context window of this model."
        return ApiError(message, "input", "context_length_exceeded")

    def stream(self, reply: Json, body: Field) -> Iterator[str]:
        return stream_response(reply)

    def _earlier(self, previous: Field) -> Conversation:
        found = self._conversations.get(previous.need(str)) if previous else Conversation()
        if found is None:
            message = f"Previous response with id '{previous.value}' not found."
            raise ApiError(message, previous.path, "previous_response_not_found")
        return found

    def _remember(self, before: Conversation, reply: Json) -> None:
        said, size, reasoning_id = [], before.size, ""
        for sent in reply["output"]:
            item, item_size = read_item(Field(sent), self._items.get), len(json.dumps(sent))
            stored = replace(item, reasoning_id=reasoning_id, stored_size=item_size)
            self._items.put(item.id, stored, item_size)
            reasoning_id = item.id if item.kind == "reasoning" else reasoning_id
            said.append(item.entry)
            size += item_size
        after = Conversation(before.entries + join_turns(said), size)
        self._conversations.put(reply["id"], after, size)


def _functions(body: Field) -> list[Field]:
    """The toy has no hosted tools, such as web search, so it leaves them unused."""
    return [tool for tool in body["tools"].each() if tool["type"].need(str) == "function"]


def _write(body: Field, prompt: Prompt, output: Output) -> Json:
    cut_off, usage = output.finish == "cut_off", output.usage
    items = list(_output_items(output, prompt.reasons, bool(body["reasoning"]["summary"])))
    if cut_off and items and "status" in items[-1]:
        items[-1]["status"] = "incomplete"
    return {
        "id": f"resp_{output.id}",
        "object": "response",
        "created_at": CREATED,
        "model": body["model"].value,
        "status": "incomplete" if cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
        "output": items,
        "previous_response_id": body["previous_response_id"].value,
        "parallel_tool_calls": prompt.parallel,
        "tool_choice": body["tool_choice"].value or "auto",
        "tools": [tool.value for tool in _functions(body)],
        "usage": {
            "input_tokens": usage.input_tokens,
            "input_tokens_details": {
                "cached_tokens": usage.cached_tokens,
                "cache_write_tokens": output.cache_written,
            },
            "output_tokens": usage.output_tokens,
            "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
            "total_tokens": usage.total_tokens,
        },
    }


def _output_items(output: Output, reasons: bool, summarise: bool) -> Iterator[Json]:
    if output.reasoning:
        shown = summarise and output.summary
        yield {
            "type": "reasoning",
            "id": f"rs_{output.id}",
            "summary": [{"type": "summary_text", "text": output.summary}] if shown else [],
            "encrypted_content": seal(VENDOR, output.reasoning),
        }
    if output.text or output.finish == "refused":
        part: Json = {"type": "output_text", "text": output.text, "annotations": []}
        if output.finish == "refused":
            part = {"type": "refusal", "refusal": output.text}
        message = {"type": "message", "id": f"msg_{output.id}", "role": "assistant"}
        if reasons:
            message["phase"] = "commentary" if output.calls else "final_answer"
        yield message | {"status": "completed", "content": [part]}
    for place, call in enumerate(output.calls):
        yield {
            "type": "function_call",
            "id": f"fc_{output.id}{place}",
            "call_id": call.id,
            "name": call.name,
            "arguments": call.arguments,
            "status": "completed",
        }
