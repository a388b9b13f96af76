"""Whose each file is, and what becomes of it."""

import pytest

from reactkit.errors import CourseError
from reactkit.grading import files
from reactkit.grading.intake import take_in
from tests.grading.tiny import lay_out, notebook, zipped

pytestmark = pytest.mark.usefixtures("tiny_course")
WORK = notebook()


@pytest.fixture(params=["folder", "zip"])
def take(request, tmp_path):
    def take(contents, *named):
        if request.param == "folder":
            return take_in(files.walk(lay_out(tmp_path, contents)), named)
        return take_in(files.walk(lay_out(tmp_path, {"c.zip": zipped(contents)}) / "c.zip"), named)

    return take


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["ann.ipynb", "b.c.ipynb"], ["ann", "b.c"]),
        (["ann/hw.ipynb", "b.cde/deep/hw.ipynb"], ["ann", "b.cde"]),
        (["all/of/ann/hw.ipynb", "all/of/bo.ipynb", "README.txt"], ["ann", "bo"]),
        (["all/ann.ipynb", "__MACOSX/all/._ann.ipynb"], ["ann"]),
        (["ann/hw.ipynb", "ann/.ipynb_checkpoints/hw.ipynb", "bo/hw.pdf"], ["ann", "bo"]),
        (["c_2027_1_a/ann/hw_4_2_a.ipynb", "c_2027_1_a/bo/hw_4_2_a.ipynb"], ["ann", "bo"]),
        (["one/ann_101_901_a.ipynb", "two/bo_102_902_a.ipynb"], ["ann", "bo"]),
        (["ann.ipynb", "Ann/hw.ipynb"], ["ann (ann.ipynb)", "Ann (Ann/)"]),
        (["liann_1_50_a.ipynb", "liann_2_51_a.ipynb"], ["liann (1)", "liann (2)"]),
        (["LATE_anon_x7Kp2_50_a.ipynb", "bo_3_9_essay.docx"], ["anon_x7Kp2", "bo"]),
        (
            ["Ann Li_7_assignsubmission_file_a.ipynb", "Bo_8_assignsubmission_file/a.ipynb"],
            ["Ann Li", "Bo"],
        ),
        (
            [
                "hw_1_a_li_attempt_2027-01-02-09-00-00_a.ipynb",
                "hw_1_bo_attempt_2027-01-02-09-00-00_a.ipynb",
            ],
            ["a_li", "bo"],
        ),
    ],
)
def test_students_are_named(take, paths, students):
    intake = take({path: WORK if path.endswith(".ipynb") else b"text" for path in paths})
    assert [student.name for student in intake.students] == students
    assert bool(intake.clashes) == ("(" in students[0])
    assert len(intake.receipts) == len(paths)


def test_an_unreadable_file_keeps_its_student_and_takes_the_lesson_of_the_class(take, tiny_course):
    _, bo = take({"ann.ipynb": WORK, "bo.ipynb": b""}).students
    assert (bo.name, bo.submissions[0].lesson) == ("bo", tiny_course)
    assert bo.submissions[0].problem == "The file is empty."


def test_of_two_copies_the_worked_one_is_graded_and_the_other_reported(take):
    intake = take({"ann/a.ipynb": WORK, "ann/z.ipynb": notebook([], []), "bo.ipynb": WORK})
    assert [receipt.outcome for receipt in intake.receipts] == ["graded", "superseded", "graded"]
    assert intake.clashes == ["ann: ann/a.ipynb was used, and not ann/z.ipynb."]


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_a_zip_that_leaves_its_folder_is_refused(tmp_path, name):
    bad = zipped({name: WORK})
    lay_out(tmp_path, {"bad.zip": bad, "good.ipynb": WORK})
    with pytest.raises(CourseError, match="leaves its folder"):
        list(files.walk(tmp_path / "bad.zip"))
    outcomes = [receipt.outcome for receipt in take_in(files.walk(tmp_path)).receipts]
    assert outcomes == ["unreadable", "graded"]


def test_limits_of_size_and_depth(take, monkeypatch):
    monkeypatch.setattr(files, "MAX_INNER", files.MB)
    deep = WORK
    for _ in range(6):
        deep = zipped({"in.zip": deep})
    intake = take(
        {"big.zip": zipped({"a": bytes(2 * files.MB)}), "deep.zip": deep, "ok.ipynb": WORK}
    )
    big, deep, ok = intake.receipts
    assert ("expands past" in big.reason, "zips deep" in deep.reason) == (True, True)
    assert ok.outcome == "graded"


def test_a_link_is_not_followed(tmp_path):
    lay_out(tmp_path, {"secret.ipynb": WORK, "class/bo.ipynb": WORK})
    (tmp_path / "class/ann.ipynb").symlink_to(tmp_path / "secret.ipynb")
    receipts = take_in(files.walk(tmp_path / "class")).receipts
    assert [receipt.outcome for receipt in receipts] == ["unreadable", "graded"]
