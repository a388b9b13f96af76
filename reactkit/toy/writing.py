"""Put a move into words, in the dialect that the prompt showed, or into native calls."""

import json
import re
from collections.abc import Callable

from reactkit.agent.reply import Call
from reactkit.toy.dialect import Dialect
from reactkit.toy.filling import fill, parameters
from reactkit.toy.move import Move
from reactkit.toy.prompt import Completion, ToolSpec

_LABEL = re.compile(r"^((?:Thought|Action Input|Action|Final Answer|Final)(?: \d+)?):", re.M | re.I)
MESSES: dict[str, Callable[[str], str]] = {
    "bold": lambda text: _LABEL.sub(r"**\1:**", text),
    "lower case": lambda text: _LABEL.sub(lambda label: label[0].lower(), text),
    "bullets": lambda text: _LABEL.sub(r"- \1:", text),
    "fenced": lambda text: f"```\n{text}\n```",
    "chatty": lambda text: f"Sure! Here is my next step.\n\n{text}",
    "backticks": lambda text: re.sub(r"(?m)^(Action(?: \d+)?: )(.+)$", r"\1`\2`", text),
}
OPEN_LABEL = re.compile(r"(?:^|\n)(Thought|Action)(?: (\d+))?:[ \t]*\Z")


def as_native(move: Move, *, reasons: bool) -> Completion:
    """With a reasoning channel the thought goes there. Without one, it is not written at all."""
    text = move.answer if move.answer is not None else "" if move.calls else move.thought
    if not reasons:
        return Completion(text, move.calls)
    working = f"The task is: {move.seen.task} Results so far: {len(move.seen.steps)}."
    return Completion(text, move.calls, f"{working} {move.thought}", move.thought)


def as_text(move: Move, dialect: Dialect, ending: str) -> str:
    """`ending` is how the request ends. After an open label, such as `Thought 2:`, it goes on."""
    if move.answer is None and not move.calls:
        return move.thought
    if move.calls and dialect.shape is None:
        call = move.calls[0]
        given = " and ".join(map(str, call.kwargs.values()))
        return f"{move.thought} I would use the {call.name} tool{f' with {given}' * bool(given)}."

    opened = OPEN_LABEL.search(ending[-40:])
    step = opened[2] if opened and opened[2] else move.seen.turns + 1
    number = f" {step}" if dialect.numbered else ""
    thought = " ".join(move.thought.split())
    lines = []
    if dialect.thought and not (opened and opened[1] == "Action"):
        lines.append(f"{dialect.thought}{number}: {thought}")
    elif dialect.step_by_step and move.answer is not None:
        lines.append(thought)
    lines += [f"{dialect.action}{number}: {_call(call, dialect, move)}" for call in move.calls]
    if move.invents:
        lines += [f"Observation{number}: {move.guess}", _final(move.guess, dialect, number, move)]
    if move.answer is not None:
        lines.append(_final(move.answer, dialect, number, move))
    text = "\n".join(lines)
    if opened and text.startswith(opened[1]):
        return text.partition(":")[2]
    return MESSES[move.mess](text) if move.mess else text


def _final(answer: str, dialect: Dialect, number: str, move: Move) -> str:
    if dialect.shape and dialect.finish and dialect.final.lower() in ("", "answer"):
        tool = next((tool for tool in move.seen.tools if tool.name == dialect.finish), None)
        call = fill(tool or ToolSpec(dialect.finish, "", {}), {"answer": answer}, move.thought)
        call = call if call.kwargs else Call(call.name, kwargs={"answer": answer})
        return f"{dialect.action}{number}: {_call(call, dialect, move)}"
    return f"{dialect.final}: {answer}" if dialect.final else answer


def _call(call: Call, dialect: Dialect, move: Move) -> str:
    tool = next((tool for tool in move.seen.tools if tool.name == call.name), None)
    names = list(parameters(tool)) if tool else []
    in_order = not names or list(call.kwargs) == names[: len(call.kwargs)]
    bare = ", ".join(map(str, call.kwargs.values()))
    needs_names = not in_order or "\n" in bare or bool(names and len(call.kwargs) > 1)
    given = _json(call.kwargs) if needs_names else bare
    match dialect.shape:
        case "[":
            text = f"{call.name}[{given}]"
        case "|":
            text = f"{call.name} | {given}"
        case ":":
            text = f"{call.name}: {given}"
        case "input":
            text = f"{call.name}\nAction Input: {given or '{}'}"
        case "json":
            text = _json(
                {"action": call.name, "action_input": call.kwargs if needs_names else bare}
            )
        case _ if dialect.values == "json":
            text = f"{call.name}({_json(call.kwargs)})"
        case _ if dialect.values == "named" or not in_order:
            text = f"{call.name}({', '.join(f'{k}={_json(v)}' for k, v in call.kwargs.items())})"
        case _ if dialect.values == "bare" and len(call.kwargs) == 1 and "\n" not in bare:
            text = f"{call.name}({bare})"
        case _:
            text = f"{call.name}({', '.join(map(_literal, call.kwargs.values()))})"
    return text[:-1] if call.problem else text


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _literal(value: object) -> str:
    return _json(value) if isinstance(value, str) else repr(value)
