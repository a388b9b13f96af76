"""A structured answer: the fields of a finish tool besides the answer itself."""

import re
from dataclasses import replace

from reactkit.agent.reply import Call
from reactkit.toy import words
from reactkit.toy.declining import is_declined
from reactkit.toy.filling import fill, kind, parameters
from reactkit.toy.move import Move
from reactkit.toy.prompt import ToolSpec

SUCCESS = re.compile(r"succe|solved")


def finish_call(finish: ToolSpec, move: Move) -> Call:
    """It can say whether it succeeded, and give the number in an answer that has only one."""
    call = fill(finish, {"answer": move.answer}, move.thought)
    succeeded = not move.failed and not is_declined(move)
    numbers = words.NUMBER.findall(move.answer or "") if succeeded else []
    fields: dict[str, object] = {}
    for name, schema in parameters(finish).items():
        if kind(schema) == "boolean" and SUCCESS.search(name):
            fields[name] = succeeded
        elif kind(schema) == "number" and len(numbers) == 1:
            fields[name] = float(numbers[0].replace(",", ""))
    return replace(call, kwargs=call.kwargs | fields)
