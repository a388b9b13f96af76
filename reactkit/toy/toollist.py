"""Read the tools that a prompt lists in prose."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import Any

from reactkit.toy.prompt import ToolSpec

NAME = r"[A-Za-z_][\w.-]*\w"
ENTRY = re.compile(
    rf"[ \t]*+(?P<bullet>[-*•+]|\(?\d+[.)]|def |Tool:)?[ \t]*+[`*]*+(?P<name>{NAME})[`*]*"
    r"(?:\((?P<round>(?:[^()]|\([^()]*\))*)\)|\[(?P<square>[^\]]*)\]| \| (?P<pipe><?\w+>?))?[`*]*"
    r"(?: -> [\w\[\], |]+?(?=:| [-–—#]|$))?"
    r"(?:(?P<mark>[ \t]*+(?::|,|[-–—#]+ |=>|→)|(?<=[)\]]) |  )[ \t]*(?P<about>.*))?"
)
INLINE = re.compile(
    r"\b(?:tools?|functions?|actions)\b(?:[^:.\n]{0,40}(?::|\bare\b|one of)|(?= \w[\w.]*,))(.+)",
    re.IGNORECASE,
)
RECORD = re.compile(
    rf"^(?:- )?(?:Tool )?Name: (?P<name>{NAME})\n(?: *(?:Tool )?Arguments: (?P<arguments>.*)\n)?"
    r" *(?:Tool )?Description: (?P<about>.*)",
    re.IGNORECASE | re.MULTILINE,
)
# Before a signature that has an arrow, and after it, people put a space where Python puts none.
BEFORE_SIGNATURE = re.compile(r"(?<=\w)[:,]? (?=\([^()\n]*+\) -> )")
AFTER_SIGNATURE = re.compile(r"(\) -> [\w\[\]]++),? (?=[A-Z])")
TABLE_ROW = re.compile(r"^\| ?([^|\n]+?) ?\| ?(.*)\|$", re.MULTILINE)
# An entry of a printed dict, from a name to its description.
PAIR = re.compile(
    rf"""[{{,]\s*+['"]({NAME})['"]: (?:\{{\s*+.description.: )?['"]([^'"\n]* [^'"\n]*)"""
)
ITEM = re.compile(rf"`?({NAME})(?:\(([^()]*)\)|\[([^\]]*)\])?`?(?: \(([^()]*)\))?")
CALLED = re.compile(rf"(?<![\w.-])({NAME})(?:\(([^()]*)\)|\[([^\[\]]*)\])(?=([^.,;\n(\[]*))")
HEADING = re.compile(r"\b(?:tools?|functions?|actions?|commands?|call|use)\b", re.IGNORECASE)
NOT_A_TOOL = re.compile(
    r"thought|action|observation|final|answer|question|task|example|note|format|rules?|important"
    r"|tools?|tool_?name|name|description|args|arguments|parameters|returns|input|user|assistant"
    r"|instructions?|and|or|none|usage|e\.g",
    re.IGNORECASE,
)
LABELLED = re.compile(r"\W*(?:thought|action|observation|final)[\w ]*:", re.IGNORECASE)
TAKES = re.compile(r"\btool takes (\w+: .*)\.$")
TYPES = {"int": "integer", "float": "number", "str": "string", "bool": "boolean", "list": "array"}


@lru_cache(maxsize=64)
def listed_tools(text: str) -> tuple[ToolSpec, ...]:
    """The tools in a text. A tool whose parameters are not shown has an empty schema."""
    tools: dict[str, ToolSpec] = {}
    for tool in (*_in_json(text), *_in_lines(text), *_in_one_line(text)):
        tools.setdefault(tool.name.casefold(), tool)
    if all(map(NOT_A_TOOL.fullmatch, tools)):
        for tool in (*_in_dict(text), *_in_sentences(text)):
            tools.setdefault(tool.name.casefold(), tool)
    return tuple(tool for tool in tools.values() if not NOT_A_TOOL.fullmatch(tool.name))


def with_parameters(tool: ToolSpec, errors: Iterable[str]) -> ToolSpec:
    """A tool that was listed without its parameters, once an error has named them."""
    named = next(filter(None, map(TAKES.search, errors)), None)
    return ToolSpec(tool.name, tool.description, _schema(named[1])) if named else tool


def _in_lines(text: str) -> Iterator[ToolSpec]:
    """One tool to a line. Without a signature, a line counts only under a heading about tools."""
    text = TABLE_ROW.sub(r"- \1: \2", RECORD.sub(_as_entry, _without_task(text)))
    text = AFTER_SIGNATURE.sub(r"\1: ", BEFORE_SIGNATURE.sub("", text))
    about_tools = bool(HEADING.search(text))
    lines = re.sub(r"(?<=[.:]) (?=\(\d\) )", "\n", text).splitlines()
    under_heading = False
    for place, line in enumerate(lines):
        entry = ENTRY.fullmatch(line.rstrip())
        if entry and not NOT_A_TOOL.fullmatch(entry["name"]):
            shown = (entry[shape] for shape in ("round", "square", "pipe"))
            parameters = next((p for p in shown if p is not None), None)
            named = entry["mark"] != "," and (entry["about"] or entry["bullet"] or entry["mark"])
            likely = under_heading or (about_tools and entry["about"] and entry["name"].islower())
            if parameters is not None or (named and likely):
                below = takewhile(_describes, lines[place + 1 : place + 5])
                about = entry["about"] or " ".join(map(str.strip, below))
                yield ToolSpec(entry["name"], about, _schema(parameters))
        elif line.rstrip().endswith(":") or line.startswith("#"):
            under_heading = under_heading if line[0].isspace() else bool(HEADING.search(line))


def _without_task(text: str) -> str:
    """A last line that stands alone, such as `check: is it so?` or `sqrt(16)`, lists no tool."""
    above, _, last = text.rstrip().rpartition("\n\n")
    entry = ENTRY.fullmatch(last)
    if not entry or entry["bullet"] or (entry["about"] and (entry["round"] or entry["square"])):
        return text
    previous = above.rstrip().rpartition("\n\n")[2]
    is_heading = previous.endswith(":") and HEADING.search(previous.rpartition("\n")[2])
    neighbour = ENTRY.fullmatch(previous)  # a list may have a blank line after each tool
    is_list = neighbour and neighbour["about"] and not NOT_A_TOOL.fullmatch(neighbour["name"])
    return text if is_heading or is_list else above


def _describes(line: str) -> bool:
    """Does this line go on about the tool above it?"""
    entry = ENTRY.fullmatch(line)
    begins_another = entry and (entry["mark"] or not entry["about"]) and not line[0].isspace()
    return bool(line.strip()) and not begins_another and not LABELLED.match(line)


def _as_entry(record: re.Match[str]) -> str:
    """A record of `Name:`, `Arguments:` and `Description:` lines, as one line."""
    found = re.findall(r"""['"](\w+)['"]: \{""", record["arguments"] or "")
    named = [name for name in found if name != "properties"]
    signature = f"({', '.join(named)})" if named else ""
    return f"- {record['name']}{signature}: {record['about']}"


def _in_one_line(text: str) -> Iterator[ToolSpec]:
    """Such as `Tools: search, lookup(keyword)`."""
    for line in INLINE.findall(text):
        line = re.split(r"\.(?:\s|$)", line)[0].strip(" :[]" if "[" in line[:3] else " :")
        if not re.sub(r"\b(?:and|or)\b|[\s,;'\"]", "", ITEM.sub("", line)):
            parts = re.split(r"[,;]|\b(?:and|or)\b", ITEM.sub(r"\1", line))
            if all(len(part.split()) <= 1 for part in parts):
                for item in ITEM.finditer(line):
                    parameters = item[3] if item[2] is None else item[2]
                    yield ToolSpec(item[1], item[4] or "", _schema(parameters))


def _in_dict(text: str) -> Iterator[ToolSpec]:
    if HEADING.search(text.partition("{")[0]):
        yield from (ToolSpec(name, about, {}) for name, about in PAIR.findall(text))


def _in_sentences(text: str) -> Iterator[ToolSpec]:
    """Such as `You can call search(title) to open a page`, or a call in a worked example."""
    for line in text.splitlines():
        if HEADING.search(line):
            for call in CALLED.finditer(line):
                parameters = None if LABELLED.match(line) else call[2] or call[3] or ""
                yield ToolSpec(call[1], call[4].strip(), _schema(parameters))


def _in_json(text: str) -> Iterator[ToolSpec]:
    decoder = json.JSONDecoder()
    for start in re.finditer(r'\{\s*"(?:name|description)"\s*:\s*"', text):
        with suppress(ValueError, RecursionError):
            found = decoder.raw_decode(text, start.start())[0]
            if isinstance(found.get("name"), str) and "description" in found:
                schema = found.get("parameters") or found.get("input_schema") or found.get("args")
                if isinstance(schema, list):
                    schema = _schema(", ".join(map(str, schema)))
                elif isinstance(schema, dict) and "properties" not in schema:
                    schema = _schema(", ".join(f"{k}: {v}" for k, v in schema.items()))
                schema = schema if isinstance(schema, dict) else {}
                yield ToolSpec(found["name"], str(found["description"]), schema)


def _schema(parameters: str | None) -> dict[str, Any]:
    """A JSON Schema for `key: str, limit: int = 3`."""
    if parameters is None or parameters.strip() in ("...", "args"):
        return {}
    properties: dict[str, dict[str, Any]] = {}
    required = []
    for part in re.sub(r"\[[^\[\]]*\]", "", parameters).split(","):
        declared, has_default, _ = part.partition("=")
        label, _, kind = declared.partition(":")
        if name := "_".join(re.findall(r"\w+", label)):
            kind = kind.strip()
            options = re.findall(r"'([^']*)'", kind)
            properties[name] = {"enum": options} if options else {"type": TYPES.get(kind, kind)}
            required += [] if has_default else [name]
    return {"properties": properties, "required": required}
