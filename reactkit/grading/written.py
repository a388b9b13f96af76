"""Find a student's written answers."""

import re
from collections.abc import Sequence

from reactkit.course.editions import added_to
from reactkit.grading.lessons import Lesson, Question
from reactkit.grading.notebook import Cell

MARKER = re.compile(r"<!--\s*Written:.*?-->", re.I)
TITLE = re.compile(r"^#+ ✍ Exercise [\d.]+: (.*)", re.M)


def written_answers(cells: Sequence[Cell], lesson: Lesson) -> dict[str, str]:
    return {question.id: _answer(cells, lesson, question) for question in lesson.questions}


def _answer(cells: Sequence[Cell], lesson: Lesson, question: Question) -> str:
    """The labelled cell, and all that the student added after it or after the question."""
    parts = []
    inside = False
    title = TITLE.findall(question.prompt)
    for cell in cells:
        text = cell.source.removeprefix(question.prompt)
        if text != cell.source or question.id in cell.labels():
            inside = True
        elif cell.labels() or cell.source.strip() in lesson.sources:
            inside = False
        elif (added := added_to(cell.source, cell.id)) is not None:  # from another edition
            is_question = bool(title) and TITLE.findall(cell.source) == title
            text, inside = added, is_question or (inside and bool(added))
        if inside:
            parts.append(MARKER.sub("", text.replace(question.placeholder, "")).strip())
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
