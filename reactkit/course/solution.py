"""Show a learner the course's solutions, wherever the course is installed."""

import json
from functools import cache
from typing import Literal

from reactkit.checks.exercise import find
from reactkit.course.material import notebooks
from reactkit.errors import CourseError
from reactkit.host import under_pytest


def solution(exercise_id: str) -> None:
    """Print the course's solution to one exercise, or its model answer to a written one."""
    cells = _exercise_cells("solutions")
    if written := cells.get(f"written-{exercise_id}"):
        print(written.partition("\n")[2])
    else:
        find(exercise_id)
        print(cells[f"answer-{exercise_id}"])


def read_along() -> None:
    """Until the kernel restarts, an untouched answer cell shows and runs the course's solution.

    The cell's own text does not change, so the exercise is still there to solve later.
    """
    from IPython.core.interactiveshell import InteractiveShell

    if not InteractiveShell.initialized():
        raise CourseError("Run read_along() in a cell of a lesson.")
    if under_pytest():  # or plain nbval would pass a blank lesson
        return
    transformers = InteractiveShell.instance().input_transformers_post
    if _fill_in not in transformers:
        transformers.append(_fill_in)
    print("Each code exercise that you leave untouched will now show its solution, and use it.")


def _fill_in(lines: list[str]) -> list[str]:
    source = "".join(lines).strip()
    for name, stub in _exercise_cells("lessons").items():
        if name.startswith("answer-") and source == stub.strip():
            solved = _exercise_cells("solutions")[name]
            shown = f"The course's solution:\n\n{solved}"
            return f"{solved}\nprint({shown!r})\n".splitlines(keepends=True)
    return lines


@cache
def _exercise_cells(folder: Literal["lessons", "solutions"]) -> dict[str, str]:
    return {
        cell["id"]: "".join(cell["source"])
        for path in notebooks(folder)
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["id"].startswith(("answer-", "written-"))
    }
