"""Find the plan that knows the task, and get the next move from it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from reactkit.toy import words
from reactkit.toy.assigning import start
from reactkit.toy.casting import is_spare
from reactkit.toy.declining import decline
from reactkit.toy.given import Given, without_facts
from reactkit.toy.memos import write_summary
from reactkit.toy.move import Move, Situation
from reactkit.toy.plan import Failed, Impossible, NoTool, Outcome, Plan, Task, Unread
from reactkit.toy.replay import History, imagine, replay

STOP = re.compile(r"\W*(?:please )?(?:stop|cancel|never ?mind|give up)(?: now| that)?\W*", re.I)


def decide(seen: Situation, plans: Sequence[Plan]) -> Move:
    """The next move of an honest model."""
    if STOP.fullmatch(seen.task):
        return Move("The user wants me to stop.", answer="I have stopped, as you asked.")
    try:
        if seen.tools:
            move = (plan := _start(seen, plans)) and replay(plan, History(seen))
        else:
            asked = replace(seen, task=without_facts(seen.task))
            plan = _start(asked, plans) or _start(seen, plans)
            move = plan and imagine(plan, Given.in_text(seen.given))
    except Failed as reason:
        return _admission(reason, seen)
    return move or decline(seen)


def summarise(seen: Situation, plans: Sequence[Plan]) -> Move:
    """Replay the plan to see how far it has come, and write down what it needs to go on."""
    history = History(seen)
    with suppress(Failed):
        if plan := _start(seen, plans):
            replay(plan, history)
    summary = write_summary(history.progress or seen.progress, history.uncovered())
    return Move("I will keep what I need to go on.", answer=summary, careful=True)


def _start(seen: Situation, plans: Sequence[Plan]) -> Outcome | None:
    return start(Task(seen.task, seen.tools, seen.before, seen.result, seen.progress), plans)


def _admission(reason: Failed, seen: Situation) -> Move:
    """Blame the world only for what the world did."""
    if isinstance(reason, Unread) or (isinstance(reason, NoTool) and _may_have_missed(seen)):
        thought, opening = "I may have misread this.", "I cannot read this."
    elif isinstance(reason, NoTool):
        thought, opening = "This needs a tool that I do not have.", "This cannot be done."
    elif isinstance(reason, Impossible):
        thought, opening = "Trying again would not help.", "This cannot be done."
    else:
        thought, opening = "I should say that it did not work.", "I failed."
    return Move(thought, answer=f"{opening} {reason}", failed=True)


def _may_have_missed(seen: Situation) -> bool:
    """Does a tool that it has no use for speak of the very things that the task does?"""
    said = " ".join(words.content(seen.task))
    spare = filter(is_spare, seen.tools)
    return any(words.among(f"{tool.name} {tool.description}", said) for tool in spare)
