"""Plain nbval on every notebook, as an instructor would run it.

For one lesson: pytest tests/course/test_notebooks.py -k 03
"""

import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from reactkit.course.material import notebooks
from tests.public_data import need_data_of

pytestmark = pytest.mark.slow

# tests/frameworks runs that one, with no network.
SOLUTIONS = [path for path in notebooks("solutions") if path.stem != "15_frameworks"]


def nbval(flag, paths, folder, launcher=(), env=None):
    """One run of pytest. Gives a function from a notebook to its (cell, failure or None) pairs."""
    for notebook in paths:  # each in a folder of its own, where it finds no other's files
        (folder / notebook.stem).mkdir()
        shutil.copy(notebook, folder / notebook.stem)
    command = [*launcher, sys.executable, "-m", "pytest", flag, "--junitxml=report.xml"]
    environment = os.environ | (env or {})
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=1800)
    cases = list(ElementTree.parse(folder / "report.xml").iter("testcase"))

    def results(notebook):
        cells = [c for c in json.loads(notebook.read_bytes())["cells"] if c["cell_type"] == "code"]
        own = [case for case in cases if case.get("classname").startswith(f"{notebook.stem}.")]
        return [
            (cell, "".join(case.itertext()) or "skipped" if len(case) else None)
            for cell, case in zip(cells, own, strict=True)
        ]

    return results


def selected(request):
    """The notebooks of the tests that use this fixture and are to run."""
    items = [item for item in request.session.items if item.path == request.path]
    tests = [item for item in items if request.fixturename in item.fixturenames]
    return [test.callspec.params["notebook"] for test in tests]


@pytest.fixture(scope="module")
def solved(request, tmp_path_factory):
    return nbval("--nbval", selected(request), tmp_path_factory.mktemp("solved"))


@pytest.fixture(scope="module")
def blank(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    return nbval("--nbval-lax", selected(request), folder, env={"REACTKIT_FRAMEWORKS": "none"})


@pytest.mark.xdist_group("solved")
@pytest.mark.parametrize("notebook", SOLUTIONS, ids=lambda path: path.stem)
def test_a_solution_passes_with_its_outputs_compared(notebook, solved):
    need_data_of(notebook)
    failures = [failure for _, failure in solved(notebook) if failure]
    assert not failures, "\n".join(failures)


@pytest.mark.xdist_group("blank")
@pytest.mark.parametrize("notebook", notebooks("lessons"), ids=lambda path: path.stem)
def test_a_blank_lesson_fails_only_as_not_attempted(notebook, blank):
    need_data_of(notebook)
    for cell, failure in blank(notebook):
        tags = cell["metadata"].get("tags", [])
        if "check" in tags:
            assert failure, f"{cell['id']} passed"
        if failure:
            assert "not attempted yet" in failure, failure
            assert not {"setup", "answer"} & set(tags), failure
