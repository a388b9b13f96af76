"""Arithmetic with no calculator, but a tool for each operation, such as `add(a, b)`."""

import ast

from reactkit.toy import words
from reactkit.toy.filling import kind, needed, parameters
from reactkit.toy.plan import Failed, Steps, Use
from reactkit.toy.prompt import ToolSpec

OPERATIONS = {
    ast.Add: "add addition plus sum",
    ast.Sub: "subtract subtraction sub minus difference",
    ast.Mult: "multiply multiplication mul times product",
    ast.Div: "divide division div quotient",
    ast.Mod: "modulo modulus mod remainder",
    ast.Pow: "power pow exponentiate exponent",
}


def by_operations(expression: str, tools: tuple[ToolSpec, ...]) -> Steps[str | None]:
    """One call for each operation, from the inside out; or None if one of them has no tool."""
    try:
        tree = ast.parse(expression.replace("^", "**"), mode="eval").body
        if not isinstance(tree, ast.BinOp) or not _has_tools(tree, tools):
            return None
    except (SyntaxError, RecursionError):
        return None
    return (yield from _value(tree, tools))


def _has_tools(node: ast.expr, tools: tuple[ToolSpec, ...]) -> bool:
    if not isinstance(node, ast.BinOp):
        return bool(words.NUMBER.fullmatch(ast.unparse(node)))
    sides = node.left, node.right
    return bool(_tool_for(node.op, tools)) and all(_has_tools(side, tools) for side in sides)


def _value(node: ast.expr, tools: tuple[ToolSpec, ...]) -> Steps[str]:
    if not isinstance(node, ast.BinOp):
        return ast.unparse(node)
    first = yield from _value(node.left, tools)
    second = yield from _value(node.right, tools)
    # A tool with no type hints must still get numbers, or 3 plus 4 would be "34".
    arguments = {"first": words.number(first), "second": words.number(second)}
    thought = f"I should use a tool on {first} and {second}, not guess."
    said = yield Use("calculate", arguments, thought, "42", tool=_tool_for(node.op, tools))
    if not (numbers := words.NUMBER.findall(said)) or "e" in said.rpartition(numbers[-1])[2][:1]:
        raise Failed(f"I expected a plain number and got: {said}")
    return str(numbers[-1])


def _tool_for(operator: ast.operator, tools: tuple[ToolSpec, ...]) -> ToolSpec | None:
    """A tool of two numbers, named for the operation or else described by it."""
    verbs = OPERATIONS.get(type(operator), "")
    fitting = [tool for tool in tools if _takes_two_numbers(tool)]
    named = [t for t in fitting if words.mentions(t.name, verbs) and _is_only(t.name, verbs)]
    described = [
        tool
        for tool in fitting
        if words.mentions(tool.description, verbs)
        and _is_only(words.SENTENCE_END.split(tool.description)[0], verbs)
    ]
    return next(iter(named + described), None)


def _takes_two_numbers(tool: ToolSpec) -> bool:
    if "properties" not in tool.parameters:
        return True  # the prompt does not show its parameters
    kinds = [kind(parameters(tool)[name]) for name in needed(tool)]
    return len(kinds) == 2 and not {"string", "array", "object"} & {*kinds}


def _is_only(text: str, verbs: str) -> bool:
    """So that `add_to_basket` is not taken for addition."""
    known = f"{verbs} calculate return result two number integer int float together second raise"
    return all(len(word) == 1 for word in words.strays(text, known))
