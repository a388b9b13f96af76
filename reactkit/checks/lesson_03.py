"""Checks for lesson 03: a tool, a registry, a formatter, and three stretch exercises."""

import copy
import json
import re
from collections.abc import Callable
from functools import partial
from inspect import Parameter, signature
from typing import Any

from reactkit.agent.errors import ToolError
from reactkit.agent.loop import AgentLoop
from reactkit.agent.observation import format_observation
from reactkit.agent.registry import ToolRegistry
from reactkit.agent.schema import schema_of
from reactkit.agent.tool import Tool
from reactkit.checks.compare import shorten, show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial
from reactkit.toy import ToyLLM
from reactkit.worlds.calculator import calculator

NAMES = ("shelf", "parcel", "depot", "crate", "route", "cargo", "batch", "truck")


def _error_from(trial: Trial, kind: type[Exception], attempt: Callable[[], Any], why: str) -> str:
    """Inside a case: the message of the error that `attempt` must raise."""
    try:
        got = attempt()
    except kind as error:
        return str(error)
    if isinstance(got, kind):
        why = "Use `raise` on the error, not `return`."
    trial.require(False, expected=kind.__name__, got=show(got), why=why)
    return ""


@exercise(
    "own-tool",
    praise="The model found your tool from its description alone.",
    nudge="Follow make_greeter. The price is like its `greeting`, and the weight like its `name`.",
    outline="""Inside make_postage_tool, define a function with one int parameter.
            Give it a docstring that says what it works out, and from what.
            If the weight is out of range, raise ToolError with the range.
            Return the weight times the price.
        Return that function, without calling it.""",
)
def own_tool(trial: Trial, answer: Any) -> None:
    rate, grams = trial.rng.randrange(3, 20), trial.rng.randrange(101, 999)
    given = f"make_postage_tool({rate})"
    with trial.case(given, crash=_called_too_soon):
        tool = answer(rate)
        why = "Define the tool inside, and return the function itself, with no brackets."
        trial.require(callable(tool), expected="a function", got=show(tool), why=why)
        hints = [p.annotation for p in signature(tool).parameters.values()]
        why = "The model may set every parameter, so the weight must be the only one."
        trial.equal(len(hints), 1, why, what="parameters")
        why = "The type hint tells the model to send a whole number."
        trial.require(hints[0] in (int, "int"), expected="int", got=str(signature(tool)), why=why)
    if trial.failures:
        return

    for weight in (grams, 1, 2000):
        why = "Return a number: the weight times the price. 1 and 2000 are both allowed."
        with trial.case(f"{given}({weight})", crash=why):
            trial.equal(answer(rate)(weight), weight * rate, why)
    for weight in (2001, 0, -grams):
        with trial.case(f"{given}({weight})", crash="Raise a ToolError: it is for the model."):
            why = "A weight outside the range has no price. Refuse it."
            said = _error_from(trial, ToolError, partial(answer(rate), weight), why)
            why = "Give the range, so that the model knows what it may send."
            trial.require(re.search("2,?000", said), expected="the range", got=show(said), why=why)

    question = f"What is the postage for a parcel of {grams} grams?"
    with trial.case(f"the toy has your tool under the name tool_7, and is asked {question!r}"):
        tool = answer(rate)
        trace = AgentLoop(ToyLLM().client(), {"tool_7": tool}, max_turns=1).run(question)
        trial.require(
            trace.calls,
            expected="a call to your tool",
            got=f"no call. The model read this description: {tool.__doc__!r}",
            why="The inner function needs its own docstring. Say what it gives, and for what, "
            "in the words of the question.",
        )


def _called_too_soon(error: Exception) -> str:
    why = "Brackets call the tool now. Return the function itself, with no brackets."
    return why if "required positional argument" in str(error) else ""


@exercise(
    "tool-registry",
    praise="One object now describes the tools and runs them, so the two cannot disagree.",
    nudge="You need each name in two forms: one to compare, and one to show. Which is the key?",
    outline="""add: if the lower-case name is a key, raise ValueError.
            Under that key, store both the name and the function.
        describe: make a line from each stored pair, and join the lines with "\\n".
        call: if the lower-case name is not a key, raise ToolError with all the names.
            Otherwise call the function with *args and **kwargs, and return the result.""",
    forbid=[ToolRegistry],
)
def tool_registry(trial: Trial, answer: Any) -> None:
    a, b = trial.rng.sample(range(10, 99), 2)
    mixed = f"find{trial.rng.choice(NAMES).title()}"

    def subtract(first: int, second: int) -> int:
        """Take the second number from the first."""
        return first - second

    def find(name: str) -> int:
        """Find where a thing is kept."""
        return {"rope": a}[name]

    tools: dict[str, Any] = {"maths.minus": subtract, mixed: find}
    held = f"a registry with {' and '.join(tools)}"

    def filled() -> Any:
        registry = answer()
        for name, function in tools.items():
            registry.add(name, function)
        return registry

    def crash(error: Exception) -> str:
        if isinstance(error, KeyError | ToolError):
            return "Use the name given to `add`, and compare names in one letter case everywhere."
        if isinstance(error, TypeError) and re.search("argument|'tuple' and 'dict'", str(error)):
            return "Pass on all of `args` and all of `kwargs`, each one unpacked."
        return ""

    calls: list[tuple[str, tuple[object, ...], dict[str, object], int]] = [
        ("maths.minus", (a, b), {}, a - b),
        ("maths.minus", (b,), {"second": a}, b - a),
        ("Maths.MINUS", (a, a), {}, 0),
        (mixed, ("rope",), {}, a),
        (mixed.lower(), (), {"name": "rope"}, a),
    ]
    for name, args, kwargs, expected in calls:
        shown = ", ".join([*map(repr, (name, *args)), *(f"{k}={v!r}" for k, v in kwargs.items())])
        with trial.case(f"{held}: call({shown})", crash=crash):
            got = filled().call(name, *args, **kwargs)
            trial.equal(got, expected, "Return what the tool returns, unchanged.")

    with trial.case(f"{held}: describe()"):
        _describes(trial, filled().describe(), tools)

    with trial.case(f"{held}: call('abacus')", crash="An unknown name needs a ToolError."):
        why = "There is no such tool. Raise an error."
        said = _error_from(trial, ToolError, lambda: filled().call("abacus"), why)
        listed = all(name.lower() in said.lower() for name in tools)
        why = "List the names that exist, so that the model can choose again."
        trial.require(listed, expected="every tool's name", got=show(said), why=why)

    why = "This tool exists. The KeyError came from inside it, and must pass through unchanged."
    with trial.case(f"{held}: call({mixed!r}, 'tent'), where the tool raises KeyError", crash=why):
        _error_from(trial, KeyError, lambda: filled().call(mixed, "tent"), why)

    for name in ("maths.minus", mixed.upper()):
        with trial.case(f"{held}: add({name!r}, another_function)", crash="Raise a ValueError."):
            why = "That name is taken, in some letter case. The first tool must not be replaced."
            _error_from(trial, ValueError, partial(filled().add, name, find), why)


def _describes(trial: Trial, text: Any, tools: dict[str, Any]) -> None:
    why = NO_RETURN if text is None else "Join the lines into one string."
    trial.require(isinstance(text, str), expected="a string", got=show(text), why=why)
    for name, function in tools.items():
        lines = [line for line in text.splitlines() if name in line]
        why = "Show each name as it was given to `add`, with its capital letters."
        trial.require(lines, expected=f"a line with {name}", got=show(text), why=why)
        why = "Give each tool a line of its own."
        trial.equal(sum(other in lines[0] for other in tools), 1, why, what="tools on one line")
        for part in (str(signature(function)), function.__doc__):
            why = "The model needs both the signature and the docstring."
            trial.require(part in lines[0], expected=f"{part} in it", got=show(lines[0]), why=why)


@exercise(
    "validate-arguments",
    praise="A bad call now gets a full explanation, and never reaches the tool.",
    nudge="A missing name is found by going through `required`. Where are the other faults found?",
    outline="""Start with an empty list.
        For each required name that is not in arguments, add a sentence.
        For each name and value in arguments:
            if the name is not in properties, add a sentence
            otherwise, if type(value) is not the type that is needed, add a sentence
        Return the list.""",
    forbid=[Tool, schema_of],
)
def validate_arguments(trial: Trial, answer: Any) -> None:
    text, count, flag, stray = trial.rng.sample(NAMES, 4)
    n = trial.rng.randrange(2, 99)
    types = {text: "string", count: "integer", flag: "boolean"}
    optional = {"type": "object", "properties": {k: {"type": kind} for k, kind in types.items()}}
    schema = {**optional, "required": [text, count]}
    good = {text: "rope", count: n}

    cases: list[tuple[dict[str, Any], dict[str, Any], list[str], str]] = [
        (schema, {**good, flag: True}, [], "These arguments fit the schema."),
        (schema, good, [], "A parameter that is not in `required` may be left out."),
        (schema, {text: "rope"}, [count], "A required parameter is missing."),
        (schema, {**good, stray: 1}, [stray], "One argument is not in `properties`."),
        (schema, {**good, count: str(n)}, [count], "Digits in quotes are a string."),
        (schema, {**good, text: n}, [text], "A number is not a string."),
        (schema, {**good, count: n + 0.5}, [count], "A decimal number is not an integer."),
        (schema, {**good, flag: 1}, [flag], "An optional value must have the right type too."),
        (
            schema,
            {**good, count: True},
            [count],
            "Careful: `isinstance` counts True as an int.",
        ),
        (
            schema,
            {text: "", count: 0},
            [],
            "An empty string and 0 are not missing.",
        ),
        (schema, {**good, text: None}, [text], "None is there, but it has the wrong type."),
        (schema, {flag: "no", stray: 1}, [text, count, flag, stray], "Report every fault, once."),
        (optional, {}, [], "This schema requires nothing."),
    ]
    for given, arguments, faulty, why in cases:
        crash = "Is the key that you read always there?"
        with trial.case(f"schema     {given}\narguments  {arguments}", crash=crash):
            got = answer(copy.deepcopy(given), dict(arguments))
            is_list = isinstance(got, list) and all(isinstance(fault, str) for fault in got)
            advice = "Always return a list of sentences. With no faults, it is empty."
            trial.require(is_list, expected="a list of strings", got=show(got), why=advice)
            expected = f"one sentence each for {', '.join(faulty)}" if faulty else "[]"
            trial.require(len(got) == len(faulty), expected=expected, got=show(got), why=why)
            for name in faulty:
                about = " ".join(fault for fault in got if name in fault)
                advice = "Name the parameter, or the model will not know what to change."
                trial.require(about, expected=expected, got=show(got), why=advice)
                if name in arguments and name in types:
                    kind, advice = types[name], "Say which type is needed, by its JSON name."
                    trial.require(kind in about, expected=kind, got=show(about), why=advice)


@exercise(
    "observation-formatter",
    praise="Any result is now text of a known size, and a cut is never hidden.",
    nudge="First make the text, whatever the value is. Only then look at its length.",
    outline="""If the value is None or "", return "(no output)".
        If it is a string, that is the text. If not, the text is json.dumps(value).
        If the text is longer than limit, return its start and a note with its length.
        Otherwise return the text.""",
    forbid=[format_observation],
)
def observation_formatter(trial: Trial, answer: Any) -> None:
    word, n = trial.rng.choice(NAMES), trial.rng.randrange(20, 60)
    data = {word: n, "open": True, "owner": None}
    empty = "Only None and the empty string mean no output. 0, False and [] are real results."
    for value, expected, why in [
        (f"The {word} is full.", f"The {word} is full.", "A short string stays exactly as it is."),
        (n, str(n), "The model reads only text, so a number must become a string."),
        (data, json.dumps(data), "`str` writes Python. Data should be written as JSON."),
        (None, "(no output)", "Say clearly that the tool gave nothing back."),
        ("", "(no output)", "An empty observation tells the model nothing."),
        (0, "0", empty),
        (False, "false", empty),
        ([], "[]", empty),
    ]:
        trial.returns(answer, value, 100, expected=expected, why=why)
    why = "This text fits exactly. Nothing is lost, so it needs no note."
    trial.returns(answer, "x" * n, n, expected="x" * n, why=why)

    page = "".join(trial.rng.choices("qxzjkvw", k=trial.rng.randrange(300, 400)))
    for long, limit in [(page, n), (page[: n + 1], n), (list(range(100, 100 + n)), 70)]:
        text = long if isinstance(long, str) else json.dumps(long)
        with trial.case(f"to_observation({shorten(repr(long), 100)}, {limit})"):
            _is_cut(trial, answer(long, limit), text, limit)


def _is_cut(trial: Trial, got: Any, text: str, limit: int) -> None:
    kept = isinstance(got, str) and got.startswith(text[:limit])
    why = "Keep the first `limit` characters of the text. The note comes after them."
    trial.require(kept, expected=f"{text[:limit]!r} and a note", got=show(got), why=why)
    note = got[limit:]
    why = "This is too long. Make the text first, and then cut it, whatever the value was."
    short = not got.startswith(text[: limit + 5]) and len(note) < 200
    trial.require(short, expected=f"{limit} characters and a note", got=show(got), why=why)
    why = "The note must give the length of the whole text, before the cut."
    why = why if note.strip(". …") else "The model cannot tell how much is missing. Add a note."
    sized = str(len(text)) in re.findall(r"\d+", note)
    trial.require(sized, expected=f"a note with the number {len(text)}", got=show(note), why=why)


@exercise(
    "ast-calculator",
    praise="It does only what you allowed, and 2^10 is 1024.",
    nudge="Write a helper that turns one node into its number. Deal with ^ before you parse.",
    outline="""Helper, for one node:
            a Constant whose value has the type int or float: return the value
            a BinOp whose op is in OPERATORS: apply it to the helper's results for left and right
            a UnaryOp whose op is in OPERATORS: apply it to the helper's result for operand
            anything else: raise ToolError
        safe_calculator: replace ^ in the text, parse it, and call the helper.
        Turn the errors of parsing and of arithmetic into ToolError.""",
    forbid=[calculator],
)
def ast_calculator(trial: Trial, answer: Any) -> None:
    a, b, c = trial.rng.sample(range(3, 10), 3)
    order = "Python gives ^ a lower priority than + and *, so the tree has the wrong shape. "
    order += "Can you deal with ^ before there is a tree?"
    for text, expected, why in [
        (f"{a}.5", a + 0.5, "A number alone is a Constant node. Start at the tree's `.body`."),
        (f"{a} + {b} * {c}", a + b * c, "Work out both sides of a node, and then apply its op."),
        (f"({a} - {b}) / {c}", (a - b) / c, "The left side comes first."),
        (f"{a} * -({b} + {c})", a * -(b + c), "A minus before a value is a UnaryOp."),
        (f"{a} ** {b}", a**b, "`**` is a power."),
        (f"{a}^{b}", a**b, "`^` must mean a power here."),
        (f"{a} * {b}^2 + {c}", a * b**2 + c, order),
        (f"2^{c}^2", 2 ** (c**2), order),
    ]:
        crash = f"This is allowed. {why}"
        trial.returns(answer, text, expected=float(expected), why=why, crash=crash)

    allowed = "Allow only the nodes and operators on your list, and raise ToolError for the rest."
    constant = "Strings and True are Constant nodes too. Look at the exact type of the value."
    failed = "Catch the error from the arithmetic, and raise a ToolError that the model can read."
    for text, why in [
        ("math.pi", allowed),
        (f"abs(-{a})", allowed),
        (f"[{a}][0]", allowed),
        (f"{a} << {b}", allowed),
        (f"~{a}", allowed),
        (f"'ab' * {a}", constant),
        (f"True + {a}", constant),
        (f"{a} +", "`ast.parse` raises SyntaxError. Turn it into a ToolError."),
        (f"{a} / ({b} - {b})", failed),
        (f"(-{a}) ^ 0.5", failed),
        ("9^9^4", f"`math.pow` refuses a power this large. {failed}"),  # quick with ** too
    ]:
        trial.raises(answer, text, error=ToolError, why=why, crash=why)


@exercise(
    "schema-from-signature",
    praise="When the function changes, its schema now changes with it.",
    nudge="PYTHON_TYPES goes from a JSON name to a Python type. You need the other direction.",
    outline="""Make a dict from each Python type to its JSON name.
        For each name and parameter in the signature:
            if its annotation is not in that dict, raise TypeError with the name
            add its type to properties
            if its default is Parameter.empty, add the name to required
        Return the three keys.""",
    forbid=[Tool, ToolRegistry, schema_of],
)
def schema_from_signature(trial: Trial, answer: Any) -> None:
    x, y, z = trial.rng.sample(NAMES, 3)
    none = Parameter.empty
    json_types = {str: "string", int: "integer", bool: "boolean"}
    cases: list[list[tuple[str, Any, object]]] = [
        [(x, str, none)],
        [(z, int, none), (y, bool, none), (x, str, none)],
        [(x, bool, none), (y, int, 5)],
        [(x, int, 0), (y, str, ""), (z, str, None)],
        [],
    ]
    for parameters in cases:
        tool = _function_of(parameters)
        with trial.case(f"make_schema for tool{signature(tool)}"):
            got = answer(tool)
            why = NO_RETURN if got is None else "Return a dictionary."
            trial.require(isinstance(got, dict), expected="a dict", got=show(got), why=why)
            why = "Give exactly these three keys, even when one of them holds nothing."
            keys = set(got)
            if got.get("additionalProperties") is False:  # as in the schema that the lesson shows
                keys.remove("additionalProperties")
            trial.equal(sorted(keys), ["properties", "required", "type"], why, what="keys")
            trial.equal(got["type"], "object", "The arguments form one JSON object.", what="type")
            properties = {name: {"type": json_types[hint]} for name, hint, _ in parameters}
            why = "Give each parameter a dict that holds only its type, by its JSON name."
            trial.equal(got["properties"], properties, why, what="properties")
            required = [name for name, _, default in parameters if default is none]
            why = "List, in order, those with no default at all. 0 and None are defaults too."
            trial.equal(got["required"], required, why, what="required")

    for hint in (none, list):
        tool = _function_of([(x, int, none), (y, hint, none)])
        why = "Do not guess a type. Raise a TypeError that names the parameter."
        with trial.case(f"make_schema for tool{signature(tool)}", crash=why):
            said = _error_from(trial, TypeError, partial(answer, tool), why)
            trial.require(y in said, expected=f"a message with {y}", got=show(said), why=why)


def _function_of(parameters: list[tuple[str, Any, object]]) -> Callable[..., str]:
    """A function with these parameters, each given as (name, type hint, default)."""

    def tool() -> str:
        return ""

    # Real parameters, not a `__signature__`: an answer may read `__code__` or `__defaults__`.
    names = tuple(name for name, _, _ in parameters)
    count = len(names)
    tool.__code__ = tool.__code__.replace(co_argcount=count, co_nlocals=count, co_varnames=names)
    defaults = tuple(value for _, _, value in parameters if value is not Parameter.empty)
    tool.__defaults__ = defaults or None
    hints = {name: hint for name, hint, _ in parameters if hint is not Parameter.empty}
    tool.__annotations__ = {**hints, "return": str}
    return tool
