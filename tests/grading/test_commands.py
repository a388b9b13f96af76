"""The commands as people run them, on the real lessons."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from reactkit.cli import app
from reactkit.course.material import material
from reactkit.grading import lessons
from reactkit.grading.lessons import course, lessons_named
from reactkit.grading.sample import answered, solutions
from tests.grading import tiny
from tests.grading.tiny import lay_out, rows
from tests.processes import PATIENCE, pids_below, still_running

pytestmark = pytest.mark.slow


def reactkit(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def solved(lesson, extra=""):
    sources = solutions(lesson)
    sources[f"answer-{lesson.exercises[0].id}"] += extra
    return json.dumps(answered(lesson, sources)).encode()


@pytest.mark.parametrize(
    ("folder", "status"), [("solutions", "passed"), ("lessons", "not_attempted")]
)
def test_every_solution_gets_full_marks_and_every_blank_lesson_none(tmp_path, folder, status):
    reactkit("grade", material(folder), "--out", tmp_path)
    grades = rows(tmp_path / "grades.csv")
    wanted = [(exercise.id, status, "") for lesson in course() for exercise in lesson.exercises]
    assert [(row["exercise"], row["status"], row["flag"]) for row in grades] == wanted
    assert all(
        bool(row["answer"]) == (status == "passed") for row in rows(tmp_path / "written.csv")
    )


def test_the_sample_class(tmp_path):
    reactkit("sample-class", tmp_path, "--lesson", "1")
    sheet = ["--sheet", tmp_path / "gradebook.csv"]
    reactkit("grade", tmp_path / "class.zip", "--out", tmp_path / "marks", *sheet)
    seen = {row["status"] for row in rows(tmp_path / "marks/grades.csv")}
    assert seen >= {"passed", "failed", "not_attempted", "unreadable"}
    assert all(row["Lesson 01 (4711)"] for row in rows(tmp_path / "marks/lms-import.csv"))
    assert "already" in reactkit("sample-class", tmp_path, "--lesson", "1", status=1)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize(
    ("how", "options"),
    [(signal.SIGINT, []), (signal.SIGTERM, []), (signal.SIGTERM, ["--portable"])],
    ids=["Ctrl-C", "crash", "portable crash"],
)
def test_a_stopped_run_leaves_no_process_and_keeps_what_it_finished(tmp_path, how, options):
    (lesson,) = lessons_named(["00"])
    waits = "\nimport subprocess\nsubprocess.run(['sleep', '100'])"
    lay_out(tmp_path / "class", {"a.ipynb": solved(lesson), "b.ipynb": solved(lesson, waits)})
    run = psutil.Popen(
        [sys.executable, "-m", "reactkit", "grade", "class", "--jobs=1", *options],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    journal = tmp_path / "marks/.results.jsonl"
    while not (journal.exists() and journal.read_bytes() and "sleep" in names_below(run)):
        assert run.poll() is None
        time.sleep(0.05)
    started = pids_below(run)
    run.send_signal(how)
    assert run.wait(PATIENCE) != 0
    assert still_running(started) == []
    assert len(journal.read_text().strip().splitlines()) == 1


def names_below(process):
    try:
        return [child.name() for child in process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs Linux")
def test_the_autograder_zip_runs_as_gradescope_runs_it(tmp_path):
    (lesson,) = lessons_named(["00"])
    (tmp_path / "weights.toml").write_text("default = 3")
    options = ["--weights", tmp_path / "weights.toml", "--out", tmp_path / "a.zip"]
    reactkit("autograder", "--lesson", "00", *options)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert not any("solutions" in name for name in archive.namelist())
        archive.extractall(tmp_path / "source")
    (tmp_path / "source/.venv").symlink_to(Path(sys.prefix))  # in place of setup.sh
    lay_out(tmp_path, {"submission/Untitled.ipynb": solved(lesson), "results/.keep": b""})
    script = tmp_path / "source/run_autograder"
    subprocess.run(["bash", script], env=os.environ | {"AUTOGRADER": str(tmp_path)}, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (
        results["score"] == 3 * len(lesson.exercises) == sum(t["score"] for t in results["tests"])
    )


def test_progress(tmp_path, tiny_course, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "app")
    folder, work = tmp_path / "мой курс", tiny.notebook(tiny.WRONG)
    assert "reactkit start" in reactkit("progress", folder, status=1)

    said = reactkit("progress", lay_out(folder, {"99_tiny.ipynb": work}))
    assert "1 of 2  double (not yet)" in said
    assert said.endswith("Next: double, in 99_tiny.ipynb\n")
    assert [path.read_bytes() for path in folder.iterdir()] == [work]

    assert "damaged" in reactkit("progress", lay_out(folder, {"99_tiny.ipynb": work[:50]}))


def test_a_check_that_lacks_a_library_is_a_grader_fault(tmp_path, tiny_course):
    setup = tiny.SETUP.replace(
        "        for n in", "        import no_such_library\n        for n in"
    )
    lessons.notebooks("lessons")[0].write_bytes(
        tiny.notebook(*map(tiny.STUB.format, ["double", "square"]), setup=setup)
    )
    course.cache_clear()
    lay_out(tmp_path, {"ann.ipynb": tiny.notebook()})
    said = reactkit("grade", tmp_path / "ann.ipynb", "--out", tmp_path / "marks")
    assert "GRADER FAULT" in said
    assert "no_such_library" in said
    assert tiny.statuses(tmp_path / "marks") == {"ann": ["grader_fault"] * 2}
