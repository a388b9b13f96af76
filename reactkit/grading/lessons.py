"""The trusted lessons, as the grader needs them, and which of them a notebook is."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile
from pathlib import Path

from reactkit.course.material import notebooks
from reactkit.errors import CourseError
from reactkit.grading.notebook import Cell, read_cells
from reactkit.grading.statements import read_code

MENTION = re.compile(r"""(?:Exercise: |Written: |answer-|check\(\\?["'])([a-z0-9-]+)""")
STRETCH = re.compile(r"^(?:## Stretch|### ✦)", re.M)  # these all come after a lesson's core


@dataclass(frozen=True, slots=True)
class Exercise:
    id: str
    setup: tuple[str, ...]
    stub: str
    arguments: tuple[str, ...]  # of its check
    names: frozenset[str]  # that the answer must define


@dataclass(frozen=True, slots=True)
class Question:
    """One that takes a written answer."""

    id: str
    prompt: str
    placeholder: str


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    name: str  # such as "04_the_loop"
    exercises: tuple[Exercise, ...]
    questions: tuple[Question, ...]
    stretch: frozenset[str]  # the ids, of both kinds, that the lesson calls optional
    sources: frozenset[str]  # of all its cells
    statements: frozenset[str]  # of all its code


@cache
def course() -> tuple[Lesson, ...]:
    return tuple(map(read_lesson, notebooks("lessons")))


def read_lesson(path: Path) -> Lesson:
    cells = read_cells(path.read_bytes())
    exercises, questions, setup = [], [], []
    for place, cell in enumerate(cells):
        name = cell.id.partition("-")[2]
        if "setup" in cell.tags:
            setup.append(cell.source)
        elif "written" in cell.tags:
            placeholder = cell.source.partition("\n")[2]
            questions.append(Question(name, cells[place - 1].source, placeholder))
        elif "check" in cell.tags:
            call = read_code(cell.source).statements[0]
            stub = cells[place - 1].source
            checked = call.needs_now - {"check"}
            # A blank answer cell has no stub: its names are placeholders in the setup cell.
            names = checked - (bound_in(setup) - bound_in([stub])) or checked
            exercises.append(Exercise(name, tuple(setup), stub, call.course_call[2:], names))
    code = [read_code(cell.source) for cell in cells if cell.kind == "code"]
    after_core = dropwhile(lambda cell: not STRETCH.search(cell.source), cells)
    return Lesson(
        path.stem,
        tuple(exercises),
        tuple(questions),
        frozenset(c.id.partition("-")[2] for c in after_core if {"check", "written"} & {*c.tags}),
        frozenset(cell.source.strip() for cell in cells),
        frozenset(statement.text for cell in code for statement in cell.statements),
    )


def bound_in(sources: Iterable[str]) -> set[str]:
    statements = (statement for source in sources for statement in read_code(source).statements)
    return {name for statement in statements for name in statement.binds}


def lessons_named(names: Iterable[str]) -> list[Lesson]:
    """Each may be "4", "04" or "04_the_loop"."""
    found = []
    for name in names:
        wanted = name.removesuffix(".ipynb").zfill(2)
        matches = [lesson for lesson in course() if wanted in (lesson.name, lesson.name[:2])]
        if not matches:
            known = ", ".join(lesson.name for lesson in course())
            raise CourseError(f"No lesson is named {name!r}. Choose from: {known}.")
        found += matches
    return list(dict.fromkeys(found))


def mentioned_in(text: str) -> list[Lesson]:
    """The lesson with most exercises named in the text, and any other with over half of its own."""
    ids = set(MENTION.findall(text))
    counts = {lesson: sum(e.id in ids for e in lesson.exercises) for lesson in course()}
    best = max(counts, key=counts.__getitem__, default=None)
    return [
        lesson
        for lesson, count in counts.items()
        if count and (lesson is best or count > max(1, len(lesson.exercises) / 2))
    ]


def recognise(cells: Sequence[Cell]) -> list[Lesson]:
    """By content alone. With every label lost, the lesson's own text and names still tell."""
    if lessons := mentioned_in("\n".join(f"{cell.id}\n{cell.source}" for cell in cells)):
        return lessons
    sources = {cell.source.strip() for cell in cells}
    names = bound_in(cell.source for cell in cells if cell.kind == "code")
    scores = {
        lesson: len(sources & lesson.sources) + sum(e.names <= names for e in lesson.exercises)
        for lesson in course()
    }
    best = [lesson for lesson in scores if scores[lesson] == max(scores.values()) > 0]
    return best if len(best) == 1 else []
