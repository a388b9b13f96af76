"""Print each figure beside its goal, and sum up a run."""

import traceback
from dataclasses import dataclass, field
from importlib import import_module

MISSED, BROKE = 1, 3  # exit statuses; 2 is a mistake on the command line


@dataclass
class Outcome:
    """Of one benchmark: a line and a verdict for each goal, and the error that ended it."""

    goals: list[tuple[str, bool]] = field(default_factory=list)
    error: str = ""


_goals: list[tuple[str, bool]] = []
_judging = True


def heading(text: str) -> None:
    print(text, flush=True)


def figure(
    label: str,
    value: float,
    unit: str = "",
    *,
    at_most: float | None = None,
    at_least: float | None = None,
    note: str = "",
) -> None:
    """Print a figure. If it has a goal, say whether it meets it, and keep that for the summary."""
    line, verdict = f"{label:<58} {_number(value):>7} {unit:<6}", ""
    if (goal := at_least if at_most is None else at_most) is not None:
        line += f" goal {'>=' if at_most is None else '<='} {_number(goal):<5}"
        if _judging:
            met = value >= goal if at_most is None else value <= goal
            _goals.append((" ".join(line.split()), met))
            verdict = " met" if met else " MISSED"
    print(f"  {line}{verdict}{note and f'  ({note})'}".rstrip(), flush=True)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def outcome_of(name: str, quick: bool) -> Outcome:
    global _judging
    _judging = not quick  # the goals are for inputs of full size
    try:
        import_module(f"benchmarks.{name}").main(quick)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # the helpers shared with the tests raise pytest's Skipped
        traceback.print_exc()
        return Outcome(_goals, f"{type(error).__name__}: {error}".splitlines()[0])
    return Outcome(_goals)


def summarise(outcomes: dict[str, Outcome]) -> int:
    """Print what fell short, and give the exit status."""
    goals = [(name, *goal) for name, outcome in outcomes.items() for goal in outcome.goals]
    missed = [f"MISSED {name}: {line}" for name, line, met in goals if not met]
    broke = [f"BROKE {name}: {each.error}" for name, each in outcomes.items() if each.error]
    print(f"\n== Summary\n{len(outcomes) - len(broke)} of {len(outcomes)} benchmarks finished.")
    print(f"{len(goals) - len(missed)} of {len(goals)} goals met." if goals else "No goal judged.")
    for line in missed + broke:
        print(line)
    return BROKE if broke else MISSED if missed else 0
