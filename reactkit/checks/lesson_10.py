"""Checks for lesson 10: a cost model, trimming, compaction and notes."""

import copy
import math
from itertools import chain
from random import Random
from typing import Any

from reactkit.agent import history
from reactkit.agent.context import SUMMARISE, Compact, Notes, Trim
from reactkit.agent.history import NOTES, SUMMARY, memo, size
from reactkit.agent.reply import Message
from reactkit.checks.compare import show
from reactkit.checks.exercise import exercise
from reactkit.checks.trial import NO_RETURN, Trial

TASK: Message = {"role": "user", "content": "Fix the failing tests."}
LOST_TASK = "The task must stay first. Without it, the model does not know what it is doing."
SPLIT = "A turn was cut in two. A service refuses a result without its call, and the reverse."


@exercise(
    "predict-cost",
    praise="You can now price a run before you pay for it.",
    nudge="Take one request at a time. How large is it, and how much of it was sent last time?",
    outline="""Start with a cost of 0, and 0 cached tokens.
        For each turn, work out the size of its request.
        Add the cost of its cached tokens, and the cost of the rest.
        The whole of this request is cached for the next one.
        Remember what the prices are for.""",
)
def predict_cost(trial: Trial, answer: Any) -> None:
    rng = trial.rng
    for turns, discount in ((1, 10), (2, 1), (2, 10), (rng.randrange(3, 9), 4), (400, 10)):
        first, growth, price = rng.randrange(1100, 4000), rng.randrange(50, 900), rng.randint(2, 9)
        sizes = [first + turn * growth for turn in range(turns)]
        cheap = price / discount
        right = (sizes[-1] * price + sum(sizes[:-1]) * cheap) / 1e6
        mistakes = {
            right * 1e6: "The prices are for a million tokens.",
            sum(sizes)
            * cheap
            / 1e6: "New tokens pay the full price. The first request is all new.",
            (sizes[-1] + growth) * price / 1e6: "The first request holds `first` tokens, no more.",
            sizes[-1] * price / 1e6: "Cached tokens are not free. Every request pays for them.",
            sum(sizes) * price / 1e6: "The tokens of the request before pay `cached_price`.",
            (sum(sizes) * price + sum(sizes[:-1]) * cheap) / 1e6: "You pay twice for cached "
            "tokens. They are part of the request, so take them away to find the new ones.",
            ((sizes[-1] + growth) * price + sum(sizes) * cheap) / 1e6: "You count one request "
            "too many. There are `turns` in all, with the first.",
            (sizes[-1] * price + (turns - 1) * first * cheap) / 1e6: "The cached part grows "
            "too. It is the whole of the request before, not only of the first.",
            (sizes[-1] * price + sum(sizes[1:]) * cheap) / 1e6: "The cached part is the request "
            "before this one, which is smaller by `growth`.",
        }
        for full, low in ((2, cheap), (price, 0.2), (2, 0.2)):  # the lesson's own constants
            cost = (sizes[-1] * full + sum(sizes[:-1]) * low) / 1e6
            mistakes.setdefault(cost, "Use the prices that you are given, not the lesson's.")

        def why(got: object, mistakes: dict[float, str] = mistakes) -> str:
            near = (m for m in mistakes if isinstance(got, int | float) and math.isclose(got, m))
            fallback = "Write down the size of each request. Which part of each is new?"
            return next((mistakes[m] for m in near), fallback)

        trial.returns(answer, first, growth, turns, price, cheap, expected=right, why=why)


@exercise(
    "trim-turns",
    praise="Your history fits, and every call still has its result.",
    nudge="Where may the kept part begin? Which role does the first message of a turn have?",
    outline="""Find the place of each assistant message.
        Try those places from the oldest: the task, and everything from that place on.
        Stop at the first list whose size is within the limit.
        If none is, use the last place.""",
    forbid=[Trim, history.pieces],
)
def trim_turns(trial: Trial, answer: Any) -> None:
    simple, mixed = _turns(trial.rng, 1, 1, 1), _turns(trial.rng, 3, 1, 2, 3, 2)
    cases = [(simple, size(_history(simple)) + 50, 0), (simple, size(_history(simple)) - 1, 1)]
    cases += [(mixed, size(_history(mixed[n:])) - 1, n + 1) for n in (0, 2, 3)]
    cases += [(mixed, size(_history(mixed[2:])), 2), (mixed, 1, 4), ([], 1, 0)]
    for turns, limit, dropped in cases:
        messages, expected = _history(turns), _history(turns[dropped:])
        with trial.case(f"trim({_sketch(messages)}, {limit})\nsize(messages) is {size(messages)}"):
            got = _returned(trial, answer, messages, limit)
            if len(got) > 1 and got[1]["role"] == "tool":
                why = SPLIT
            elif len(got) == 1 and len(expected) > 1:
                why = "Keep the latest turn, even over the limit. The model has not yet read it."
            elif len(got) < len(expected):
                why = "You dropped more than you had to. A size equal to the limit fits."
            elif size(got) > limit:
                why = f"Its size is {size(got)}, still over the limit. The task counts too."
            else:
                why = "Keep the latest turns, whole and in their order."
            _same(trial, got, expected, why)


@exercise(
    "compact-history",
    praise="The old turns are gone, and what they found is not.",
    nudge="Cut the list in two where the latest turn begins. Which half does the model summarise?",
    outline="""Find the place of each assistant message. With fewer than two, return the messages.
        Cut the list at the last of those places.
        Ask with the first part and the request. If no text comes, return the messages.
        Return the task, the summary message and the second part.""",
    forbid=[Compact, history.pieces],
)
def compact_history(trial: Trial, answer: Any) -> None:
    rng, earlier = trial.rng, memo(SUMMARY, "I fixed the first bug.")
    for calls, before in (((1, 1), []), ((2, 1, 3), []), ((1, 2), earlier)):
        turns, text = _turns(rng, *calls), f"I fixed {rng.randrange(2, 99)} bugs."
        messages = _history([before, *turns])
        with trial.case(f"compact({_sketch(messages)}, ask), where ask returns {text!r}"):
            model = _Model(text)
            got = _returned(trial, answer, messages, model)
            trial.equal(len(model.requests), 1, "Each request is paid for.", what="calls to ask")
            _is_the_request(trial, model.requests[0], _history([before, *turns[:-1]]))
            if got[-len(turns[-1]) :] != turns[-1]:
                why = "Keep the whole of the latest turn. The model has not yet read its results."
            elif len(got) != 2 + len(turns[-1]):
                why = "One new summary takes the place of the older turns, and of an older summary."
            else:
                why = "The summary is a `user` message: SUMMARY, a line break, and the text."
            _same(trial, got, _history([memo(SUMMARY, text), turns[-1]]), why)

    for messages in ([TASK], _history(_turns(rng, 3)), _history([earlier, *_turns(rng, 1)])):
        with trial.case(f"compact({_sketch(messages)}, ask)", crash="Count the turns first."):
            model, why = _Model("Nothing."), "With fewer than two turns, no turn is old."
            _same(trial, _returned(trial, answer, messages, model), messages, why)
            trial.equal(len(model.requests), 0, why, what="calls to ask")

    messages = _history(_turns(rng, 1, 2))
    with trial.case(f"compact({_sketch(messages)}, ask), where ask returns ''"):
        why = "No summary came, so the old turns are the only record of the work."
        _same(trial, _returned(trial, answer, messages, _Model("")), messages, why)


class _Model:
    def __init__(self, text: str) -> None:
        self.text = text
        self.requests: list[Any] = []

    def __call__(self, messages: object) -> str:
        self.requests.append(copy.deepcopy(messages))
        return self.text


def _is_the_request(trial: Trial, sent: Any, old: list[Message]) -> None:
    expected = [*old, {"role": "user", "content": SUMMARISE}]
    why = "`ask` takes one list of messages. Each is a dictionary, with a role and a content."
    trial.require(_is_history(sent), expected="a list of messages", got=show(sent), why=why)
    if sent[-1:] != expected[-1:]:
        why = "End the request with a `user` message that holds SUMMARISE."
    elif len(sent) < len(expected):
        why = "The model can summarise only what you send: the task, and any earlier summary too."
    else:
        why = "Leave all of the latest turn out of the request. With it, the request may not fit."
    trial.require(
        sent == expected, expected=f"ask({_sketch(expected)})", got=f"ask({_sketch(sent)})", why=why
    )


@exercise(
    "show-notes",
    praise="The notes live outside the context, and one fresh copy goes into it.",
    nudge="Do it in two steps: take the old notes message out, and then put a new one in.",
    outline="""Split the list into the task and the rest.
        From the rest, leave out any user message that starts with NOTES.
        If there are notes, join NOTES and the notes with line breaks, in a user message.
        Return the task, that message and the rest.""",
    forbid=[Notes],
)
def show_notes(trial: Trial, answer: Any) -> None:
    notes = [f"Fixed bug {number}." for number in trial.rng.sample(range(99), 3)]
    work = list(chain(*_turns(trial.rng, 1, 2)))
    quoting = [work[0], work[1] | {"content": f"{NOTES} is the first line of this file."}]
    old, correction = memo(NOTES, notes[0]), [{"role": "user", "content": "Leave shop/ alone."}]
    cases = [
        ([], [], notes[:1], "The message has the role `user`: NOTES, and then a line for each."),
        ([], work, notes, "The notes go directly after the task, each on a line of its own."),
        (old, work, notes, "Replace the old notes, or the context gains a copy on every turn."),
        ([], work, [], "With no notes, there should be no notes message."),
        (old, work, [], "With no notes, the old notes message must go too."),
        ([], correction + work, notes, "Not every `user` message is yours. Keep the user's words."),
        ([], quoting, notes, "A tool's result may hold any text. Look at the role as well."),
    ]
    crash = "An assistant message with calls has None as its content. Look at the role first."
    for before, rest, lines, why in cases:
        messages = _history([before, rest])
        with trial.case(
            f"with_notes({_sketch(messages)}, {lines})",
            crash=lambda error: crash if "NoneType" in str(error) else "",
        ):
            shown = memo(NOTES, "\n".join(lines)) if lines else []
            got = _returned(trial, answer, messages, list(lines))
            _same(trial, got, _history([shown, rest]), why)


def _turns(rng: Random, *calls: int) -> list[list[Message]]:
    """A turn for each number, with that many calls. The ids, such as 2b, say which is which."""
    function = {"name": "run_tests", "arguments": "{}"}
    turns = []
    for number, count in enumerate(calls, 1):
        ids = [f"{number}{letter}" for letter in "abc"[:count]]
        asked = [{"id": each, "type": "function", "function": function} for each in ids]
        turn: list[Message] = [{"role": "assistant", "content": None, "tool_calls": asked}]
        for each in ids:
            turn.append(
                {"role": "tool", "tool_call_id": each, "content": "." * rng.randint(60, 400)}
            )
        turns.append(turn)
    return turns


def _history(pieces: list[list[Message]]) -> list[Message]:
    return [TASK, *chain(*pieces)]


def _returned(trial: Trial, answer: Any, messages: list[Message], other: object) -> list[Message]:
    """Call the answer. It must return the task first, and leave its input alone."""
    given = copy.deepcopy(messages)
    got: list[Message] = answer(given, other)
    why = NO_RETURN if got is None else "Return one flat list, in which each item is a message."
    trial.require(_is_history(got), expected="a list of messages", got=show(got), why=why)
    why = "You changed the list that you were given. Build a new one."
    trial.require(given == messages, expected="the input as it was", got=_sketch(given), why=why)
    trial.require(got[:1] == [TASK], expected="the task first", got=_sketch(got), why=LOST_TASK)
    return got


def _is_history(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(m, dict) and "role" in m for m in value)


def _same(trial: Trial, got: list[Message], expected: list[Message], why: str) -> None:
    def tidy(messages: list[Message]) -> list[Message]:  # a last line break does no harm
        return [m | {"content": str(m.get("content")).rstrip("\n")} for m in messages]

    trial.require(
        tidy(got) == tidy(expected), expected=_sketch(expected), got=_sketch(got), why=why
    )


def _sketch(messages: list[Message]) -> str:
    """A history in the short form that the exercises use."""

    def name(message: Message) -> str:
        if message == TASK:
            return "task"
        if message.get("tool_calls"):
            return f"assistant_{message['tool_calls'][0]['id'][0]}"
        if "tool_call_id" in message:
            return f"tool_{message['tool_call_id']}"
        text = str(message.get("content"))
        for short, long in {"SUMMARISE": SUMMARISE, "SUMMARY": SUMMARY, "NOTES": NOTES}.items():
            text = text.replace(long, f"<{short}>")
        return f"{message.get('role')}: {text!r}"

    return f"[{', '.join(map(name, messages))}]"
