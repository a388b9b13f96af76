"""Offered a tool that finds tools, the model looks for one before it gives up or makes do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.assigning import MAX_TASK_CHARS, understands
from reactkit.toy.deciding import decide
from reactkit.toy.declining import is_declined
from reactkit.toy.english.topics import ONE_STEP
from reactkit.toy.filling import fill
from reactkit.toy.move import Move, Situation
from reactkit.toy.phrasing import CLAUSE_END
from reactkit.toy.plan import Plan, Task, Use
from reactkit.toy.plans.one_step import one_step
from reactkit.toy.replay import key

FINDER = re.compile(r"(?:\w+_)?(?:(?:find|search|discover)_?tools?|tool_?search)", re.IGNORECASE)
LACKING = re.compile(r"[\w ]+\. None of my tools says (?:plainly )?that it can (.+)\.")
THOUGHT = "I have no tool that fits this well. I will look for one."
NOT_FOUND = "This cannot be done. I searched, and saw no tool that fits."


def decide_or_search(seen: Situation, plans: Sequence[Plan]) -> Move:
    """What `decide` gives, unless there is a search that is needed and not yet tried."""
    finder = next((tool for tool in seen.tools if FINDER.fullmatch(tool.name)), None)
    if finder is None or len(seen.task) > MAX_TASK_CHARS:
        return decide(seen, plans)
    # The plans get it with no words, or they would take it for a search of the encyclopedia.
    blank = replace(finder, name="", description="", parameters={"properties": {}})
    work = replace(seen, tools=tuple(blank if tool is finder else tool for tool in seen.tools))
    move = decide(work, plans)
    searches = {key(step.call) for step in seen.steps if step.call.name == finder.name}
    for query in _queries(work, move, plans):
        call = fill(finder, {"query": query}, THOUGHT)
        if key(call) not in searches:
            return Move(THOUGHT, (call,), careful=any(step.failed for step in seen.steps[-1:]))
    if searches and is_declined(move):
        return Move("Searching again would not help.", answer=NOT_FOUND, failed=True)
    return move


def _queries(seen: Situation, move: Move, plans: Sequence[Plan]) -> Iterator[str]:
    """What to search for: the parts of the task with no good tool, and then what a plan lacks."""
    lacking = LACKING.fullmatch(move.answer or "")
    for clause in filter(words.content, CLAUSE_END.split(seen.task)):
        task = Task(clause.strip(), seen.tools)
        unread = is_declined(move) and not understands(task, plans)
        if lacking or unread or _makes_do(task, move):
            yield task.text
    if lacking:
        yield lacking[1]


def _makes_do(task: Task, move: Move) -> bool:
    """Is it about to call a tool that accounts for only some of the words?"""
    use = next(one_step(task), None)
    if not (isinstance(use, Use) and use.tool and use.tool.name in {c.name for c in move.calls}):
        return False
    known = [ONE_STEP, use.tool.name, use.tool.description, *map(str, use.arguments.values())]
    return bool(words.strays(task.text, " ".join(known)))
