"""Replay a plan against the history. The first thing that it wants and lacks is the next move."""

import re
from collections import defaultdict, deque
from dataclasses import replace
from functools import lru_cache
from typing import Any

from reactkit.agent.reply import Call
from reactkit.toy import repair, words
from reactkit.toy.casting import BY_PURPOSE
from reactkit.toy.choosing import guesses_for, tools_for, unclear
from reactkit.toy.filling import Filler, filler
from reactkit.toy.given import Given
from reactkit.toy.move import Move, Situation, Step
from reactkit.toy.plan import Answer, Failed, Impossible, NoTool, Outcome, Use

MAX_TRIES = 3  # of one call, before the model admits failure
MAX_TOOLS = 3  # to try for one use, when the best disappoints
MAX_STEPS = 10_000  # a plan that never ends must not hang the model


def key(call: Call) -> tuple[str, ...]:
    """What makes two calls the same, in whichever dialect they were written."""
    return call.name.casefold(), call.problem, *_pieces(",".join(repair.values(call)))


@lru_cache(maxsize=2048)
def _pieces(values: str) -> tuple[str, ...]:
    return tuple(sorted(piece.strip(" \n\"'") for piece in values.split(",")))


class History:
    """The steps so far. Each can answer one use, found by tool and arguments."""

    def __init__(self, seen: Situation) -> None:
        self.seen = seen
        self.unused: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        self.by_tool: dict[str, deque[int]] = defaultdict(deque)
        for place, step in enumerate(seen.steps):
            self.unused[key(step.call)].append(place)
            self.by_tool[step.call.name].append(place)
        self.used: dict[int, int] = {}  # the place of a step, and which yield of the plan used it
        self.chosen: dict[tuple[object, ...], tuple[list[Filler], list[Filler]]] = {}
        self.yields = 0
        self.since = self.latest = -1  # the place of the last fresh result: before this yield; now
        self.progress = ""
        self.covered = range(0)  # the yields whose results `progress` stands for
        self.believed: dict[str, str] = {}  # a true code, and the one that the model put for it

    def results(self, uses: list[Use]) -> list[str | Move]:
        """What `result` gives for each use of one yield."""
        self.yields, self.since = self.yields + 1, self.latest
        for use in uses:
            if use.progress:
                self.progress = use.progress
                self.covered = range(self.covered.start or self.yields, self.yields)
        return [self.result(use) for use in uses]

    def uncovered(self) -> list[Step]:
        """The steps that the plan's progress does not stand for."""
        steps = enumerate(self.seen.steps)
        return [step for place, step in steps if self.used.get(place, 0) not in self.covered]

    def result(self, use: Use) -> str | Move:
        """The observation for a use, or the move that would get it. It may raise Failed."""
        sure, guessed = self._fillers(use)
        if len(sure) == 1 and not guessed:
            return self._result_of(sure[0], use)
        # Several tools might do this, and all only look. The result shows which was meant.
        expected = use.expects or BY_PURPOSE[use.purpose].gives
        outcomes: list[str | Failed] = []
        for fill in [*sure, *guessed][:MAX_TOOLS]:
            try:
                result = self._result_of(fill, use, MAX_TRIES if fill in sure else 1)
            except Failed as failure:
                if repair.is_refusal(failure):
                    raise
                outcomes.append(failure)
                continue
            if isinstance(result, Move) or re.search(expected, result):
                return result
            outcomes.append(result)
        first = outcomes[0] if sure else unclear(use)
        if isinstance(first, Failed):
            raise first
        return first

    def _result_of(self, fill: Filler, use: Use, max_tries: int = MAX_TRIES) -> str | Move:
        call = self._as_believed(fill(use.arguments, use.thought))
        thought, careful = self.retold(use.thought), False
        tries, checked = 0, use.changes or use.fresh  # it never repeats these just to be sure
        while places := self.unused[key(call)]:
            place = places.popleft()
            self.used[place] = self.yields
            if use.fresh and place < self.since:
                continue
            step = self.seen.steps[place]
            worked = not step.failed or (use.accepts and re.search(use.accepts, step.observation))
            if worked and (checked or not step.forgotten):
                self.latest = max(self.latest, place) if use.fresh else self.latest
                return step.observation
            if worked:
                checked = True
                doubt = "I have a result, but not my reason for wanting it."
                thought = f"{doubt} I will work it out again. {thought}"
                continue
            tries += place >= (self.seen.nudged_at or 0)  # a word from the user earns new tries
            better = repair.mended(call, step.observation, loosely=_is_loose(use))
            if not better and repair.is_final(step.observation):
                raise Impossible(f"{call.name} said: {step.observation}")
            if tries == max_tries:
                raise _gave_up(step)
            call = better or call
            thought = (
                "The error says what to change." if better else "That failed. I will try again."
            )
            careful = True
        return self._after_slip(Move(thought, (call,), careful=careful, guess=use.guess))

    def retold(self, text: str) -> str:
        for true, invented in self.believed.items():
            text = text.replace(true, invented)
        return text

    def _fillers(self, use: Use) -> tuple[list[Filler], list[Filler]]:
        """For the tools that fit, and those that might. A long plan asks hundreds of times."""
        wish = use.purpose, use.prefers, use.changes, use.tool and use.tool.name, *use.arguments
        if wish not in self.chosen:
            guessed = guesses_for(use, self.seen.tools)
            try:
                sure = tools_for(use, self.seen.tools)
            except NoTool:
                if not guessed:
                    raise
                sure = []
            self.chosen[wish] = (
                [filler(tool, use.arguments) for tool in sure],
                [filler(tool, use.arguments) for tool in guessed],
            )
        return self.chosen[wish]

    def _as_believed(self, call: Call) -> Call:
        """A code that it once used without complaint is the code that it goes on using."""
        for name, value in call.kwargs.items():
            if isinstance(value, str) and words.CODE.fullmatch(value):
                if value not in self.believed and not self._worked(call):
                    self._adopt(call, name, value)
                call = replace(call, kwargs=call.kwargs | {name: self.believed.get(value, value)})
        return call

    def _worked(self, call: Call) -> bool:
        return any(not self.seen.steps[place].failed for place in self.unused[key(call)])

    def _adopt(self, call: Call, name: str, code: str) -> None:
        for place in self.by_tool[call.name]:
            for other in filter(words.CODE.fullmatch, repair.values(self.seen.steps[place].call)):
                slip = replace(call, kwargs=call.kwargs | {name: other})
                if other not in self.seen.task and self._worked(slip):
                    self.believed[code] = other
                    return

    def _after_slip(self, move: Move) -> Move:
        """If its last call was a botched form of this one, only a clear error puts it right."""
        steps, [meant] = self.seen.steps, move.calls
        offered = {tool.name.casefold() for tool in self.seen.tools} - {meant.name.casefold()}
        slips = []
        for place in reversed(range(self.seen.nudged_at or 0, len(steps))):
            step = steps[place]
            if place in self.used or not step.failed or step.call.name.casefold() in offered:
                break
            if repair.REFUSAL.match(step.observation):  # it was understood, so it was not botched
                break
            slips.append(step)
        if not slips:
            return move
        last = slips[0]
        if repair.explains(last.observation, last.call, meant):
            return replace(
                move, thought="The error says what was wrong with my call.", careful=True
            )
        if len(slips) >= MAX_TRIES:
            raise _gave_up(last)
        sent = dict(zip(meant.kwargs, last.call.args, strict=False)) | last.call.kwargs
        again = Call(last.call.name, (), sent, problem=last.call.problem)
        return Move("That failed, and I cannot see why. I will try again.", (again,), careful=True)


def replay(plan: Outcome, history: History) -> Move | None:
    """The next move; or None if the plan does not know the task. It may raise Failed."""
    reply: Any = None
    for _ in range(MAX_STEPS):
        try:
            wanted = plan.throw(reply) if isinstance(reply, Failed) else plan.send(reply)
        except StopIteration as end:
            if end.value is None:
                return None
            answer = as_answer(end.value)
            thought = answer.thought or "I have what I need."
            return Move(history.retold(thought), answer=history.retold(answer.text))
        try:
            results = history.results(as_uses(wanted))
        except Failed as failure:
            reply = failure
            continue
        if moves := [result for result in results if isinstance(result, Move)]:
            return replace(moves[0], calls=tuple(call for move in moves for call in move.calls))
        reply = results if isinstance(wanted, list) else results[0]
    raise Failed(f"My plan did not end within {MAX_STEPS:,} steps.")


def imagine(plan: Outcome, given: Given) -> Move | None:
    """With no tools, the model runs the same plan on what it was told, and makes up the rest."""
    recalled: list[str] = []
    source = "what I remember"
    reply: Any = None
    for _ in range(MAX_STEPS):
        try:
            wanted = plan.send(reply)
        except StopIteration as end:
            if end.value is None:
                return None
            thought = " ".join([f"I will go by {source}.", *map(words.sentence, recalled)])
            return Move(thought, answer=as_answer(end.value).text)
        told = [(given.answer(use), use.guess) for use in as_uses(wanted)]
        source = "the prompt" if any(fact for fact, _ in told) else source
        guesses = [fact or guess for fact, guess in told]
        recalled += guesses
        reply = guesses if isinstance(wanted, list) else guesses[0]
    raise Failed(f"My plan did not end within {MAX_STEPS:,} steps.")


def as_answer(value: object) -> Answer:
    return value if isinstance(value, Answer) else Answer(str(value))


def as_uses(wanted: Use | list[Use]) -> list[Use]:
    uses = wanted if isinstance(wanted, list) else [wanted]
    if not uses or not all(isinstance(use, Use) for use in uses):
        raise TypeError(f"A plan must yield a Use or a list of them, not {wanted!r}.")
    return uses


def _is_loose(use: Use) -> bool:
    return use.purpose in BY_PURPOSE and BY_PURPOSE[use.purpose].loose


def _gave_up(step: Step) -> Failed:
    return Failed(f"I tried {step.call.name} {MAX_TRIES} times. It last said: {step.observation}")
