"""How fast `reactkit grade` is, beside batched nbval and nbgrader on the same submissions.

Every figure is for whole commands: start-up, containment and reports included. All the answers
differ, so nothing is graded once and reused. Half the submissions have a slip in one answer.
For nbgrader, use `uv run --with nbgrader python -m benchmarks grading`.
"""

import ast
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.measure import REACTKIT, peak_memory, run
from benchmarks.report import figure, heading
from reactkit.grading.lessons import Lesson, lessons_named
from reactkit.grading.sample import answered, solutions, with_slip

PYTHON = [sys.executable, "-m"]
WORKERS = 2
LINEAR = 1.25  # the time for each submission may grow this much in a class ten times the size


@dataclass
class Cost:
    wall: float
    cpu: float
    output: str


def measure(*commands: list[str], cwd: Path) -> Cost:
    """Run the commands side by side."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        before, start = os.times(), time.perf_counter()
        running = [subprocess.Popen(line, cwd=cwd, stdout=log, stderr=log) for line in commands]
        for process in running:
            process.wait()
        wall, after = time.perf_counter() - start, os.times()
        log.seek(0)
        return Cost(wall, sum(after[2:4]) - sum(before[2:4]), log.read())


def make_class(lesson: Lesson, size: int) -> dict[str, dict]:
    solved, rng, notebooks = solutions(lesson), random.Random(0), {}
    for number in range(size):
        answers = dict(solved)
        cells = [f"answer-{exercise.id}" for exercise in lesson.exercises]
        if number % 2:
            cell = rng.choice(cells)
            # A reversed comparison can make an endless loop, and then we would time a time limit.
            answers[cell] = with_slip(answers[cell], rng, comparisons=False)
        for cell in cells:
            answers[cell] = made_unique(answers[cell], number)
        notebooks[f"student{number:04}"] = answered(lesson, answers)
    return notebooks


def right_ones(notebooks: dict[str, dict]) -> set[str]:
    return set(list(notebooks)[::2])


def made_unique(source: str, number: int) -> str:
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for node in functions or [tree]:
        node.body.insert(min(1, len(node.body) - 1), ast.parse(f"mine_{number} = 0").body[0])
    return f"{source.partition('\n')[0]}\n{ast.unparse(tree)}"


def reactkit(notebooks: dict[str, dict], folder: Path) -> Cost:
    folder = Path(tempfile.mkdtemp(dir=folder))
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, notebook in notebooks.items():
            archive.writestr(f"{name}.ipynb", json.dumps(notebook, indent=1))
    command = [*REACTKIT, "grade", "class.zip", "--out", "marks", f"--jobs={WORKERS}"]
    cost = measure(command, cwd=folder)
    with (folder / "marks" / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    wrong = {row["student"] for row in rows if row["status"] != "passed"}
    faults = [row for row in rows if row["status"] == "grader_fault"]
    if faults or wrong & right_ones(notebooks):
        raise RuntimeError(f"A right answer did not pass.\n{cost.output}")
    cost.output = f"{len(wrong)} with a wrong answer, containment {cost.output.split()[1][:-1]}"
    return cost


def nbval(notebooks: dict[str, dict], folder: Path) -> Cost:
    folder = Path(tempfile.mkdtemp(dir=folder))
    for name, notebook in notebooks.items():
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    options = ["--nbval-lax", f"-n{WORKERS}", "--dist", "loadscope", "--nbval-cell-timeout=60"]
    cost = measure(
        [*PYTHON, "pytest", "-q", "--tb=no", "--nbval-current-env", *options], cwd=folder
    )
    failed = set(re.findall(r"^FAILED (\w+)", cost.output, re.M))
    if " passed" not in cost.output or "xfail" in cost.output or failed & right_ones(notebooks):
        raise RuntimeError(f"nbval timed out, or failed a right answer.\n{cost.output}")
    cost.output = f"{len(failed)} with a failed cell"
    return cost


def nbgrader(notebooks: dict[str, dict], folder: Path, lesson: Lesson) -> Cost:
    """Two processes, each with its own course folder. Making the assignment is not timed."""
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # it runs `alembic`
    commands, folder = [], Path(tempfile.mkdtemp(dir=folder))
    for half in range(WORKERS):
        root = Path(tempfile.mkdtemp(dir=folder))
        theirs = list(notebooks.items())[half::WORKERS]
        files = {f"submitted/{name}": notebook for name, notebook in theirs}
        for place, notebook in (files | {"source": answered(lesson, {})}).items():
            (root / place / "hw").mkdir(parents=True)
            text = json.dumps(for_nbgrader(notebook))
            (root / place / "hw" / "hw.ipynb").write_text(text, encoding="utf-8")
        course = ["hw", f"--CourseDirectory.root={root}"]
        run(*PYTHON, "nbgrader", "generate_assignment", *course, cwd=root)
        commands.append([*PYTHON, "nbgrader", "autograde", *course])
    cost = measure(*commands, cwd=folder)
    cost.output = f"{len(list(folder.glob('*/autograded/*/hw/hw.ipynb')))} graded"
    return cost


def for_nbgrader(notebook: dict) -> dict:
    notebook = json.loads(json.dumps(notebook))
    for cell in notebook["cells"]:
        role = cell["id"].partition("-")[0]
        if role in ("answer", "check"):
            test = role == "check"
            roles = {"grade": test, "locked": test, "solution": not test, "task": False}
            cell["metadata"]["nbgrader"] = {"grade_id": cell["id"], "schema_version": 3, **roles}
            cell["metadata"]["nbgrader"] |= {"points": 1} if test else {}
    return notebook


def each(label: str, cost: Cost, size: int) -> float:
    """Print and give the wall time for each submission."""
    note = f"{cost.wall:.1f} s in all, {cost.cpu:.1f} s of CPU, {cost.output}"
    figure(f"{label}, {size:,} submissions", cost.wall / size, "s each", note=note)
    return cost.wall / size


def compare(lesson: Lesson, size: int, few: int, folder: Path, *, goal: float | None) -> float:
    """The slow peers get only a few submissions, unless a goal hangs on them. Gives our time."""
    heading(lesson.name)
    notebooks, first_few = make_class(lesson, size), make_class(lesson, few)
    reactkit(make_class(lesson, 1), folder)  # untimed: Python compiles what it imports
    one = median(reactkit(make_class(lesson, 1), folder).wall for _ in range(3 if goal else 1))
    figure(f"One notebook of {lesson.name}", one, "s", at_most=5)
    ours = each("reactkit grade", reactkit(notebooks, folder), size)
    given = notebooks if goal else first_few
    theirs = each("batched nbval", nbval(given, folder), len(given))
    if goal:
        figure(f"nbval's time over ours, on the same {size}", theirs / ours, "times", at_least=goal)
    if find_spec("nbgrader"):
        each("nbgrader", nbgrader(first_few, folder, lesson), few)
    return ours


def main(quick: bool) -> None:
    size, few, many = (2, 2, 4) if quick else (200, 16, 2000)
    with tempfile.TemporaryDirectory() as scratch:
        folder, [lesson] = Path(scratch), lessons_named(["04"])
        ours = compare(lesson, size, few, folder, goal=10)
        large_class = make_class(lesson, many)
        with peak_memory() as peak:
            growth = each("reactkit grade", reactkit(large_class, folder), many) / ours
        figure(f"The time for each at {many:,}, against {size}", growth, "times", at_most=LINEAR)
        figure(f"Peak memory at {many:,}, all processes", peak.megabytes, "MB", at_most=1000)
        for other in [] if quick else lessons_named(["02", "09"]):
            compare(other, size, few, folder, goal=None)
