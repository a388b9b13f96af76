"""Stop conditions. After each turn one reads the trace and names a reason to stop, or None.

A cap is checked between turns, so a run can pass it by the size of one turn.
"""

from collections import Counter
from collections.abc import Callable, Hashable

from reactkit.agent.trace import Trace, Turn

type StopCondition = Callable[[Trace], str | None]


def max_tokens(limit: int) -> StopCondition:
    """Stop once the run has read and written `limit` tokens."""
    return lambda trace: "max_tokens" if trace.usage.total_tokens >= limit else None


def max_seconds(limit: float) -> StopCondition:
    """Stop once the model and the tools have worked for `limit` seconds."""
    return lambda trace: "max_seconds" if trace.seconds >= limit else None


def max_cost(limit: float, *, input_price: float, output_price: float) -> StopCondition:
    """Stop once the run has cost `limit`. Prices are per million tokens."""

    def condition(trace: Trace) -> str | None:
        usage = trace.usage
        cost = (usage.input_tokens * input_price + usage.output_tokens * output_price) / 1e6
        return "max_cost" if cost >= limit else None

    return condition


def stuck(times: int = 3) -> StopCondition:
    """Stop when the same calls get the same results for the `times`th time, with no news between.

    A call whose result keeps changing is polling, not a circle. A note from the user is news too.
    """
    if isinstance(times, Trace):
        raise TypeError("stuck makes a stop condition, so call it: stop_when=[stuck()].")
    if times < 2:
        raise ValueError(f"It takes at least 2 times to make a repeat, not {times}.")

    def condition(trace: Trace) -> str | None:
        last_note = trace.notes[-1][0] if trace.notes else 0
        steps = [outcome(turn) for turn in trace.turns[last_note:]]
        seen = Counter(steps)
        repeats = 0
        for step in reversed(steps):
            if seen[step] == 1:  # this turn was news
                break
            repeats += step == steps[-1]
        return "stuck" if repeats >= times else None

    return condition


def outcome(turn: Turn) -> Hashable:
    """What a turn did and learned, however the model worded it."""
    return turn.reply.problem, *(
        (r.call.name.casefold(), repr((r.call.args, sorted(r.call.kwargs.items()))), r.text)
        for r in turn.results
    )


def guardrail(trace: Trace) -> str | None:
    """Stop when a guard has blocked a call. Without this, the model is told and may go on."""
    blocked = any(result.status == "blocked" for result in trace.turns[-1].results)
    return "guardrail" if blocked else None
