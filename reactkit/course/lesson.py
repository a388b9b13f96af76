"""One source file becomes two notebooks: the student's, and the solved one."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import jupytext
from nbformat import NotebookNode, v4

from reactkit.checks.exercise import modules
from reactkit.course.editions import text_id
from reactkit.course.execute import QUOTES_DATA
from reactkit.course.launch import install_cell, opening_cell, read_needs
from reactkit.course.project import Project
from reactkit.course.quizzes import read_quiz
from reactkit.course.reference import with_glossary_link
from reactkit.course.stubs import solution_of, stub_of
from reactkit.errors import CourseError
from reactkit.views.quiz import quiz_markdown

ANSWER = re.compile(r"# Exercise: ([a-z0-9-]+)\n")
CHECK = re.compile(r'check\("([a-z0-9-]+)", ')
WRITTEN = re.compile(r"<!-- Written: ([a-z0-9-]+) -->\n")
PLOT = re.compile(r"\bplot_(bars|turns|timeline)\(")
HEADING = re.compile(r"^(#+ (?:[✦✍] )?Exercise):", re.M)
YOUR_CODE = "# This cell is all yours. Keep its first line, and begin with your imports."
YOUR_ANSWER = "*Double-click this cell and write your answer here.*"


@dataclass(frozen=True, slots=True)
class Cell:
    id: str
    kind: str  # "code" or "markdown"
    tags: tuple[str, ...]
    student: str
    solved: str


@dataclass(frozen=True, slots=True)
class Lesson:
    name: str  # such as "01_why_agents"
    cells: tuple[Cell, ...]
    needs: tuple[str, ...]  # "processes", "data", and the names of extras

    def tagged(self, *tags: str) -> list[Cell]:
        return [cell for cell in self.cells if set(tags) & set(cell.tags)]

    def notebook(self, *, solved: bool) -> NotebookNode:
        notebook: NotebookNode = v4.new_notebook()
        notebook.metadata.update(
            kernelspec={"name": "python3", "display_name": "Python 3", "language": "python"},
            language_info={"name": "python"},
        )
        if self.needs:
            notebook.metadata["needs"] = list(self.needs)
        for cell in self.cells:
            make = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
            # Colab keeps a cell's id in its metadata.
            metadata: dict[str, object] = {"id": cell.id}
            if cell.tags:
                metadata["tags"] = list(cell.tags)
            if "install" in cell.tags:  # JupyterLab folds it to its first line
                metadata["jupyter"] = {"source_hidden": True}
            source = cell.solved if solved else cell.student
            notebook.cells.append(make(source, id=cell.id, metadata=metadata))
        return notebook


def read_lesson(path: Path, project: Project) -> Lesson:
    cells: list[Cell] = []
    ids: Counter[str] = Counter()
    headings = 0
    try:
        for node in jupytext.read(path, fmt="py:percent").cells:
            source = node.source
            if node.cell_type == "markdown" and HEADING.search(source):
                headings += 1
                source = HEADING.sub(rf"\1 {int(path.name[:2])}.{headings}:", source)
            if "terms" in node.metadata.get("tags", ()):
                source = with_glossary_link(source, project)
            cells.append(_cell(node, source, ids))
        _check_exercises(cells)
        if not cells or cells[0].kind != "markdown":
            raise ValueError("the first cell must be markdown that starts with the title")
        needs = read_needs(cells[0].solved, project)
    except (ValueError, SyntaxError) as error:
        raise CourseError(f"{path.name}: {error}.") from error
    opening = opening_cell(cells[0].solved, path.stem, needs, project)
    install = install_cell(needs, project)
    cells[:1] = [
        replace(cells[0], student=opening, solved=opening),
        Cell("install", "code", ("install",), install, install),
    ]
    return Lesson(path.stem, tuple(cells), needs)


def _cell(node: NotebookNode, source: str, ids: Counter[str]) -> Cell:
    kind, tags = node.cell_type, tuple(node.metadata.get("tags", ()))
    if found := ANSWER.match(source):
        tags = ("answer", *tags)
        stub = found[0] + YOUR_CODE if "blank" in tags else stub_of(source)
        return Cell(f"answer-{found[1]}", kind, tags, stub, solution_of(source))
    if found := CHECK.match(source):
        return Cell(f"check-{found[1]}", kind, ("check", *tags), source, source)
    if found := WRITTEN.match(source):
        return Cell(f"written-{found[1]}", kind, ("written", *tags), found[0] + YOUR_ANSWER, source)
    # An image's bytes differ between machines, and quoted data is not saved.
    if kind == "code" and (PLOT.search(source) or QUOTES_DATA in tags):
        tags = tuple(dict.fromkeys([*tags, "nbval-ignore-output"]))
    if "quiz" in tags:
        source = f"## Quiz\n\n{quiz_markdown(read_quiz(source))}"
    digest = text_id(node.source)
    ids[digest] += 1
    return Cell(digest + f"-{ids[digest]}" * (ids[digest] > 1), kind, tags, source, source)


def _check_exercises(cells: list[Cell]) -> None:
    """An exercise is three cells in a row, and has a check."""
    for place, cell in enumerate(cells):
        if "answer" in cell.tags:
            name = cell.id.removeprefix("answer-")
            if not re.search(r"^#+ .*Exercise \d", cells[place - 1].solved, re.M):
                raise ValueError(f"the cell before {name} needs a '### Exercise: ...' heading")
            if [after.id for after in cells[place + 1 : place + 2]] != [f"check-{name}"]:
                raise ValueError(f'the cell after {name} must be check("{name}", ...)')
            if name not in modules():
                raise ValueError(f"no module in reactkit/checks declares {name}")
