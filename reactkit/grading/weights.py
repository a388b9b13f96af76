"""What each exercise and written answer is worth."""

import difflib
import math
import tomllib
from pathlib import Path

from reactkit.errors import CourseError
from reactkit.grading.lessons import course


class Weights(dict[str, float]):
    def __missing__(self, name: str) -> float:
        if "stretch" in self and any(name in lesson.stretch for lesson in course()):
            return self["stretch"]
        return self.get("default", 1.0)


def read_weights(path: Path | None) -> Weights:
    """Lines such as `is-stuck = 2`. A table heading above them is only for the reader."""
    if path is None:
        return Weights()
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CourseError(f"Cannot read the weights in {path}: {error}") from None
    known = [item.id for lesson in course() for item in lesson.exercises]
    known += ["default", "stretch", *(item.id for lesson in course() for item in lesson.questions)]
    weights = Weights()
    for heading, entry in table.items():
        for name, points in (entry if isinstance(entry, dict) else {heading: entry}).items():
            if name not in known:
                near = "".join(
                    f" Did you mean {n!r}?" for n in difflib.get_close_matches(name, known, 1)
                )
                raise CourseError(f"{path}: no exercise is named {name!r}.{near}")
            if type(points) not in (int, float) or not 0 <= points < math.inf:
                raise CourseError(f"{path}: {name} must be a number, 0 or more, not {points!r}.")
            if name in weights:
                raise CourseError(f"{path}: {name} is given twice.")
            weights[name] = float(points)
    return weights
