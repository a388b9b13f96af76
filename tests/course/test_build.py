import shutil
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from reactkit.checks.exercise import modules
from reactkit.course.build import build, drift, read_lessons
from reactkit.course.material import notebooks
from reactkit.course.quizzes import read_quiz
from reactkit.course.stubs import solution_of, stub_of
from reactkit.errors import CourseError

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path):
    """A project with lesson 01 alone."""
    for pattern in ["solutions/source/01_*", "solutions/01_*", "lessons/01_*", "pyproject.toml"]:
        (path,) = ROOT.glob(pattern)
        (tmp_path / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / path.relative_to(ROOT))
    return tmp_path


def test_the_committed_files_match_their_source():
    assert drift(ROOT) == []


@pytest.mark.slow
def test_a_second_build_changes_nothing_and_an_edit_is_drift(project):
    def built():
        list(build(project))
        return {path: path.read_bytes() for path in project.rglob("*.ipynb")}

    assert built() == built()
    assert drift(project) == []
    (student,) = project.glob("lessons/*")
    student.write_bytes(student.read_bytes().replace(b"agent", b"robot", 1))
    stray = project / "solutions" / "99_stray.ipynb"
    shutil.copy(student, stray)
    assert drift(project) == [student, stray]


def test_a_broken_source_names_the_file_and_the_cause(project):
    (source,) = project.glob("solutions/source/*")
    source.write_bytes(source.read_bytes().replace(b'check("first-loop"', b'print("first-loop"'))
    with pytest.raises(CourseError, match=r"01_why_agents\.py: the cell after first-loop"):
        read_lessons(project)


def test_each_exercise_stands_in_exactly_one_lesson():
    cells = [cell for lesson in read_lessons(ROOT) for cell in lesson.tagged("answer", "written")]
    names = Counter(cell.id.partition("-")[2] for cell in cells)
    assert set(names.values()) == {1}
    assert {cell.id[7:] for cell in cells if "answer" in cell.tags} == set(modules())


@pytest.mark.parametrize("path", notebooks("lessons"), ids=lambda path: path.stem)
def test_a_student_notebook_is_valid_blank_and_in_the_readme(path):
    notebook = nbformat.read(path, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    assert (notebook.nbformat, notebook.nbformat_minor) == (4, 5)
    assert all(cell.id == cell.metadata.id and not cell.get("outputs") for cell in notebook.cells)
    assert f"lessons/{path.name}" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_a_stub_keeps_only_signatures_docstrings_and_given_code():
    source = '''\
# Exercise: x
PATTERN = "secret"


def _helper():
    return "secret"


class Box:
    """A box."""

    def __init__(self) -> None:  # given
        self.items = []

    def add(
        self, item: str
    ) -> None:
        """Add it."""
        # secret
        self.items.append("secret")'''
    stub = stub_of(source)
    assert "secret" not in stub
    assert stub.endswith('"""Add it."""\n        raise NotAttempted')
    assert "self.items = []" in stub
    assert "given" not in stub + solution_of(source)


def test_a_solution_can_be_pulled_from_the_library():
    source = "# Exercise: x\nfrom reactkit.agent.stopping import guardrail  # solution"
    assert '"blocked"' in solution_of(source)
    assert stub_of(source).startswith("# Exercise: x\ndef guardrail(")
    assert '"blocked"' not in stub_of(source)


def test_a_quiz_whose_right_answers_are_the_longest_is_refused():
    question = "1. Why?\n- [x] A long and careful one :: Yes.\n- [ ] No :: No.\n- [ ] Nope :: No.\n"
    with pytest.raises(ValueError, match="longest"):
        read_quiz(question * 3)


def test_neither_place_nor_length_tells_the_right_option_across_the_course():
    places, longest = Counter(), 0
    for lesson in read_lessons(ROOT):
        (quiz,) = lesson.tagged("quiz")
        for block in quiz.student.split("\n\n"):
            if block.startswith("<div"):
                options = block.splitlines()[1:-1]
                (place,) = [n for n, option in enumerate(options) if "✓ Right." in option]
                lengths = [option.index("</summary>") for option in options]
                places[place] += 1
                longest += lengths[place] > max(lengths[:place] + lengths[place + 1 :])
    assert max(places.values()) <= places.total() / 2
    assert longest <= places.total() / 2
