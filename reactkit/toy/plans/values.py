"""Find values in a request for the parameters of a tool that no plan knows."""

import re
from functools import lru_cache
from typing import Any

from reactkit.toy import words
from reactkit.toy.english.roles import ARGUMENTS
from reactkit.toy.english.topics import ONE_STEP
from reactkit.toy.filling import is_numeric, kind, needed, parameters, verbs
from reactkit.toy.numerals import in_digits
from reactkit.toy.prompt import ToolSpec

VAGUE = words.stems("check read list write value key page search guest wait status")
COUNTS = re.compile(r"num|_no$|count$|amount|quantity")  # names that stand in for a missing type
ADDRESS = re.compile(r"\S+@\S+\w|https?://\S+\w|\d{4}-\d\d-\d\d|\b\d\d?:\d\d(?: ?[ap]m\b)?")
EXAMPLES = re.compile(r"(?:\b(?:such as|like|for (?:example|instance))\b|\be\.g\.)[^.)]*")
INTRODUCES = """
in for of at to into from about does is has word text string term name named called by put pop add
"""
TARGETS = "to target destination dest dst language lang"


def arguments_for(tool: ToolSpec, text: str) -> dict[str, Any] | None:
    """A value from the text for each parameter; or None if one is lacking or a number is over."""
    schemas = parameters(tool)
    counts = [name for name, schema in schemas.items() if _is_count(name, schema)]
    texts = [name for name in needed(tool) if name not in counts and "enum" not in schemas[name]]
    strings, rest = _strings(tool, text, len(texts) if schemas else 1)
    if len(words.NUMBER.findall(rest)) < len({*counts} & {*needed(tool)}):
        rest = in_digits(re.sub(r"\bone\b(?! [a-z])", "", rest))  # "book one" holds no number
    numbers = words.NUMBER.findall(rest)
    if "properties" not in tool.parameters:
        return {f"input{place}": value for place, value in enumerate(numbers + strings)}

    # "3 nights" goes to a parameter called nights, wherever it stands, and "to Oslo" to a target.
    arguments: dict[str, Any] = {}
    for name in counts:
        if near := [number for number in numbers if _is_labelled(number, name, rest)]:
            arguments[name] = numbers.pop(numbers.index(near[0]))
    for name in texts if len(texts) > 1 else ():
        near = [s for s in strings if re.search(rf"\b(?:to|into|in) {re.escape(s)}", text)]
        if near and words.among(name, TARGETS):
            arguments[name] = strings.pop(strings.index(near[-1]))
    for name in texts if len(texts) > 1 else ():
        quotes = [s for s in strings if s in words.quoted(text)]
        if len(quotes) == 1 and name not in arguments and words.among(name, ARGUMENTS["text"]):
            arguments[name] = strings.pop(strings.index(quotes[0]))
    for name, schema in schemas.items():
        if name in arguments:
            continue
        if "enum" in schema:
            said = [o for o in schema["enum"] if re.search(rf"(?i)\b{re.escape(str(o))}\b", text)]
            said.sort(key=lambda option: text.lower().find(str(option).lower()))
            pool = [option for option in said if option not in arguments.values()]
        elif name in counts:
            pool = numbers
        elif kind(schema) == "array":
            items = [*map(words.number, numbers)] or strings
            pool, numbers = [list(items)] if items else [], []
        elif name in texts:
            pool = strings or (numbers if numbers and _may_take(tool, numbers[0], rest) else [])
        else:
            continue
        if pool:
            arguments[name] = pool.pop(0)
    if numbers or not arguments.keys() >= {*needed(tool)}:
        return None
    return {name: arguments[name] for name in schemas if name in arguments}


@lru_cache(maxsize=4096)
def about(tool: ToolSpec) -> str:
    """The tool's own words. Its examples are values, so they are left out."""
    return f"{tool.name} {EXAMPLES.sub('', described(tool))} {' '.join(parameters(tool))}"


@lru_cache(maxsize=4096)
def described(tool: ToolSpec) -> str:
    """The description, with "e-mail" as one word too."""
    joined = re.findall(r"\b([A-Za-z]{1,2})-([a-z]+)", tool.description)
    return " ".join([tool.description, *map("".join, joined)])


@lru_cache(maxsize=8192)
def senses(text: str) -> frozenset[str]:
    """The text's words, and those of their meanings that tell tools apart."""
    return words.stems(text) | (words.meanings(text) - VAGUE)


@lru_cache(maxsize=16384)
def shares(word: str, text: str) -> bool:
    """The same word, or one with the same meaning, if that meaning tells tools apart."""
    return words.among(word, text) or bool((words.meanings(word) & words.meanings(text)) - VAGUE)


def _is_count(name: str, schema: dict[str, Any]) -> bool:
    return "enum" not in schema and (
        is_numeric(schema) or (not kind(schema) and bool(COUNTS.search(name)))
    )


def _is_labelled(number: str, name: str, text: str) -> bool:
    text = text.replace("%", " percent pct rate")
    after = re.search(rf"(?<![\d.]){re.escape(number)}[ -]?(percent pct rate|[A-Za-z]+)", text)
    return bool(after and words.content(after[1]) and shares(after[1], name))


def _may_take(tool: ToolSpec, number: str, text: str) -> bool:
    """A text parameter takes the number of "ticket 7" only if the tool is about tickets."""
    label = re.search(rf"(\w+) #?{re.escape(number)}", text)
    return not label or not words.strays(label[1], ONE_STEP) or shares(label[1], about(tool))


def _strings(tool: ToolSpec, text: str, wanted: int) -> tuple[list[str], str]:
    """The text values, in order, and the text without those that could hold a number."""
    known = f"{about(tool)} {ONE_STEP} put pop"
    strings = words.quoted(text)
    rest = words.QUOTED.sub(" ", text)
    opening, _, listed = text.partition(": ")
    if (
        listed
        and wanted
        and not strings
        and any(shares(w, about(tool)) for w in words.content(opening))
    ):
        strings, rest = [listed], opening
    for pattern in (ADDRESS, words.FILE, words.CODE):
        strings += pattern.findall(rest)
        rest = pattern.sub(" ", rest)
    # A request often begins with the tool's own verb, which is no name despite its capital.
    names = [n for n in words.names(rest, known) if " " in n or not words.among(n, about(tool))]
    names = [name for name in dict.fromkeys(names) if not _opens_an_order(name, rest, tool)]
    if len(strings) + len(names) > wanted:
        names = [name for name in names if _is_introduced(name, rest, tool)] or names
    if len(strings) + len(names) < wanted:
        unnamed = " ".join([known, *names])
        plain = words.runs(rest, lambda w: bool(words.strays(w, unnamed)) and not shares(w, known))
        is_terse = words.content(rest) == rest.strip("?.").split() and rest.count(" ") < 4
        plain = [run for run in plain if is_terse or _is_introduced(run, rest, tool)]
        plain = re.findall(r"(?i:translate) ([a-z ]+) (?:into|to) [A-Z]", rest) or plain
        names += plain if len(strings) + len(names) + len(plain) <= wanted else []
    return strings + sorted(names, key=rest.find), rest


def _opens_an_order(name: str, text: str, tool: ToolSpec) -> bool:
    """Is this a verb, with a capital only because it stands first?"""
    opens = re.search(
        rf"(?:^|[.?!] ){re.escape(name)}\b( (?:the|an?|me|up|out|my|on|off)\b)?", text
    )
    return bool(opens and " " not in name and (opens[1] or shares(name, about(tool))))


def _is_introduced(phrase: str, text: str, tool: ToolSpec) -> bool:
    """Does it stand where a value would: "weather in oslo", "define entropy"?"""
    before = words.WORD.findall(text.partition(phrase)[0])
    lead = [word for word in before if word.lower() not in ("the", "a", "an")][-1:]
    return bool(lead) and (words.among(lead[0], INTRODUCES) or shares(lead[0], verbs(tool)))
