"""A notebook that was handed out before the lesson was reworded gives the same written answer."""

import pytest

from reactkit.course.editions import text_id
from reactkit.grading.lessons import lessons_named
from reactkit.grading.notebook import Cell
from reactkit.grading.written import written_answers

QUESTION = "### ✍ Exercise: Why an id?\n\nAn older wording of the question."
LATER = "## An older heading\n\nOlder prose.\n\n### Exercise: The next one"


def course_cell(source, added=""):
    return Cell(
        "markdown", source.replace("Exercise:", "Exercise 8.9:") + added, text_id(source), ()
    )


def answer(in_question="", in_place=None, below=(), in_later=""):
    [lesson] = lessons_named(["08"])
    placeholder = lesson.questions[0].placeholder
    cells = [
        course_cell(QUESTION, in_question),
        Cell("markdown", in_place or placeholder, "written-why-call-ids", ("written",)),
        *(Cell("markdown", text, "0badcafe", ()) for text in below),
        course_cell(LATER, in_later),
        course_cell("More older prose."),
        Cell("markdown", "A note to myself, far from the question.", "1", ()),
    ]
    return written_answers(cells, lesson)["why-call-ids"]


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ({}, ""),
        ({"in_place": "Mine."}, "Mine."),
        ({"in_question": "\n\nMine."}, "Mine."),
        ({"in_question": " Mine."}, "Mine."),
        ({"below": ["One.", "Two."]}, "One.\n\nTwo."),
        ({"in_later": "\nMine."}, "Mine."),
    ],
)
def test_only_the_students_words_are_the_answer(edits, wanted):
    assert answer(**edits) == wanted
