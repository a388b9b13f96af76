import ast
import inspect
import json
import math
import typing

from reactkit import ToolError, calculator
from reactkit.agent.observation import format_observation
from tests.checks.answers import from_lesson, right, slip, wrong

DOCSTRING = "Get the postage in cents for a parcel, from its weight in grams."


def postage_described_as(description):
    def make(rate):
        def f(weight: int):
            if weight < 1 or weight > 2000:
                raise ToolError("Send 1 to 2,000 g.")
            return rate * weight

        f.__doc__ = description
        return f

    return make


for description in [
    "Postage for a parcel.",
    "Calculate the postage for a parcel.",
    "Return the postage, in cents, for a parcel of the given weight in grams (1 to 2000).",
    "Work out what it costs to send a parcel.\n\nReturns the postage in cents.",
    "What is the postage for a parcel of this many grams?",
]:
    right("own-tool")(postage_described_as(description))

slip("own-tool", DOCSTRING, "A useful helper.", "words of the question")
slip("own-tool", f'"""{DOCSTRING}"""', "", "its own docstring")
slip("own-tool", "postage(grams: int)", "postage(grams)", "type hint")
slip("own-tool", "postage(grams: int)", "postage(grams: int, cents_per_gram=2)", "the only one")
slip("own-tool", "return postage", "return postage(300)", "no brackets")
slip("own-tool", "return postage", "return postage()", "no brackets")
slip("own-tool", "<= 2000", "< 2000", "both allowed")
slip("own-tool", "grams * cents_per_gram", "grams * 2", "weight times the price")
slip("own-tool", "not 1 <= grams <= 2000", "grams > 2000", "Refuse it")
slip("own-tool", "raise ToolError", "raise ValueError", "Raise a ToolError")
slip("own-tool", "raise ToolError", "return ToolError", "not `return`")
slip("own-tool", "from 1 to 2000 grams", "less", "Give the range")


@right("tool-registry")
class _:
    def __init__(self):
        self.tools = {}

    def add(self, name, function):
        if name.casefold() in map(str.casefold, self.tools):
            raise ValueError(name)
        self.tools[name] = function

    def describe(self):
        return "".join(f"{n} {inspect.signature(f)} {f.__doc__}\n" for n, f in self.tools.items())

    def call(self, name, /, *args, **kwargs):
        for known, function in self.tools.items():
            if known.upper() == name.upper():
                return function(*args, **kwargs)
        raise ToolError(f"Try one of {list(self.tools)}")


slip("tool-registry", "name.lower()", "name", "one letter case")
slip("tool-registry", "= (name, function)", "= (name.lower(), function)", "capital letters")
slip("tool-registry", "(*args, **kwargs)", "(*args)", "all of `kwargs`")
slip("tool-registry", "(*args, **kwargs)", "(args, kwargs)", "each one unpacked")
slip("tool-registry", " Choose from: {names}.", "", "choose again")
slip("tool-registry", "raise ToolError", "raise KeyError", "needs a ToolError")
slip("tool-registry", "if name.lower() in self", "if name in self", "That name is taken")
slip("tool-registry", '"\\n".join', '" ".join', "a line of its own")
slip("tool-registry", ": {f.__doc__}", "", "and the docstring")
slip(
    "tool-registry",
    "return function(*args, **kwargs)",
    "try: return function(*args, **kwargs)\n        except KeyError: raise ToolError('No tool')",
    "came from inside it",
)


@right("validate-arguments")
def _(schema, arguments):
    kinds = {str: "string", int: "integer", bool: "boolean"}
    known = schema["properties"]
    faults = [f"Remove {n!r}. Use {list(known)}." for n in arguments.keys() - known.keys()]
    for name, about in known.items():
        if name in arguments and kinds.get(type(arguments[name])) != about["type"]:
            faults.append(f"Expected {about['type']} for {name!r}")
        if name not in arguments and name in schema.get("required", ()):
            faults.append(f"Add {name!r}")
    return faults


slip("validate-arguments", 'schema.get("required", [])', "properties", "may be left out")
slip("validate-arguments", 'schema.get("required", [])', 'schema["required"]', "always there")
slip("validate-arguments", "name not in arguments", "not arguments.get(name)", "are not missing")
slip("validate-arguments", "return faults", "return faults[:1]", "every fault")
slip("validate-arguments", "return faults", "return faults or None", "it is empty")
slip("validate-arguments", "{name} is missing", "Something is missing", "Name the parameter")
slip("validate-arguments", "the type {properties[name]['type']}", "another type", "which type")
slip(
    "validate-arguments",
    'type(value) is not PYTHON_TYPES[properties[name]["type"]]',
    'not isinstance(value, PYTHON_TYPES[properties[name]["type"]])',
    "counts True as an int",
)


@right("observation-formatter")
def _(value, limit):
    text = "(no output)" if value in (None, "") else value
    if type(text) is not str:
        text = json.dumps(text)
    note = f"...\n(truncated, showing {limit}/{len(text):,})"
    return text if len(text) <= limit else text[:limit] + note


wrong("observation-formatter", "reactkit's own")(lambda v, limit: format_observation(v, limit))
slip("observation-formatter", 'value is None or value == ""', "not value", "real results")
slip("observation-formatter", "json.dumps(value)", "str(value)", "as JSON")
slip("observation-formatter", "value if isinstance(value, str) else ", "", "exactly as it is")
slip("observation-formatter", "> limit", ">= limit", "fits exactly")
slip("observation-formatter", " [Cut: {len(text)} characters in all.]", "...", "Add a note")
slip("observation-formatter", "{len(text)}", "{len(text) - limit}", "whole text")
slip("observation-formatter", "{len(text)}", "{len(value)}", "whole text")
slip("observation-formatter", "{text[:limit]}", "{text}", "too long")
slip(
    "observation-formatter", "if len(text)", "if text is value and len(text)", "whatever the value"
)


@right("ast-calculator")
def _(expression):
    def value(node):
        match node:
            case ast.Constant(int(n) | float(n)) if not isinstance(n, bool):
                return n
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return value(left) + value(right) * (1 if isinstance(op, ast.Add) else -1)
            case ast.BinOp(left, ast.Mult(), right):
                return value(left) * value(right)
            case ast.BinOp(left, ast.Div(), right):
                return value(left) / value(right)
            case ast.BinOp(left, ast.Pow(), right):
                return math.pow(value(left), value(right))
        raise ValueError(node)

    try:
        return value(ast.parse("**".join(expression.split("^"))).body[0].value)
    except Exception as error:
        raise ToolError("That is not arithmetic.") from error


wrong("ast-calculator", "reactkit's own")(lambda expression: calculator(expression))
wrong("ast-calculator", "only the nodes")(lambda expression: eval(expression.replace("^", "**")))
slip("ast-calculator", '.replace("^", "**")', "", "must mean a power")
slip(
    "ast-calculator",
    'return _work_out(ast.parse(expression.replace("^", "**")',
    "OPERATORS[ast.BitXor] = math.pow; return _work_out(ast.parse(expression",
    "lower priority",
)
slip("ast-calculator", " and type(node.value) in (int, float)", "", "Constant nodes too")
slip(
    "ast-calculator",
    "type(node.value) in (int, float)",
    "isinstance(node.value, int | float)",
    "True",
)
slip("ast-calculator", ").body", ")", "`.body`")
slip("ast-calculator", "SyntaxError, ", "", "raises SyntaxError")
slip("ast-calculator", "ZeroDivisionError, ", "", "from the arithmetic")
slip("ast-calculator", "OverflowError, ", "", "a power this large")


@right("schema-from-signature")
def _(function):
    hints = typing.get_type_hints(function)
    names = {str: "string", int: "integer", bool: "boolean"}
    parameters = inspect.signature(function).parameters
    if bad := [name for name in parameters if hints.get(name) not in names]:
        raise TypeError(f"Bad hints: {bad}")
    return {
        "required": [name for name, p in parameters.items() if p.default is p.empty],
        "properties": {name: {"type": names[hints[name]]} for name in parameters},
        "type": "object",
    }


slip("schema-from-signature", "is Parameter.empty", "in (Parameter.empty, None)", "defaults too")
slip("schema-from-signature", "is Parameter.empty", "is None", "no default at all")
slip(
    "schema-from-signature", "json_types[parameter.annotation]", "parameter.annotation", "JSON name"
)
slip("schema-from-signature", "raise TypeError", "TypeError", "Do not guess")
slip("schema-from-signature", "{name} needs", "It needs", "names the parameter")
slip("schema-from-signature", '"type": "object", ', "", "three keys")


@right("schema-from-signature")
def _(function):
    (make_schema,) = from_lesson("schema-from-signature")
    return {**make_schema(function), "additionalProperties": False}


@right("schema-from-signature")
def _(function):
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    types = {str: "string", int: "integer", bool: "boolean"}
    for name in names:
        if function.__annotations__.get(name) not in types:
            raise TypeError(name)
    return {
        "type": "object",
        "properties": {name: {"type": types[function.__annotations__[name]]} for name in names},
        "required": list(names[: len(names) - len(function.__defaults__ or ())]),
    }
