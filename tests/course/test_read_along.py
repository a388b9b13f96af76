import nbformat
import pytest
from nbclient import NotebookClient

from reactkit import read_along
from reactkit.course.material import notebooks
from reactkit.errors import CourseError


@pytest.fixture(autouse=True)
def outside_pytest(monkeypatch):
    monkeypatch.delenv("PYTEST_VERSION")


def read(path, folder, change=lambda source: source):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = change(cell.source)
    start = nbformat.v4.new_code_cell("from reactkit import read_along\nread_along()")
    notebook.cells.insert(0, start)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}


def errors(cells):
    return [out.evalue for cell in cells.values() for out in cell.outputs if "evalue" in out]


@pytest.mark.slow
def test_a_blank_lesson_runs_to_its_end_and_stays_blank(tmp_path):
    cells = read(notebooks("lessons")[1], tmp_path)
    assert errors(cells) == []
    assert "range(max_turns)" in cells["answer-first-loop"].outputs[0].text
    assert "raise NotAttempted" in cells["answer-first-loop"].source
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_learners_own_answer_is_never_replaced(tmp_path):
    cells = read(
        notebooks("lessons")[0],
        tmp_path,
        lambda source: source.replace("raise NotAttempted", "return []"),
    )
    assert "Not yet" in errors(cells)[0]


@pytest.mark.slow
def test_under_nbval_a_blank_lesson_still_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_VERSION", pytest.__version__)
    assert "not attempted yet" in errors(read(notebooks("lessons")[0], tmp_path))[0]


def test_outside_a_notebook_it_says_where_to_run_it(monkeypatch):
    monkeypatch.setattr("IPython.InteractiveShell.initialized", lambda: False)
    with pytest.raises(CourseError, match="in a cell"):
        read_along()
