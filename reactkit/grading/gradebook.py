"""Turn results into marks, join the instructor's own, and write the sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reactkit.grading.entered import MarkedSheet, Row
from reactkit.grading.intake import Receipt, Student, Submission
from reactkit.grading.job import Result, digest
from reactkit.grading.sheets import write_table
from reactkit.grading.tampering import signs_of_tampering
from reactkit.grading.weights import Weights

GRADES = (
    "student lesson exercise points max_points status flag note comment auto_points file key work"
)
WRITTEN = "student lesson question answer points max_points comment note key work"
TOTALS = "student id total max_total checked max_checked written max_written to_mark late note"
FILES = "file student lesson outcome reason"
MISSING = Result("not_attempted", "No notebook was handed in for this lesson.")


@dataclass(slots=True)
class Mark:
    lesson: str
    exercise: str
    result: Result
    points: float | None  # None after a grader fault: that is no zero
    max_points: float
    file: str = ""
    code: str = ""
    notes: Sequence[str] = ()
    flag: str = ""
    comment: str = ""


@dataclass(slots=True)
class WrittenMark:
    lesson: str
    question: str
    answer: str
    max_points: float
    points: float | None = None
    comment: str = ""


@dataclass(slots=True)
class Record:
    """All of one student's marks."""

    student: Student
    marks: list[Mark] = field(default_factory=list)
    written: list[WrittenMark] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        if any(mark.points is None for mark in self.marks):
            return None
        return _points(self.marks) + _points(self.written)

    @property
    def max_total(self) -> float:
        return _most(self.marks) + _most(self.written)

    @property
    def to_mark(self) -> int:
        counted = [mark for mark in self.written if mark.max_points]
        return sum(bool(mark.answer) and mark.points is None for mark in counted)


def record_of(student: Student, results: Iterator[list[Result]], weights: Weights) -> Record:
    """It takes from `results` one list for each of the student's submissions."""
    record = Record(student)
    for submission in student.submissions:
        record.marks += _marks(submission, next(results), weights)
        if lesson := submission.lesson:
            record.written += [
                WrittenMark(lesson.name, q.id, submission.written.get(q.id, ""), weights[q.id])
                for q in lesson.questions
            ]
    return record


def _marks(submission: Submission, results: list[Result], weights: Weights) -> Iterator[Mark]:
    lesson, file = submission.lesson, submission.file
    absent = Result("unreadable", submission.problem) if file else MISSING
    if lesson is None:
        yield Mark("", "", absent, 0.0, 0.0, file, notes=[absent.message])
        return
    if not submission.answers:
        for item in lesson.exercises:
            yield Mark(
                lesson.name, item.id, absent, 0.0, weights[item.id], file, notes=[absent.message]
            )
    for answer, result in zip(submission.answers, results, strict=True):
        task, worth = answer.task, weights[answer.task.exercise]
        points = {"passed": worth, "grader_fault": None}.get(result.status, 0.0)
        code = answer.shown[result.version] if answer.shown else ""
        signs = signs_of_tampering("\n".join(answer.shown), task.setup)
        flag = f"Read this answer: it {' and '.join(signs)}." if signs else ""
        yield Mark(
            lesson.name, task.exercise, result, points, worth, file, code, answer.notes, flag
        )


class Gradebook:
    """The sheets in an output folder. Opening it reads what the instructor typed there."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._grades = MarkedSheet(out / "grades.csv", GRADES.split())
        self._written = MarkedSheet(out / "written.csv", WRITTEN.split())

    def write(self, records: Sequence[Record], receipts: Sequence[Receipt]) -> list[str]:
        """Bring the instructor's marks into `records`, write the sheets, and give any warnings."""
        for record in records:
            for mark in record.marks:
                self._add_checked(record.student, mark)
            for written in record.written:
                self._add_written(record.student, written)
        warnings = [
            f"{sheet.path.name}: {row['student']}, {row['lesson']}: {row['note']}"
            for sheet in (self._written, self._grades)
            for row in sheet.save()
        ]
        write_table(self._out / "totals.csv", TOTALS.split(), map(_totals, records))
        write_table(self._out / "files.csv", FILES.split(), map(_file_row, receipts))
        return warnings + [
            f"{record.student.name}: you gave {mark.points:g} points out of {mark.max_points:g}."
            for record in records
            for mark in _all_marks(record)
            if mark.points and not 0 <= mark.points <= mark.max_points
        ]

    def _add_checked(self, student: Student, mark: Mark) -> None:
        cause = [" ".join(mark.result.message.split())] if mark.points is None else []
        row: Row = {
            "student": student.name,
            "lesson": mark.lesson,
            "exercise": mark.exercise,
            "points": mark.points,
            "max_points": mark.max_points,
            "status": mark.result.status,
            "flag": mark.flag,
            "note": " ".join([*cause, *mark.notes]),
            "auto_points": mark.points,
            "file": mark.file,
        }
        key = _short(student.key, mark.exercise)
        typed, mark.comment = self._grades.add(key, _short(mark.code), row)
        if typed is not None:
            mark.points = typed

    def _add_written(self, student: Student, mark: WrittenMark) -> None:
        row: Row = {
            "student": student.name,
            "lesson": mark.lesson,
            "question": mark.question,
            "answer": mark.answer,
            "max_points": mark.max_points,
            "note": "" if mark.answer else "No answer was found.",
        }
        key = _short(student.key, mark.question)
        mark.points, mark.comment = self._written.add(key, _short(mark.answer), row)


def _totals(record: Record) -> Row:
    statuses = {mark.result.status for mark in record.marks}
    notes = {
        "No total: the grader failed on an exercise.": record.total is None,
        "A file was unreadable.": "unreadable" in statuses,
        "An answer is flagged.": any(mark.flag for mark in record.marks),
    }
    return {
        "student": record.student.name,
        "id": record.student.author.id,
        "total": record.total,
        "max_total": record.max_total,
        "checked": None if record.total is None else _points(record.marks),
        "max_checked": _most(record.marks),
        "written": _points(record.written),
        "max_written": _most(record.written),
        "to_mark": record.to_mark,
        "late": "late" if record.student.late else "",
        "note": " ".join(note for note, applies in notes.items() if applies),
    }


def _file_row(receipt: Receipt) -> Row:
    return {
        "file": "/".join(receipt.path),
        "student": receipt.student,
        "lesson": " ".join(found.lesson.name for found in receipt.submissions if found.lesson),
        "outcome": receipt.outcome,
        "reason": receipt.reason,
    }


def _all_marks(record: Record) -> list[Mark | WrittenMark]:
    return [*record.marks, *record.written]


def _points(marks: Sequence[Mark | WrittenMark]) -> float:
    return sum((mark.points or 0.0 for mark in marks), 0.0)


def _most(marks: Sequence[Mark | WrittenMark]) -> float:
    return sum((mark.max_points for mark in marks), 0.0)


def _short(*parts: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"k{digest(*parts)[:12]}"
