"""The list of exercises: each id with its check, its praise and its hints."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import cleandoc
from pathlib import Path

from reactkit.errors import CourseError

type Check = Callable[..., None]  # takes a Trial, then the student's answer


@dataclass(frozen=True, slots=True)
class Exercise:
    id: str
    run: Check
    praise: str
    nudge: str
    outline: str
    forbid: Sequence[object]  # reactkit's own functions and classes that would do the work
    load: Callable[[], object]  # imports an optional library, and raises if it is missing


class UnknownExercise(CourseError, LookupError):
    """No check has this id."""


_loaded: dict[str, Exercise] = {}


def exercise(
    exercise_id: str,
    *,
    praise: str,
    nudge: str,
    outline: str,
    forbid: Sequence[object] = (),
    load: Callable[[], object] = lambda: None,
) -> Callable[[Check], Check]:
    """Declare the check for one exercise."""

    def declare(run: Check) -> Check:
        texts = cleandoc(praise), cleandoc(nudge), cleandoc(outline)
        _loaded[exercise_id] = Exercise(exercise_id, run, *texts, forbid, load)
        return run

    return declare


@cache
def modules() -> dict[str, str]:
    """The module of each id. It is read as text, so one check never imports another lesson's."""
    return {
        exercise_id: path.stem
        for path in sorted(Path(__file__).parent.glob("lesson_*.py"))
        for exercise_id in re.findall(r'^@exercise\(\s*"(.+?)"', path.read_text("utf-8"), re.M)
    }


def find(exercise_id: str) -> Exercise:
    if not isinstance(exercise_id, str):
        raise UnknownExercise('Give the name of the exercise first, in quotes: "its-name".')
    if exercise_id not in _loaded:
        if exercise_id not in modules():
            near = difflib.get_close_matches(exercise_id.lower(), modules())
            advice = "Its name is on the first line of the answer cell."
            if near:
                advice = f"Did you mean {' or '.join(map(repr, near))}?"
            raise UnknownExercise(f"No exercise is named {exercise_id!r}. {advice}")
        import_module(f"reactkit.checks.{modules()[exercise_id]}")
    return _loaded[exercise_id]
