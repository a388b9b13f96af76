"""Arithmetic, in symbols or in words."""

import ast
import operator
import re
from collections.abc import Callable

from reactkit.toy import words
from reactkit.toy.choosing import offers
from reactkit.toy.english.topics import ARITHMETIC
from reactkit.toy.plan import Answer, Outcome, Task, Use
from reactkit.toy.plans.operations import by_operations
from reactkit.toy.plans.symbols import in_symbols

FUNCTION = r"\b(?:sqrt|abs|round|min|max|pow|floor|ceil|exp|log\d*|sin|cos|tan|factorial|gcd|lcm)\("
EXPRESSION = re.compile(
    rf"(?:{FUNCTION}|\bpi\b|[\d(]|[-$€£.](?=\d))"
    rf"(?:{FUNCTION}|\bpi\b|(?<=\d)e(?=\d)|[-+*/^%()\d $€£]|[.,](?= ?\d))*"
)
OPERATION = re.compile(r"[\d)i%] ?(?:\*\*|//|[-+*/^%]) ?[-\d(a-z$€£.]|[a-z\d]\(")
START = re.compile(r"(.*?)\b(?:(?:start|begin)(?:ing)? (?:with|from|at)|take) (\d+(?:\.\d+)?)")
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}


def arithmetic(task: Task) -> Outcome:
    text = in_symbols(task.text, task.result)
    if first := START.fullmatch(text):
        return (
            None if words.content(first[1]) else first[2]
        )  # the next clause says what to do with it
    found = [match for match in EXPRESSION.findall(text) if OPERATION.search(match)]
    rest = text.replace(found[0], " ") if found else ""
    if len(found) != 1 or task.strays(ARITHMETIC, rest) or words.NUMBER.search(rest):
        return None
    expression = found[0].strip()
    if expression.endswith("-"):  # half of an arrow
        return None
    if re.fullmatch(r"\([^()]*\)", expression):
        expression = expression[1:-1]
    use = Use(
        "calculate",
        {"expression": expression},
        f"I should calculate {expression}, not guess it.",
        guess=_in_its_head(expression),
    )
    result = None if offers(task, use) else (yield from by_operations(expression, task.tools))
    result = _as_people_write(result or (yield use))
    return Answer(result, thought=f"The result is {words.sentence(result)}")


def _as_people_write(result: str) -> str:
    """36 for 36.0, and 7 for 7.000000000000001."""
    if not re.fullmatch(r"-?\d+\.\d+", result):
        return result
    short = f"{float(result):.15g}"
    return short if len(short) < 12 and "e" not in short else result.removesuffix(".0")


def _in_its_head(expression: str) -> str:
    """Like a real model with no calculator, it gets small sums right and large ones nearly."""

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return OPERATORS[type(op)](value(left), value(right))
        raise ValueError

    try:
        exact = value(ast.parse(expression.replace("^", "**"), mode="eval").body)
        return f"{exact if abs(exact) < 1000 else exact + 10 ** (len(str(int(exact))) // 2):.12g}"
    except (SyntaxError, ValueError, ArithmeticError, TypeError, RecursionError):
        return "42"
