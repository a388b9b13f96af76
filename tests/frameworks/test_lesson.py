"""Lesson 15 with the real libraries. This is the one test that runs all seven frameworks."""

import sys
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from reactkit.checks.verdict import judge
from reactkit.cli import app
from reactkit.course.material import notebooks
from reactkit.frameworks import FRAMEWORKS, Unavailable, install
from reactkit.grading import lessons
from reactkit.grading.gradescope import write_autograder
from reactkit.sandbox.command import obstacle
from tests.course.test_notebooks import nbval
from tests.grading.tiny import statuses

[SOLUTION] = [path for path in notebooks("solutions") if path.stem == "15_frameworks"]
ONLY_LOOPBACK = [
    sys.executable,
    "-c",
    """
import os, sys
from reactkit.sandbox import linux, namespaces
if os.geteuid():
    namespaces.own_user_namespace()
os.unshare(os.CLONE_NEWNET)
linux.start_loopback()
os.execv(sys.argv[1], sys.argv[1:])
""",
]


@pytest.mark.slow
@pytest.mark.own_python
def test_all_seven_run_with_no_network(tmp_path, monkeypatch):
    if reason := obstacle():
        pytest.skip(f"No network namespace: {reason}")
    monkeypatch.delenv("REACTKIT_FRAMEWORKS", raising=False)
    for name in FRAMEWORKS:
        install(name)
    assert "Did not run" not in SOLUTION.read_text(encoding="utf-8")
    results = nbval("--nbval", [SOLUTION], tmp_path, ONLY_LOOPBACK)
    failures = [text for _, text in results(SOLUTION) if text]
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize(
    ("exercise", "library"),
    [("langchain-agent", "langchain_openai"), ("openai-agents-agent", "agents")],
)
def test_a_missing_library_is_no_verdict(exercise, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(Unavailable, match="uv sync --extra frameworks"):
        judge(exercise, lambda *_: None)


@pytest.mark.parametrize(("lesson", "included"), [("15", True), ("04", False)])
def test_gradescope_installs_the_extra_for_this_lesson_only(lesson, included, tmp_path):
    write_autograder(tmp_path / "a.zip", [lesson], 1, None)
    with ZipFile(tmp_path / "a.zip") as archive:
        wanted = archive.read("requirements.txt").decode()
    assert ("openai-agents" in wanted) == included
    assert "extra ==" not in wanted


@pytest.mark.slow
def test_the_grader_takes_the_blame_for_a_missing_library(tmp_path, monkeypatch):
    """Even if the student's own import is the first to fail, so that no answer is defined."""
    hide = "import sys; sys.modules.update(langchain=None, agents=None); import json"
    [blank] = [path for path in notebooks("lessons") if path.name == SOLUTION.name]
    trusted, answered = tmp_path / blank.name, tmp_path / "ann.ipynb"
    trusted.write_bytes(blank.read_bytes().replace(b"import json", hide.encode()))
    work = SOLUTION.read_bytes().replace(b'"async def ask_', b'"import agents\\nasync def ask_')
    answered.write_bytes(work)
    monkeypatch.setattr(lessons, "notebooks", lambda _: [trusted])
    lessons.course.cache_clear()
    try:
        said = CliRunner().invoke(app, ["grade", str(answered), "--out", str(tmp_path / "marks")])
    finally:
        lessons.course.cache_clear()
    assert statuses(tmp_path / "marks") == {
        "ann": ["grader_fault", "passed", "passed", "grader_fault"]
    }
    assert "uv sync --extra frameworks" in " ".join(said.output.split())
