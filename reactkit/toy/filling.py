"""What a tool's schema says, and how values go into its own parameters."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from reactkit.agent.reply import Call
from reactkit.toy import words
from reactkit.toy.english.roles import ARGUMENTS, NUMERIC
from reactkit.toy.prompt import ToolSpec

FINISHING = re.compile(
    r"(?:\w+__)?(?:finish\w*|final_?answer|submit(?:_answer)?|done|send_message)"
)


def parameters(tool: ToolSpec) -> dict[str, dict[str, Any]]:
    """Each parameter's schema. JSON Schema also allows a bare `true` there."""
    found = tool.parameters.get("properties") or {}
    return {name: schema if isinstance(schema, dict) else {} for name, schema in found.items()}


def kind(schema: Mapping[str, Any]) -> str:
    """The type of a parameter, null aside."""
    return next((name for name in _types(schema) if name != "null"), "")


def verbs(tool: ToolSpec) -> str:
    """The words that say what it does: its name, and the first of its description."""
    return f"{tool.name} {tool.description.partition(' ')[0]}"


def is_finish(tool: ToolSpec) -> bool:
    if tool.name == "send_message" and "user" not in tool.description.lower():
        return False  # it writes to someone else
    return bool(FINISHING.fullmatch(tool.name.lower()))


def fill(tool: ToolSpec, values: Mapping[str, Any], thought: str = "") -> Call:
    return filler(tool, values)(values, thought)


type Filler = Callable[[Mapping[str, Any], str], Call]  # from values and a thought to a call


def filler(tool: ToolSpec, values: Collection[str]) -> Filler:
    """Put each value in the parameter whose name is most like its own, and the rest in order."""
    if "properties" not in tool.parameters:
        return lambda given, _: Call(tool.name, kwargs=dict(given))
    schemas = parameters(tool)
    free = [name for name in schemas if not _is_aside(name)]
    free.sort(key=lambda name: name not in tool.parameters.get("required", ()))
    alike = {(v, p): likeness(v, p, schemas[p]) for v in values for p in free}
    sources: dict[str, str] = {}  # a parameter, and the name of its value
    for value, name in sorted(alike, key=lambda pair: -alike[pair]):
        if value not in sources.values():
            sources.setdefault(name, value)
    required = tool.parameters.get("required", ())
    kinds = {
        name: kind(schema)
        for name, schema in schemas.items()
        if name in sources or (name in required and _has_fallback(name, schema))
    }

    def call(given: Mapping[str, Any], thought: str) -> Call:
        kwargs = {
            name: _cast(given[sources[name]], wanted)
            if name in sources
            else _fallback(tool, name, thought)
            for name, wanted in kinds.items()
        }
        return Call(tool.name, kwargs=kwargs)

    return call


def needed(tool: ToolSpec) -> list[str]:
    """The parameters whose values must come from the task."""
    required = tool.parameters.get("required", ())
    return [n for n, s in parameters(tool).items() if n in required and not _has_fallback(n, s)]


def takes(tool: ToolSpec, count: int) -> bool:
    """Can the tool be called with this many values?"""
    if "properties" not in tool.parameters:
        return True  # the prompt does not show its parameters
    return len(needed(tool)) <= count <= len(parameters(tool))


def is_numeric(schema: Mapping[str, Any]) -> bool:
    return kind(schema) in ("integer", "number")


def likeness(value: str, name: str, schema: Mapping[str, Any]) -> int:
    """How well a parameter suits a value. Its last word counts most: `file_text` is a text."""
    usual = words.stems(ARGUMENTS.get(value, "")) or words.meanings(value)
    parts = [not usual.isdisjoint(words.stems(part)) for part in words.WORD.findall(name)]
    named = 4 * (value == name) + 2 * any(parts) + any(parts[-1:])
    typed = 4 * (1 if value in NUMERIC else -1) if is_numeric(schema) and value in ARGUMENTS else 0
    return named + typed + words.mentions(str(schema.get("description", "")), value)


def _cast(value: Any, wanted: str) -> Any:
    match wanted:
        case "string":
            return str(value)
        case "integer" | "number" if type(value) is not int and words.NUMBER.fullmatch(str(value)):
            return words.number(str(value))
        case "array" if not isinstance(value, list):
            return [value]
    return value


def _types(schema: Mapping[str, Any]) -> list[str]:
    options = schema["anyOf"] if isinstance(schema.get("anyOf"), list) else [schema]
    found = [option.get("type", "") for option in options if isinstance(option, Mapping)]
    return [name for names in found for name in (names if isinstance(names, list) else [names])]


def _is_aside(name: str) -> bool:
    """Some loops add a parameter for the model's thoughts, or for asking to go on."""
    return bool(re.search(r"thought|thinking|reasoning|heartbeat", name))


def _has_fallback(name: str, schema: Mapping[str, Any]) -> bool:
    return _is_aside(name) or "default" in schema or bool({"null", "boolean"} & {*_types(schema)})


def _fallback(tool: ToolSpec, name: str, thought: str) -> Any:
    schema = parameters(tool).get(name, {})
    if "heartbeat" in name:
        return not is_finish(tool)
    if _is_aside(name):
        return thought
    return schema.get("default", False if kind(schema) == "boolean" else None)
