"""Turn a download into students and their submissions, and account for every file in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from reactkit.grading import authors
from reactkit.grading.answers import Answer, Work
from reactkit.grading.authors import Author, Parts
from reactkit.grading.files import File
from reactkit.grading.job import Job
from reactkit.grading.lessons import Lesson, course, mentioned_in, recognise
from reactkit.grading.notebook import Cell, Unreadable, read_cells
from reactkit.grading.written import written_answers

EXPORTS = (".pdf", ".html", ".docx")  # what students hand in by mistake


@dataclass(slots=True)
class Submission:
    """One student's work on one lesson."""

    lesson: Lesson | None  # None if the file is unreadable and nothing tells which it was
    file: str = ""  # empty if nothing was handed in
    problem: str = ""
    answers: Sequence[Answer] = ()
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def job(self) -> Job:
        return tuple(answer.task for answer in self.answers)

    @property
    def attempted(self) -> int:
        return sum(bool(answer.task.versions) for answer in self.answers)


@dataclass(slots=True)
class Receipt:
    """What became of one file."""

    path: Parts
    submissions: list[Submission] = field(default_factory=list)
    is_clutter: bool = False
    author: Author = field(default_factory=lambda: Author(""))
    student: str = ""
    outcome: str = "ignored"
    reason: str = "The file is not a notebook."


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    author: Author
    key: str
    late: bool
    submissions: list[Submission]


@dataclass(frozen=True, slots=True)
class Intake:
    students: list[Student]
    receipts: list[Receipt]
    clashes: list[str]


def take_in(files: Iterable[File], named: Sequence[Lesson] = (), *, author: str = "") -> Intake:
    """If lessons are `named`, grade those alone. If `author` is given, every file is theirs."""
    receipts = [read_file(file) for file in files]
    by_author = _group([receipt for receipt in receipts if not receipt.is_clutter], author)
    handed_in = Counter(
        found.lesson
        for r in receipts
        for found in r.submissions
        if found.lesson and not found.problem
    )
    commonest = max(handed_in, key=handed_in.__getitem__, default=None)
    students, clashes = [], []
    for who, name in authors.labels(by_author).items():
        if name != who.name:
            clashes.append(f"More than one student is named {who.name}. One is listed as {name}.")
        theirs = by_author[who]
        for receipt in theirs:
            receipt.student = name
        submissions = _choose(theirs, named, commonest)
        clashes += [f"{name}: {note}" for found in submissions for note in found.notes]
        clashes += _wrong_lesson(name, theirs, submissions)
        late = any(r.author.late for r in theirs if r.outcome != "ignored")
        students.append(Student(name, who, authors.identity(who, name), late, submissions))
    return Intake(sorted(students, key=lambda student: student.name.casefold()), receipts, clashes)


def read_file(file: File) -> Receipt:
    if file.is_clutter:
        return Receipt(file.path, is_clutter=True, reason="The file is hidden, or a system's own.")
    name, problem = "/".join(file.path), file.problem
    if file.content is not None:
        try:
            cells = read_cells(file.content)
            if lessons := recognise(cells):
                return Receipt(file.path, [_submission(name, cells, lesson) for lesson in lessons])
            problem = "is a notebook, but none of this course's lessons"
        except Unreadable as error:
            is_notebook = ".ipynb" in file.path[-1].lower() or b'"cell_type"' in file.content
            problem = str(error) if is_notebook else ""
    if not problem:
        return Receipt(file.path)
    guesses = mentioned_in((file.content or b"").decode(errors="replace"))
    guesses += [lesson for lesson in course() if lesson.name in file.path[-1]]
    return Receipt(file.path, [Submission(next(iter(guesses), None), name, f"The file {problem}.")])


def _submission(file: str, cells: list[Cell], lesson: Lesson) -> Submission:
    answers = Work(cells, lesson).answers()
    return Submission(lesson, file, answers=answers, written=written_answers(cells, lesson))


def _group(receipts: list[Receipt], author: str) -> dict[Author, list[Receipt]]:
    """Each student's files. Someone who handed in no notebook at all is still a student."""
    depth = authors.wrapper_depth([(r.path, bool(r.submissions)) for r in receipts])
    known = authors.lms_authors((receipt.path for receipt in receipts), depth)
    groups = defaultdict(list)
    for receipt in receipts:
        found = known.get(receipt.path) or authors.plain_author(receipt.path, depth)
        receipt.author = Author(author) if author else found
        groups[receipt.author].append(receipt)
    for who, theirs in list(groups.items()):
        if any(receipt.submissions for receipt in theirs):
            continue
        exports = [r for r in theirs if r.path[-1].lower().endswith(EXPORTS)]
        if who.from_lms or (exports and who.origin.lower().endswith(("/", ".zip"))):
            receipt = (exports or theirs)[-1]
            receipt.submissions.append(Submission(None, "/".join(receipt.path), receipt.reason))
        else:
            del groups[who]
    return groups


def _choose(
    receipts: list[Receipt], named: Sequence[Lesson], commonest: Lesson | None
) -> list[Submission]:
    """One submission for each lesson: readable, then the latest attempt, then the fullest."""
    rivals: dict[Lesson | None, list[tuple[Receipt, Submission]]] = defaultdict(list)
    likely: Sequence[Lesson | None] = named if named else [commonest]  # for a file with no clue
    for receipt in receipts:
        for found in receipt.submissions:
            receipt.outcome = "unreadable" if found.problem else "ignored"
            receipt.reason = found.problem or "The file is not one of the lessons that you named."
            if found.lesson and (not named or found.lesson in named):
                rivals[found.lesson].append((receipt, found))
            elif not found.lesson:
                for lesson in likely:
                    rivals[lesson].append((receipt, Submission(lesson, found.file, found.problem)))

    picks: dict[Lesson | None, Submission] = {lesson: Submission(lesson) for lesson in named}
    for key, pairs in rivals.items():
        pairs.sort(key=lambda pair: _rank(*pair))
        receipt, best = pairs.pop()
        picks[key] = best
        if not best.problem:
            receipt.outcome, receipt.reason = "graded", ""
        for other, found in pairs:
            best.notes.append(f"{best.file} was used, and not {found.file}.")
            if other.outcome == "ignored":
                other.outcome, other.reason = "superseded", f"{best.file} was used instead."
    return sorted(picks.values(), key=lambda found: found.lesson.name if found.lesson else "")


def _wrong_lesson(name: str, receipts: list[Receipt], picks: list[Submission]) -> list[str]:
    """A zero for someone who did hand in work: the slip may be theirs, or in `--lesson`."""
    missing = [found.lesson.name for found in picks if found.lesson and not found.file]
    ignored = [found for r in receipts if r.outcome == "ignored" for found in r.submissions]
    others = sorted({found.lesson.name for found in ignored if found.lesson})
    if not (missing and others):
        return []
    return [f"{name} handed in {', '.join(others)}, and so gets 0 for {', '.join(missing)}."]


def _rank(receipt: Receipt, found: Submission) -> tuple[bool, bool, str, int, list[int]]:
    numbers = [int(number) for number in re.findall(r"\d{1,9}", found.file)]  # "hw (2)" after "hw"
    return not found.problem, found.attempted > 0, receipt.author.order, found.attempted, numbers
