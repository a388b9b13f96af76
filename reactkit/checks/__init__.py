"""`check` and `hint`, and one module of checks for each lesson."""

from collections import Counter

from reactkit.checks.exercise import find
from reactkit.checks.verdict import judge
from reactkit.errors import Quiet

__all__ = ["NotYet", "check", "hint"]

_hints_given: Counter[str] = Counter()


class NotYet(Quiet, AssertionError):
    """A check did not pass. It is an error so that Run All and nbval both notice."""


def check(exercise_id: str, *answers: object) -> None:
    """Try an answer on several inputs. Say that it is right, or raise and say why not."""
    verdict = judge(exercise_id, *answers)
    if verdict.status != "passed":
        raise NotYet(f'{verdict.message}\n\nFor help, run hint("{exercise_id}") in a new cell.')
    print(verdict.message)


def hint(exercise_id: str) -> None:
    """Give a little more help each time: a nudge, an outline, and the way to the solution."""
    exercise = find(exercise_id)
    hints = [
        exercise.nudge,
        exercise.outline,
        "To read a solution, run this in a new cell:\n\n"
        f'    from reactkit import solution\n    solution("{exercise_id}")\n\n'
        "Then delete that cell, and write the answer again from memory.",
    ]
    number = min(_hints_given[exercise_id] + 1, len(hints))
    _hints_given[exercise_id] = number
    more = "\n\nRun this cell again for the next hint." if number < len(hints) else ""
    print(f"Hint {number} of {len(hints)}\n\n{hints[number - 1]}{more}")
