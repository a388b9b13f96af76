"""A feedback page for each student, and a report on the whole class."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from reactkit.files import explained
from reactkit.grading.gradebook import Mark, Record
from reactkit.grading.sheets import text_of

STATUSES = {
    "passed": "Passed",
    "failed": "Failed",
    "timed_out": "Timed out",
    "not_attempted": "Not attempted",
    "unreadable": "Unreadable",
    "grader_fault": "Grader fault",
}
SIGNATURE = b'<meta name="generator" content="reactkit">'

_templates = Environment(
    loader=PackageLoader("reactkit.grading"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: text_of(value) if isinstance(value, float) else value,
)
_templates.globals["STATUSES"] = STATUSES


@dataclass(frozen=True, slots=True)
class Summary:
    """How the class did on one exercise."""

    lesson: str
    exercise: str
    counts: Counter[str]
    misconceptions: Counter[str]

    @property
    def pass_rate(self) -> float:
        return self.counts["passed"] / self.counts.total()


def write_pages(out: Path, records: Sequence[Record], warnings: Sequence[str], level: str) -> None:
    folder = out / "feedback"
    folder.mkdir(exist_ok=True)
    names = _page_names(records)
    for old in set(folder.glob("*.html")) - {folder / name for name in names}:
        if SIGNATURE in old.read_bytes():  # ours, for a student who is no longer in the download
            old.unlink()
    for record, name in zip(records, names, strict=True):
        _render("feedback.html", folder / name, record=record)
    summaries = _summaries(records)
    mistakes = [(count, s, text) for s in summaries for text, count in s.misconceptions.items()]
    _render(
        "report.html",
        out / "report.html",
        students=list(zip(records, names, strict=True)),
        summaries=summaries,
        mistakes=sorted(mistakes, key=lambda mistake: -mistake[0])[:15],
        warnings=warnings,
        level=level,
    )


def _render(template: str, path: Path, **values: object) -> None:
    page = _templates.get_template(template).render(values)
    with explained("write", path):  # every run makes it afresh, so half a page does no harm
        path.write_bytes(page.encode(errors="replace"))


def _page_names(records: Sequence[Record]) -> list[str]:
    """File names that every system accepts, and that no two students share."""
    stems = [re.sub(r'[<>:"/\\|?*]|^[.\s=+@-]+', "_", r.student.name)[:50] for r in records]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.html"
        if counts[stem.casefold()] == 1
        and not re.fullmatch(r"(?i)|con|prn|aux|nul|(com|lpt)\d", stem)
        else f"{stem}-{record.student.key[:8]}.html"
        for stem, record in zip(stems, records, strict=True)
    ]


def _summaries(records: Sequence[Record]) -> list[Summary]:
    """The hardest exercise first."""
    groups: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for record in records:
        for mark in record.marks:
            if mark.exercise:
                groups[mark.lesson, mark.exercise].append(mark)
    summaries = [
        Summary(
            *key,
            Counter(mark.result.status for mark in marks),
            Counter(mark.result.misconception for mark in marks if mark.result.misconception),
        )
        for key, marks in groups.items()
    ]
    return sorted(summaries, key=lambda summary: summary.pass_rate)
