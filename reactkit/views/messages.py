"""A message buffer as the model sees it, in the shape of any of the four protocols."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from reactkit.views.card import Kind, Line, Section, card
from reactkit.views.view import View, counted

type Fields = Mapping[str, Any]

# Fields that only the model's service can read. Their start and their size say enough.
OPAQUE = {"encrypted_content", "signature", "thought_signature", "data"}
OPAQUE_CHARS = 16
QUIET = {"role", "type", "id", "status", "annotations", "logprobs"}  # bookkeeping, not content
KINDS: dict[str, Kind] = {
    "function_call": "call",
    "tool_use": "call",
    "function_call_output": "result",
    "tool_result": "result",
    "reasoning": "thought",
    "thinking": "thought",
    "redacted_thinking": "thought",
}
TEXT_BLOCKS = {"text", "input_text", "output_text", "summary_text", "reasoning_text"}


def show_messages(messages: Iterable[object]) -> View:
    """Chat messages, Responses items or Messages turns: dicts, or the SDKs' own objects."""
    if isinstance(messages, str | Mapping):
        raise TypeError("show_messages takes a list of messages. Put a single message in [ ].")
    sections = [_section(_fields(message)) for message in messages]
    return card(sections, figures=counted(len(sections), "message"))


def _fields(message: object) -> Fields:
    fields = message.to_dict() if hasattr(message, "to_dict") else message
    if not isinstance(fields, Mapping):
        raise TypeError(f"A message must be a dict, not {type(message).__name__}: {message!r:.80}")
    return fields


def _section(message: Fields) -> Section:
    role = message.get("role")
    if role is None:  # a Responses item has a type in place of a role
        return Section("item", list(_block(message)), message.get("type") == "function_call_output")
    if "tool_call_id" in message:
        lines = [Line("content", _text(message.get("content")), "result")]
    else:
        lines = list(_content(message.get("content")))
    for call in map(_fields, message.get("tool_calls") or ()):
        lines.append(Line("tool_calls", _call(call.get("function", call)), "call"))
        lines += _others(call, shown={"function"}, keep={"id"})
    lines += _others(message, shown={"content", "tool_calls"})
    return Section(str(role), lines or [Line("", "(empty)", "raw")], role != "assistant")


def _content(content: object) -> Iterator[Line]:
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, Mapping) or hasattr(block, "to_dict"):
            yield from _block(_fields(block))
        elif block not in (None, ""):
            yield Line("", _text(block), "raw")


def _block(block: Fields) -> Iterator[Line]:
    name = str(block.get("type", "(no type)"))
    kind = KINDS.get(name, "raw")
    if name in TEXT_BLOCKS:
        yield Line("", _text(block.get("text")), "raw")
    elif kind == "call":
        yield Line(name, _call(block), kind)
        # A Responses call has two ids, and only `call_id` ties it to its result.
        keep = () if "call_id" in block else {"id"}
        yield from _others(block, {"name", "arguments", "input"}, keep)
    else:
        body = next(
            (key for key in ("summary", "thinking", "output", "content") if key in block), ""
        )
        yield Line(
            name, _text(block.get(body)) or "(empty)", "error" if block.get("is_error") else kind
        )
        yield from _others(block, {body})


def _call(call: Fields) -> str:
    return f"{call.get('name')} {_text(call.get('arguments', call.get('input')))}"


def _others(fields: Fields, shown: set[str], keep: Iterable[str] = ()) -> Iterator[Line]:
    """Every field that is left, so that nothing the model reads is hidden."""
    hidden = shown | QUIET.difference(keep)
    for name, value in _shorten(fields).items():
        if name not in hidden and value not in (None, "", []) and value is not False:
            yield Line(name, _text(value), "raw")


def _text(value: object) -> str:
    match value:
        case None | []:
            return ""
        case str():
            return value
        case {"type": str(name), "text": str(text)} if name in TEXT_BLOCKS:
            return text
        case list() if all(isinstance(part, Mapping) and "type" in part for part in value):
            return "\n".join(_text(_shorten(part)) for part in value)
    return json.dumps(value, ensure_ascii=False, default=str)


def _shorten(value: Any, name: str = "") -> Any:
    if isinstance(value, Mapping):
        return {key: _shorten(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_shorten(inner) for inner in value]
    if name in OPAQUE and isinstance(value, str) and len(value) > 2 * OPAQUE_CHARS:
        return f"{value[:OPAQUE_CHARS]}… ({len(value):,} characters)"
    return value
