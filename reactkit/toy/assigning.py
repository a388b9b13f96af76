"""Give each clause of a task to a plan, and run the plans in turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from reactkit.toy import words
from reactkit.toy.casting import has_role, is_spare
from reactkit.toy.choosing import guesses_for, offers, tools_for
from reactkit.toy.english.topics import ASIDE
from reactkit.toy.phrasing import MAX_LOOSE_CHARS, Reading, harmless, readings
from reactkit.toy.plan import Answer, Failed, Impossible, NoTool, Outcome, Plan, Task, Unread, Use
from reactkit.toy.repair import is_refusal
from reactkit.toy.replay import as_answer, as_uses

MAX_TASK_CHARS = 2_000
MAX_JOINS = 4  # clauses that mean nothing alone, before a reading is given up
MUSING = re.compile(r"\W*(?:should (?:I|we)|how (?:do|can|would) (?:I|we)|did)\b", re.IGNORECASE)
ANY_RESULT = "1"  # stands in for a result that is not known yet

type Assigned = list[tuple[Task, Plan]]


def understands(task: Task, plans: Sequence[Plan]) -> bool:
    return bool(_assign(task, tuple(plans)))


def start(task: Task, plans: Sequence[Plan]) -> Outcome | None:
    """The work that the task calls for; or None if the plans do not account for all of it."""
    assigned = _assign(task, tuple(plans))
    return _in_turn(assigned, plans) if assigned else None


@lru_cache(maxsize=32)  # every turn of a run asks the same
def _assign(task: Task, plans: tuple[Plan, ...]) -> Assigned:
    """The first reading that the plans know and have the tools for; or else the next best."""
    found: list[Assigned] = []
    for may_guess in (False, True) if len(task.text) <= MAX_LOOSE_CHARS else (False,):
        for reading in readings(task.text) if len(task.text) <= MAX_TASK_CHARS else ():
            if assigned := _assign_clauses(task, reading, plans, may_guess):
                if not _doubt(assigned):
                    return assigned
                found.append(assigned)
    return min(found, key=_doubt, default=[])


def _doubt(assigned: Assigned) -> int:
    """2 if a clause has no tool to start with, 1 if it has only a stopgap, and otherwise 0."""
    if not all(_can_start(plan, clause) for clause, plan in assigned):
        return 2
    chosen = [(use, clause) for clause, plan in assigned for use in _opening(plan, clause) or []]
    return any(_is_stopgap(use) or (use.tool and has_role(use.tool, t.tools)) for use, t in chosen)


def _is_stopgap(use: Use) -> bool:
    """One call to a tool that has a role in a plan may be only half of that plan's work."""
    return use.tool is not None and not is_spare(use.tool)


def _assign_clauses(
    task: Task, reading: Reading, plans: Sequence[Plan], may_guess: bool
) -> Assigned:
    """A plan for each clause of "this, then that"; or one for the whole; or none at all."""

    def assign(begin: int, end: int, earlier: Assigned) -> Assigned:
        clause = replace(task, text=reading.text[begin:end], scene=reading.scene(begin, end))
        if earlier:
            before = ". ".join(done.text for done, _ in earlier)
            clause = replace(clause, before=before, result=ANY_RESULT)
        plan = _plan_for(clause, plans)
        if not plan and may_guess and (idle := harmless(clause.text)):
            clause = replace(clause, idle=idle)
            plan = _plan_for(clause, plans)
        return [*earlier, (clause, plan)] if plan else []

    known: Assigned = []
    last = 0  # where the last known clause begins
    unread = None  # and where the text that no plan knows yet does
    joins = 0
    for begin, end in reading.clauses:
        first = begin if unread is None else unread
        if begin - first > MAX_LOOSE_CHARS or (known and end - last > 2 * MAX_LOOSE_CHARS):
            unread = first  # joining ever more clauses would take quadratic time
            break
        # A clause that means nothing alone may finish the one before it, or lead into the next.
        if more := assign(first, end, known):
            known, last, unread = more, first, None
        elif known and (more := assign(last, end, known[:-1])):
            known, unread = more, None
        elif not _is_aside(replace(task, text=reading.text[first:end])):
            unread = first
            if (joins := joins + 1) > MAX_JOINS:
                break
    is_sure = len(known) > 1 and _doubt(known) < 2
    is_enough = unread is None and (is_sure or len(reading.clauses) == 1)
    whole = [] if is_enough else assign(0, len(reading.text), [])
    if unread is not None or (whole and (len(known) < 2 or not _doubt(whole))):
        return whole
    return known


def _is_aside(clause: Task) -> bool:
    """Is this only a wish to hear the answer?"""
    is_odd = re.search(r"\d|\b(?:not|no|never|only)\b|n.t\b", clause.text)
    return not is_odd and not clause.strays(ASIDE)


def _plan_for(task: Task, plans: Sequence[Plan]) -> Plan | None:
    """The first plan that knows the task, preferring one that has a tool to start with."""
    lacking = None
    for plan in plans:
        if (opening := _opening(plan, task)) is not None:
            if _can_start(plan, task):
                # A plan with only a hunch for a tool still beats half of some other plan's work.
                return (
                    lacking
                    if lacking and any(map(_is_stopgap, opening)) and _has_hunch(lacking, task)
                    else plan
                )
            lacking = lacking or plan
    return lacking


@lru_cache(maxsize=1024)  # the readings of a task have most clauses in common
def _opening(plan: Plan, task: Task) -> list[Use] | None:
    """What a plan wants first; or None if it does not know the task."""
    try:
        return as_uses(next(plan(task)))
    except StopIteration as end:
        return None if end.value is None else []


def _can_start(plan: Plan, task: Task) -> bool:
    return not task.tools or all(offers(task, use) for use in (_opening(plan, task) or [])[:1])


def _has_hunch(plan: Plan, task: Task) -> bool:
    return any(guesses_for(use, task.tools) for use in (_opening(plan, task) or [])[:1])


def _in_turn(assigned: Assigned, plans: Sequence[Plan]) -> Outcome:
    """Run each clause's plan, and give it what came of the one before."""
    answers: list[Answer] = []
    for clause, plan in assigned:
        if answers:
            clause = replace(clause, result=answers[-1].value or answers[-1].text)
        answer = yield from _with_second_thoughts(clause, plan, plans)
        if answer is None:
            return None
        is_number = answers and words.NUMBER.fullmatch(answers[-1].text)
        if is_number and _opening(plan, replace(clause, before="", result="")) is None:
            answers.pop()  # this clause means nothing without it, so it was only a step on the way
        answers.append(as_answer(answer))
    *earlier, last = answers
    texts = [answer.text for answer in earlier if not _says(last.text, answer.text)]
    return replace(last, text=" ".join([*map(words.sentence, texts), last.text]))


def _with_second_thoughts(task: Task, plan: Plan, plans: Sequence[Plan]) -> Outcome:
    """If a plan only looked, and found nothing, the task may have been meant for another."""
    wanted: list[Use] = []
    try:
        return (yield from _watched(plan(task), wanted, task))
    except (Impossible, Unread) as failure:
        if not any(use.changes for use in wanted) and not is_refusal(failure):
            was_a_hunch = isinstance(failure, NoTool) and not _can_start(plan, task)
            for other in _others(task, plan, plans, wanted):
                if not was_a_hunch and any(map(_is_stopgap, _opening(other, task) or [])):
                    continue
                try:
                    return (yield from _watched(other(task), [], task))
                except Failed:
                    continue
            if task.idle and not isinstance(failure, Unread):  # a word it passed over may be why
                raise Unread(str(failure)) from failure
        raise


def _others(task: Task, plan: Plan, plans: Sequence[Plan], tried: list[Use]) -> Iterator[Plan]:
    """The later plans that would begin by looking, with a tool that has not been tried."""
    used = [tools_for(use, task.tools)[0] for use in tried if offers(task, use)]
    for other in plans[plans.index(plan) + 1 :]:
        for use in (_opening(other, task) or [])[:1]:
            try:
                tool = tools_for(use, task.tools)[0]
            except NoTool:
                continue
            if not (use.changes or tool in used):
                yield other


def _watched(steps: Outcome, wanted: list[Use], task: Task) -> Outcome:
    """The same steps, with each use added to `wanted` on its way out."""
    reply: Any = None
    while True:
        try:
            uses = steps.throw(reply) if isinstance(reply, Failed) else steps.send(reply)
        except StopIteration as end:
            outcome: Answer | str | None = end.value
            return outcome
        wanted += [uses] if isinstance(uses, Use) else as_uses(uses)
        if wanted[-1].changes and (task.idle or MUSING.match(task.text)):
            raise Unread("I am not sure what you want changed, so I have left it alone.")
        try:
            reply = yield uses
        except Failed as failure:
            reply = failure


def _says(text: str, part: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(part)}(?!\w|\.\d)", text))
