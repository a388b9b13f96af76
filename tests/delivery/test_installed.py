"""The course installed from a wheel and from git, in a clean environment with no extra."""

import csv
import json
import shutil
import sys
import zipfile

import pytest

from tests.delivery import routes
from tests.delivery.routes import ROOT, UV, assert_solved, kernel, plain_notebooks, program, run

pytestmark = [pytest.mark.slow, pytest.mark.own_python]

# Most letters of these names are missing from this console, as on an older Windows.
HOME, COURSE = "мой дом", "my course 课程"
OLD_CONSOLE = {"PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}


class Learner:
    def __init__(self, scratch):
        self.home = scratch / HOME
        self.course, self.environment = self.home / COURSE, self.home / "environment"
        run(*UV, "venv", f"--python={sys.executable}", self.environment)
        self.python = program(self.environment, "python")

    def install(self, source):
        options = [f"--python={self.python}", "--reinstall-package=reactkit"]
        run(*UV, "pip", "install", *options, source, cwd=ROOT)  # here, uv reads our pins

    def reactkit(self, *arguments):
        settings = {"XDG_CACHE_HOME": str(self.home), "LOCALAPPDATA": str(self.home)}
        command = program(self.environment, "reactkit")
        return run(command, *arguments, cwd=self.home, env=OLD_CONSOLE | settings)

    def start(self):
        return self.reactkit("start", COURSE, "--no-launch")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.ipynb")}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_lessons_are_laid_out_and_run_and_a_solution_gets_full_marks(source, tmp_path):
    learner, solutions = Learner(tmp_path), plain_notebooks(ROOT / "solutions")
    if source == "wheel":
        learner.install(routes.build_wheel(tmp_path))
    else:
        learner.install(f"git+{routes.publish(tmp_path / 'project')}")
    assert "Added: 00_" in learner.start()
    assert contents(learner.course) == contents(ROOT / "lessons")

    first = min(solutions)
    exercises = [id.removeprefix("answer-") for id in solutions[first] if id.startswith("answer-")]
    with kernel(learner.python, learner.course, OLD_CONSOLE) as run_cell:
        for name in solutions if source == "wheel" else [first]:
            assert_solved(run_cell, solutions[name])
        _, shown = run_cell(f"from reactkit import solution\nsolution({exercises[0]!r})")
        assert shown.strip() == solutions[first][f"answer-{exercises[0]}"]

    shutil.copy(ROOT / "solutions" / f"{first}.ipynb", learner.course)
    learner.reactkit("grade", learner.course / f"{first}.ipynb", "--out", "marks")
    with (learner.home / "marks" / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {
            row["exercise"]: row["points"] == row["max_points"] for row in csv.DictReader(file)
        }
    assert marks == dict.fromkeys(exercises, True)
    if source == "wheel":
        assert f"in {sorted(solutions)[1]}.ipynb" in learner.reactkit("progress", COURSE)
        learner.reactkit("starter", "mine")
        [wheel] = learner.home.glob("mine/vendor/*.whl")
        with zipfile.ZipFile(wheel) as packed:
            assert "reactkit/agent/loop.py" in packed.namelist()
            assert not [name for name in packed.namelist() if "material" in name]


def test_an_upgrade_adds_and_updates_lessons_and_keeps_edited_ones(tmp_path):
    def cut(path):
        notebook = json.loads(path.read_bytes())
        path.write_text(json.dumps(notebook | {"cells": notebook["cells"][:-1]}), encoding="utf-8")

    learner, older = Learner(tmp_path), routes.copy_project(tmp_path / "older")
    edited, untouched, new = sorted(older.glob("lessons/*"))[:3]
    cut(edited)
    cut(untouched)
    new.unlink()
    learner.install(older)
    learner.start()
    cut(learner.course / edited.name)
    work = {edited.name: (learner.course / edited.name).read_bytes()}

    learner.install(routes.build_wheel(tmp_path))
    said = learner.start().splitlines()
    assert said[1:4] == [
        f"  Added: {new.stem}",
        f"  Updated (you had not changed them): {untouched.stem}",
        f"  Kept as you left them: {edited.stem}",
    ]
    assert contents(learner.course) == contents(ROOT / "lessons") | work
