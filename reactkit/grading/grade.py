"""Grade a class, from the download to the sheets and pages."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from reactkit.course.material import material
from reactkit.errors import CourseError
from reactkit.files import explained, write_whole
from reactkit.grading.files import walk
from reactkit.grading.gradebook import Gradebook, Record, record_of
from reactkit.grading.gradescope import write_results
from reactkit.grading.intake import Intake, take_in
from reactkit.grading.job import TIMEOUT, Settings, draw_seed
from reactkit.grading.journal import run_jobs
from reactkit.grading.lessons import lessons_named
from reactkit.grading.lms import LmsSheet
from reactkit.grading.pages import write_pages
from reactkit.grading.pool import FULL, LocalPool, Pool
from reactkit.grading.terminal import declines, progress_bar, say
from reactkit.grading.weights import read_weights

MAX_WARNINGS = 15  # in the terminal; the report has them all
RUN_ANYWAY = "Students' code could reach your files. Run it all the same? (--portable says yes)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """As `reactkit grade --help` describes them."""

    lessons: Sequence[str] = ()
    weights: Path | None = None
    seed: int | None = None
    sheet: Path | None = None
    column: str | None = None
    scale: bool | None = None
    timeout: float = TIMEOUT
    jobs: int | None = None
    portable: bool = False
    dask: str | None = None
    gradescope: Path | None = None


def grade(source: Path, out: Path, options: Options) -> list[Record]:
    if not source.exists():
        raise CourseError(f"There is no file or folder named {source}.")
    if source.resolve() == out.resolve():
        raise CourseError("The marks need a folder of their own. Choose another --out.")
    named, weights = lessons_named(options.lessons), read_weights(options.weights)
    sheet = LmsSheet(options.sheet, options.column) if options.sheet else None
    Gradebook(out)  # a slip in the instructor's marks should stop the run now, not at its end

    private = [source, out, material("solutions"), options.sheet, options.weights]
    hide = tuple(path.resolve() for path in private if path)
    settings = Settings(_seed(out, options.seed), options.timeout, options.portable, hide)
    with closing(_pool(settings, options)) as pool:
        say(f"Containment: {pool.containment}")
        if pool.containment != FULL and not options.portable and declines(RUN_ANYWAY):
            raise CourseError("Nothing was run. For full containment, use a Linux virtual machine.")
        with progress_bar("Grading") as show:
            author = "student" if options.gradescope else ""
            intake = take_in(walk(source, skip=out), named, author=author)
            if not intake.students:
                raise CourseError(f"There is no notebook in {source}.")
            jobs = [found.job for student in intake.students for found in student.submissions]
            results = iter(run_jobs(jobs, pool, settings, out / ".results.jsonl", show))

    records = [record_of(student, results, weights) for student in intake.students]
    about_marks = Gradebook(out).write(records, intake.receipts)
    warnings = _warnings(records, intake) + about_marks
    if sheet:
        warnings += sheet.fill(records, out / "lms-import.csv", options.scale)
    if options.gradescope:
        write_results(records[0], options.gradescope)
    write_pages(out, records, warnings, pool.containment)
    _sum_up(out, records, intake, warnings)
    return records


def _seed(out: Path, chosen: int | None) -> int:
    path = out / "seed.txt"
    with explained("use", out, "Choose another --out."):
        out.mkdir(parents=True, exist_ok=True)
        if chosen is None:
            try:
                chosen = int(path.read_text("utf-8-sig")) if path.exists() else draw_seed()
            except ValueError:
                advice = "Mend it, or give --seed."
                raise CourseError(f"{path} must hold one whole number. {advice}") from None
        write_whole(path, b"%d\n" % chosen)
    return chosen


def _pool(settings: Settings, options: Options) -> Pool:
    if options.dask:
        from reactkit.grading.cluster import DaskPool

        return DaskPool(settings, options.dask)
    return LocalPool(settings, options.jobs)


def _warnings(records: Sequence[Record], intake: Intake) -> list[str]:
    """The gravest first."""
    marks = [(record.student.name, mark) for record in records for mark in record.marks]
    return [
        *(
            f"GRADER FAULT: {name}, {mark.exercise}: {' '.join(mark.result.message.split())}"
            for name, mark in marks
            if mark.points is None
        ),
        *(f"{name}, {mark.exercise}: {mark.flag}" for name, mark in marks if mark.flag),
        *(f"{'/'.join(r.path)}: {r.reason}" for r in intake.receipts if r.outcome == "unreadable"),
        *intake.clashes,
    ]


def _sum_up(out: Path, records: Sequence[Record], intake: Intake, warnings: list[str]) -> None:
    statuses = [mark.result.status for record in records for mark in record.marks]
    graded = sum(receipt.outcome == "graded" for receipt in intake.receipts)
    say(
        f"Students: {len(records)}. Files graded: {graded} of {len(intake.receipts)}. "
        f"Exercises passed: {statuses.count('passed')} of {len(statuses)}."
    )
    for warning in warnings[:MAX_WARNINGS]:
        say(f"  ! {warning}")
    if len(warnings) > MAX_WARNINGS:
        say(f"  ! The report lists {len(warnings) - MAX_WARNINGS} more.")
    if to_mark := sum(record.to_mark for record in records):
        say(
            f"Written answers to mark: {to_mark}. Fill in {out / 'written.csv'} and run this again."
        )
    say(f"The marks are in {out / 'grades.csv'}. Start with {out / 'report.html'}.")
