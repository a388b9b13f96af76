"""With no tool that fits, the model passes the task to another agent, if a tool offers one."""

import re
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.filling import fill, needed
from reactkit.toy.move import Move, Situation
from reactkit.toy.prompt import ToolSpec
from reactkit.toy.searching import LACKING

PASSES_ON = re.compile(
    r"\bhand ?off\b|\bdelegat|\bsub-?agent\b|\btransfer\b.*\bagent\b"
    r"|\b(?:ask|give|hand|pass|task)s?\b.*\bhelper\b",  # "A useful helper" names no agent
    re.IGNORECASE,
)


def or_delegate(move: Move, seen: Situation) -> Move:
    """The same move, unless it gives up for lack of a tool and someone else could be asked."""
    others = [tool for tool in seen.tools if PASSES_ON.search(_about(tool))]
    if not others or not LACKING.fullmatch(move.answer or ""):
        return move
    other = max(others, key=lambda tool: len(words.stems(_about(tool)) & words.stems(seen.task)))
    step = next((step for step in reversed(seen.steps) if step.call.name == other.name), None)
    if step is None:
        thought = "Another agent may have the tools for this."
        call = fill(other, {"task": seen.task} if needed(other) else {}, thought)
        return Move(thought, (call,))
    if step.failed:
        return replace(move, answer=f"I failed. {other.name} said: {step.observation}")
    return Move("The other agent has answered.", answer=step.observation)


def _about(tool: ToolSpec) -> str:
    return f"{tool.name.replace('_', ' ')} {tool.description}"
