"""A class of fictional students to try the grader on, as Canvas would hand it over."""

import ast
import json
import random
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reactkit.course.material import material
from reactkit.errors import CourseError
from reactkit.files import ANOTHER_FOLDER, explained
from reactkit.grading.lessons import Lesson
from reactkit.grading.sheets import Sheet, write_sheet

FAMILIES = "Heron Otter Lynx Gecko Ibis Émeu Ёжик 熊猫 Tapir Vole Yak Wren"
OPPOSITES: dict[type[ast.cmpop], ast.cmpop] = {
    ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(),
    ast.Is: ast.IsNot(),
    ast.IsNot: ast.Is(),
    ast.In: ast.NotIn(),
    ast.NotIn: ast.In(),
}


def write_sample(folder: Path, lesson: Lesson) -> None:
    """Write class.zip and gradebook.csv. Most answers are right, and one file is cut short."""
    download, gradebook = folder / "class.zip", folder / "gradebook.csv"
    if download.exists() or gradebook.exists():
        raise CourseError(f"{folder} has a class in it already. Choose another folder.")
    with explained("write to", folder, ANOTHER_FOLDER):
        folder.mkdir(parents=True, exist_ok=True)
    rng, solved = random.Random(lesson.name), solutions(lesson)
    points = len(lesson.exercises) + len(lesson.questions)
    rows = [
        ["Student", "ID", "Section", f"Lesson {lesson.name[:2]} (4711)"],
        ["    Points Possible", "", "", str(points)],
    ]
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, family in enumerate(FAMILIES.split(), 101):
            answers = {
                cell: with_slip(source, rng) if rng.random() < 0.3 else source
                for cell, source in solved.items()
                if rng.random() < 0.9
            }
            content = json.dumps(answered(lesson, answers), indent=1)
            late = "_LATE" if number == 104 else ""
            name = f"{family.lower()}fictional{late}_{number}_9{number}_{lesson.name}.ipynb"
            archive.writestr(name, content[: len(content) // 2] if number == 110 else content)
            rows.append([f"{family}, Fictional", str(number), "Sample", ""])
    write_sheet(gradebook, Sheet(rows))


def solutions(lesson: Lesson) -> dict[str, str]:
    """The source of each answer cell, checked or written, by cell id."""
    cells = json.loads((material("solutions") / f"{lesson.name}.ipynb").read_bytes())["cells"]
    return {
        cell["id"]: "".join(cell["source"])
        for cell in cells
        if cell["id"].startswith(("answer-", "written-"))
    }


def answered(lesson: Lesson, sources: Mapping[str, str]) -> Any:
    """The blank lesson's JSON, with these cells filled in."""
    notebook = json.loads((material("lessons") / f"{lesson.name}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = sources.get(cell["id"], "".join(cell["source"]))
    return notebook


def with_slip(source: str, rng: random.Random, *, comparisons: bool = True) -> str:
    """The answer with one `return` emptied, or one comparison reversed."""
    if not source.startswith("# Exercise"):
        return source
    tree = ast.parse(source)
    spots = [
        node
        for node in ast.walk(tree)
        if (isinstance(node, ast.Return) and node.value and ast.unparse(node.value) != "None")
        or (comparisons and isinstance(node, ast.Compare) and type(node.ops[0]) in OPPOSITES)
    ]
    match rng.choice(spots) if spots else None:
        case ast.Return() as node:
            node.value = None
        case ast.Compare(ops=operators):
            operators[0] = OPPOSITES[type(operators[0])]
    return f"{source.partition('\n')[0]}\n{ast.unparse(tree)}"
