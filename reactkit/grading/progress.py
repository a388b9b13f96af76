"""Show a learner which exercises pass, found and run as the grader would."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from reactkit.errors import CourseError
from reactkit.files import explained
from reactkit.grading.files import walk
from reactkit.grading.intake import Submission, take_in
from reactkit.grading.job import Result, Settings
from reactkit.grading.journal import run_jobs
from reactkit.grading.lessons import Lesson, course
from reactkit.grading.pool import LocalPool
from reactkit.grading.terminal import progress_bar, say
from reactkit.host import cache_folder

WORDS = {
    "failed": "not yet",
    "timed_out": "does not finish",
    "grader_fault": "could not be checked",
}


def show_progress(folder: Path) -> None:
    if not folder.exists():
        raise CourseError(f"There is no folder named {folder}. `reactkit start` makes one.")
    intake = take_in(walk(folder), course(), author="you")
    if not any(receipt.submissions for receipt in intake.receipts):
        raise CourseError(f"There is no lesson in {folder}. `reactkit start` lays them out.")
    submissions = intake.students[0].submissions
    # The learner's own code, on the seed of their own checks, in the kernels that any system has.
    settings = Settings(seed=0, portable=True, one_author=True)
    with (
        closing(LocalPool(settings, jobs=min(4, os.process_cpu_count() or 1))) as pool,
        progress_bar("Checking") as show,
    ):
        # The late lessons import the most. Begun last, they would leave the other kernels idle.
        jobs = [found.job for found in reversed(submissions)]
        results = run_jobs(jobs, pool, settings, _journal(), show)[::-1]
    for line in _table(list(zip(course(), submissions, results, strict=True))):
        say(line)


def _journal() -> Path:
    """Outside the learner's folder. With it, only the lessons that changed are run again."""
    path = cache_folder() / "progress.jsonl"
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return path


def _table(rows: list[tuple[Lesson, Submission, list[Result]]]) -> Iterator[str]:
    width = max(len(lesson.name) for lesson in course())
    yield f"{'Lesson':{width}}  Passed  Still to do"
    todo, faults = [], []
    for lesson, found, results in rows:
        outcomes = dict(zip((item.id for item in lesson.exercises), results, strict=False))
        left = {name: result for name, result in outcomes.items() if result.status != "passed"}
        said = ", ".join(
            f"{name} ({WORDS[result.status]})" if result.status in WORDS else name
            for name, result in left.items()
        )
        if not found.answers:
            said = f"{found.file}: {found.problem}" if found.file else "The notebook is not here."
        count = f"{len(outcomes) - len(left)} of {len(lesson.exercises)}"
        yield f"{lesson.name:{width}}  {count:6}  {said}".rstrip()
        todo += [f"{name}, in {found.file}" for name in left]
        faults += [result.message for result in left.values() if result.status == "grader_fault"]
    for message in dict.fromkeys(faults):
        yield f"\nAn exercise could not be checked: {message.partition('\n\n')[2]}"
    if todo:
        yield f"\nNext: {todo[0]}"
    elif all(found.answers for _, found, _ in rows):
        yield "\nEvery exercise passes."
