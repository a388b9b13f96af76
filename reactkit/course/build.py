"""Make `lessons/`, `solutions/` and the generated part of `outputs/`, or find where they drift."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from reactkit.course.execute import execute
from reactkit.course.glossary import glossary
from reactkit.course.launch import readme
from reactkit.course.lesson import Lesson, read_lesson
from reactkit.course.project import read_project
from reactkit.course.takeaways import takeaways
from reactkit.errors import CourseError


def read_lessons(root: Path, only: Sequence[str] = ()) -> list[Lesson]:
    """The lessons whose names begin with one of `only`; by default all."""
    paths = sorted((root / "solutions" / "source").glob("[0-9][0-9]_*.py"))
    if not paths:
        raise CourseError("There is no solutions/source here. Build in a clone of the project.")
    for start in only:
        if not any(path.name.startswith(start) for path in paths):
            raise CourseError(f"No lesson begins with {start!r}. Give two digits, such as 03.")
    project = read_project(root)
    return [read_lesson(path, project) for path in paths if path.name.startswith(tuple(only) or "")]


def build(root: Path, only: Sequence[str] = ()) -> Iterator[str]:
    """Write the generated files, and yield each lesson's name when it is done."""
    lessons = read_lessons(root, only)
    for lesson in lessons:
        solved = lesson.notebook(solved=True)
        execute(solved, lesson.name)
        _write(root / "solutions" / f"{lesson.name}.ipynb", _text(solved))
        _write(root / "lessons" / f"{lesson.name}.ipynb", _text(lesson.notebook(solved=False)))
        yield lesson.name
    if not only:
        for path, text in _outputs(root, lessons).items():
            _write(path, text)


def drift(root: Path) -> list[Path]:
    """The files that differ from their source. Cell outputs are left for nbval to compare."""
    lessons = read_lessons(root)
    wanted = _outputs(root, lessons)
    for lesson in lessons:
        for folder, solved in (("lessons", False), ("solutions", True)):
            wanted[root / folder / f"{lesson.name}.ipynb"] = _text(lesson.notebook(solved=solved))
    present = {*root.glob("lessons/*.ipynb"), *root.glob("solutions/*.ipynb")}
    return sorted(path for path in present | wanted.keys() if _read(path) != wanted.get(path, ""))


def _outputs(root: Path, lessons: Sequence[Lesson]) -> dict[Path, str]:
    files = {root / "outputs" / "glossary.md": glossary(lessons)}
    files |= takeaways(root / "outputs", lessons)
    if text := _read(root / "README.md"):
        files[root / "README.md"] = readme(text, lessons[0].name, read_project(root))
    return files


def _read(path: Path) -> str | None:
    """A generated file as it was before any cell ran; None if it is missing or damaged."""
    try:
        text = path.read_text(encoding="utf-8")
        if path.parent.name != "solutions":
            return text
        notebook = nbformat.reads(text, as_version=4)
    except (FileNotFoundError, ValueError):
        return None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if cell.execution_count is None:  # nbval would compare nothing
                return None
            cell.update(outputs=[], execution_count=None)
    return _text(notebook)


def _text(notebook: nbformat.NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
