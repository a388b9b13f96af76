"""What would break on Windows, macOS or Colab, as far as it can be seen from any machine."""

import json
import re
import sys

import pytest

from tests.delivery.routes import ROOT, copy_project, run

# The grader's fast kernels and the sandbox use them, each on Linux only.
LEARNERS_CODE = [
    path for path in ROOT.glob("reactkit/**/*.py") if not {"grading", "sandbox"} & {*path.parts}
]
UNIX_ONLY = re.compile(r"\bos\.fork|^\s*(import|from) (signal|fcntl|resource|pty|pwd)\b", re.M)


def test_no_code_for_learners_needs_fork_or_signals():
    paths = [*LEARNERS_CODE, *ROOT.glob("solutions/source/*.py")]
    assert [path.name for path in paths if UNIX_ONLY.search(path.read_text("utf-8"))] == []


def test_no_code_needs_a_shell_or_the_locales_encoding():
    rules = ["--preview", "--select=PLW1514,S602,S604,S605"]
    assert "passed" in run(
        sys.executable, "-m", "ruff", "check", *rules, "reactkit", "solutions/source", cwd=ROOT
    )


@pytest.mark.slow
def test_a_crlf_checkout_builds_and_checks_the_same_without_utf8(tmp_path):
    project = copy_project(tmp_path / "проект 1")
    for path in project.rglob("*"):
        if path.is_file() and path.suffix != ".png":
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def python(*arguments):  # in that folder, Python imports the copy
        return run(sys.executable, *arguments, cwd=project, env=ascii_only)

    assert python("-m", "reactkit", "build", "--check").strip() == "No drift."
    assert "Added: 00_" in python("-m", "reactkit", "start", "课程 1", "--no-launch")
    check = "import reactkit.checks.verdict as v; print(v.judge('one-turn', print).status)"
    assert python("-c", check).strip() == "failed"


@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/*.ipynb")), ids=lambda path: path.stem)
def test_a_lesson_needs_no_file_beside_it_and_no_style_from_another_cell(path):
    """Colab opens a notebook alone, and gives each output a frame of its own."""
    for cell in json.loads(path.read_bytes())["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            assert not re.search(r"```mermaid|!\[[^]]*\]\((?!https:)|<img", text), text
        for output in cell.get("outputs", ()):
            html = "".join(output.get("data", {}).get("text/html", ""))
            assert not re.search(r"<link\b|<script[^>]* src=", html), text
            assert "<style" in html or not re.search(r"<\w+[^>]* class=", html), text
