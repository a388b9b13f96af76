"""The sheets and pages, and what a second run keeps. A stand-in pool gives the verdicts."""

import csv
import io
import json
import re
from concurrent.futures import Future

import pytest

from reactkit.course.material import notebooks
from reactkit.errors import CourseError
from reactkit.grading import grade as grading
from reactkit.grading import lessons
from reactkit.grading.job import UNTOUCHED, Result, fault
from reactkit.grading.sheets import read_sheet
from tests.grading.tiny import DOUBLE, STUB, WRONG, lay_out, notebook, rows

pytestmark = pytest.mark.usefixtures("tiny_course")
ESSAY = notebook(written_why="=1+1 <script>alert(1)</script>")


class ReadingPool:
    containment = "none"

    def __init__(self):
        self.jobs = []

    def submit(self, job):
        self.jobs.append(job)
        future = Future()
        future.set_result([self.verdict(str(task.versions)) for task in job])
        return future

    def verdict(self, code):
        if "broken check" in code:
            return fault("ImportError: install it")
        if "n + 2" in code:
            return Result("failed", "Not yet.", "You <add> two.")
        return UNTOUCHED if code == "()" else Result("passed", "Good.")

    def close(self):
        pass


@pytest.fixture
def out(tmp_path):
    return tmp_path / "class" / "marks"  # inside the submissions, where it must not be read


@pytest.fixture
def run(tmp_path, out, monkeypatch):
    def run(files, **options):
        pool = ReadingPool()
        monkeypatch.setattr(grading, "LocalPool", lambda *_: pool)
        grading.grade(lay_out(tmp_path / "class", files), out, grading.Options(**options))
        return pool.jobs

    return run


def totals(out):
    return {row["student"]: row["total"] for row in rows(out / "totals.csv")}


def type_in(path, place, delimiter=",", **cells):
    table = rows(path)
    table[place] |= cells
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[place]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(table))


def test_a_second_run_grades_only_what_changed(run, out):
    assert len(run({"ann.ipynb": notebook(), "bo.ipynb": notebook(WRONG)})) == 2
    seed = (out / "seed.txt").read_text()
    with (out / ".results.jsonl").open("a") as journal:
        journal.write('\n["half a li')
    assert run({}) == []
    assert len(run({"bo.ipynb": notebook(DOUBLE + "  # mended")})) == 1
    assert (totals(out), (out / "seed.txt").read_text()) == ({"ann": "2", "bo": "2"}, seed)
    assert len(run({}, seed=5)) == 2


def test_a_grader_fault_is_no_zero_and_is_tried_again(run, out, capsys):
    run({"ann.ipynb": notebook(DOUBLE + "  # broken check")}, gradescope=out / "results.json")
    row = rows(out / "grades.csv")[0]
    assert (row["status"], row["points"], totals(out)) == ("grader_fault", "", {"student": ""})
    assert "GRADER FAULT" in capsys.readouterr().out
    assert "score" not in json.loads((out / "results.json").read_text())
    assert len(run({})) == 1


def test_marks_typed_by_the_instructor_are_never_lost(run, out):
    run({"007.ipynb": ESSAY, "bo.ipynb": notebook(WRONG)})
    type_in(out / "written.csv", 0, ";", points="0,5", comment="Thin.", student="7", mine="see me")
    type_in(out / "grades.csv", 2, points="1")
    run({})
    assert totals(out) == {"007": "2.5", "bo": "2"}
    assert "Thin." in (out / "feedback/007.html").read_text("utf-8")

    (out.parent / "007.ipynb").unlink()
    run({"bo.ipynb": notebook()})
    assert totals(out) == {"bo": "2"}
    run({"007.ipynb": notebook(written_why="New."), "bo.ipynb": notebook(WRONG)})
    run({})
    assert totals(out) == {"007": "2.5", "bo": "2"}
    row = rows(out / "written.csv")[0]
    assert (row["answer"], row["mine"], "changed" in row["note"]) == ("New.", "see me", True)


def test_a_mark_that_is_no_number_stops_the_run_and_changes_nothing(run, out):
    run({"ann.ipynb": ESSAY})
    type_in(out / "written.csv", 0, points="good")
    before = (out / "written.csv").read_bytes()
    with pytest.raises(CourseError, match="ann, why: 'good' is not a number"):
        run({})
    assert (out / "written.csv").read_bytes() == before


def test_text_stays_text(run, out):
    run({"=熊猫.ipynb": ESSAY, "bo.ipynb": notebook(WRONG + "  # <script>")})
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    row = rows(out / "written.csv")[0]
    assert (row["student"], row["answer"][:5]) == ("'=熊猫", "'=1+1")
    pages = [path.read_text("utf-8") for path in out.rglob("*.html")]
    assert len(pages) == 3
    assert not any("<script>" in page for page in pages)
    assert "You &lt;add&gt; two." in (out / "report.html").read_text("utf-8")
    assert "n + n" not in (out / "feedback/bo.html").read_text("utf-8")


def test_weights(run, out, tmp_path):
    weights = tmp_path / "weights.toml"
    weights.write_bytes(b"\xef\xbb\xbfdefault = 2\r\n[lesson-99]\r\ndouble = 0.5\r\n")
    run({"ann.ipynb": notebook()}, weights=weights)
    assert totals(out) == {"ann": "2.5"}
    for text, says in [("doubel = 1", "Did you mean 'double'"), ("double = -1", "0 or more")]:
        weights.write_text(text)
        with pytest.raises(CourseError, match=says):
            run({}, weights=weights)


@pytest.mark.parametrize(
    ("text", "total", "out_of", "to_mark"),
    [
        ("", "1", "3", "1"),
        ("default = 3", "3", "9", "1"),
        ("stretch = 0", "1", "1", "0"),
        ("stretch = 2", "1", "5", "1"),
        ("stretch = 0\nsquare = 4", "1", "5", "0"),
    ],
)
def test_stretch_exercises_can_be_weighted_together(
    run, out, tmp_path, text, total, out_of, to_mark
):
    lessons.notebooks("lessons")[0].write_bytes(
        notebook(STUB.format("double"), STUB.format("square"), demo_double="## Stretch: more")
    )
    lessons.course.cache_clear()
    (tmp_path / "weights.toml").write_text(text)
    work = notebook(square=STUB.format("square"), written_why="<!-- Written: why -->\nBecause.")
    run({"ann.ipynb": work}, weights=tmp_path / "weights.toml")
    (row,) = rows(out / "totals.csv")
    assert (row["total"], row["max_total"], row["to_mark"]) == (total, out_of, to_mark)


def test_no_core_exercise_of_the_course_is_taken_for_a_stretch():
    for lesson in map(lessons.read_lesson, notebooks("lessons")):
        text = "\n".join(lesson.sources)
        core = [item for item in lesson.exercises if item.id not in lesson.stretch]
        assert len(core) == len(re.findall(r"^### Exercise", text, re.M)) > 0


def test_a_zero_for_the_wrong_lesson_is_reported(run, out, monkeypatch):
    tiny, real = lessons.notebooks("lessons")[0], notebooks("lessons")[1]
    monkeypatch.setattr(lessons, "notebooks", lambda _: [real, tiny])
    lessons.course.cache_clear()
    other = real.read_bytes()
    run({"ann/a.ipynb": other, "bo/a.ipynb": notebook(), "bo/b.ipynb": other}, lessons=["99"])
    report = (out / "report.html").read_text("utf-8")
    assert "ann handed in 01_why_agents, and so gets 0 for 99_tiny." in report
    assert "bo handed in" not in report


SHEETS = {
    "Canvas": (
        "liann_12_90_hw.ipynb",
        "Student,ID,SIS User ID,HW (55)\n  Points Possible,,,6\n"
        '"Li, Ann",12,13,{}\n"Li, Ann",13,12,\n',
        "utf-8",
    ),
    "Canvas, rearranged": (
        "liann_12_90_hw.ipynb",
        'ID,HW (55),Student\n,６．０,Points Possible\n12,{},"Li, Ann"\n',
        "utf-8",
    ),
    "Moodle": (
        "Ann Li_12_assignsubmission_file/hw.ipynb",
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 12,Ann Li,{},6.00,-\nParticipant 120,Bo,,6.00,-\n",
        "utf-8-sig",
    ),
    "Blackboard": (
        "HW_ali_attempt_2027-01-02-09-00-00_hw.ipynb",
        "Last Name\tUsername\tHW [Total Pts: 6 Score] |99\nLi\tali\t{}\nAli\tbo\t1.5\n",
        "utf-16",
    ),
}


@pytest.mark.parametrize(("name", "text", "encoding"), SHEETS.values(), ids=SHEETS)
@pytest.mark.parametrize(("scale", "mark"), [(False, "2"), (True, "4"), (None, "4")])
def test_the_exported_sheet_is_filled(run, out, tmp_path, name, text, encoding, scale, mark):
    (tmp_path / "export.csv").write_text(text.format(""), encoding)
    (tmp_path / "wanted.csv").write_text(text.format(mark), encoding)
    run({name: notebook()}, sheet=tmp_path / "export.csv", scale=scale)
    assert read_sheet(out / "lms-import.csv") == read_sheet(tmp_path / "wanted.csv")


def test_one_students_extra_lesson_does_not_scale_the_others_down(run, tmp_path, monkeypatch):
    tiny, real = lessons.notebooks("lessons")[0], notebooks("lessons")[1]
    monkeypatch.setattr(lessons, "notebooks", lambda _: [real, tiny])
    lessons.course.cache_clear()
    sheet = tmp_path / "export.csv"
    sheet.write_text("Student,ID,HW (55)\nPoints Possible,,60\nann,,\nbo,,\n")
    files = {"ann/a.ipynb": notebook(), "bo/a.ipynb": notebook(), "bo/b.ipynb": real.read_bytes()}
    with pytest.raises(CourseError, match=r"different lessons .* --lesson"):
        run(files, sheet=sheet)
    run(files, sheet=sheet, lessons=["99"])
    assert [row["HW (55)"] for row in rows(tmp_path / "class/marks/lms-import.csv")][1:] == [
        "40"
    ] * 2


def test_a_comment_that_looks_like_a_formula_reaches_the_student_as_typed(run, out):
    run({"ann.ipynb": notebook()})
    type_in(out / "grades.csv", 0, comment="- Neat.")
    run({})
    run({})
    assert rows(out / "grades.csv")[0]["comment"] == "'- Neat."
    page = (out / "feedback/ann.html").read_text("utf-8")
    assert "- Neat." in page
    assert "&#39;- Neat." not in page


def test_without_containment_a_person_is_asked_before_any_code_runs(run, monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("\ny\n"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    with pytest.raises(CourseError, match="Nothing was run"):
        run({"ann.ipynb": notebook()})
    assert len(run({})) == 1
    assert len(run({"bo.ipynb": notebook(WRONG)}, portable=True)) == 1
    assert capsys.readouterr().err.count("all the same?") == 2


def test_a_sheet_with_two_assignments_needs_a_column(run, out, tmp_path, capsys):
    sheet = tmp_path / "export.csv"
    sheet.write_text("Student,ID,One (1),Two (2)\nAnn,12,7,\n")
    files = {"ann_12_90_hw.ipynb": notebook(), "bo_13_91_hw.ipynb": notebook()}
    with pytest.raises(CourseError, match=r"--column[\s\S]*Two \(2\)"):
        run(files, sheet=sheet)
    run(files, sheet=sheet, column="two")
    assert read_sheet(out / "lms-import.csv").rows[1] == ["Ann", "12", "7", "2"]
    assert "bo matches 0 rows" in capsys.readouterr().out
