"""Fill in the gradebook that the instructor exported from Canvas, Moodle or Blackboard."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reactkit.errors import CourseError
from reactkit.grading.gradebook import Record
from reactkit.grading.sheets import number_in, read_sheet, text_of, write_sheet

# An assignment's heading in Canvas, in Blackboard and in Moodle.
ASSIGNMENT = re.compile(r".* \(\d+\)|.*\|\d+|grade", re.I | re.S)
POINTS_ROW = "points possible"  # in Canvas
ID_HEADINGS = ("id", "username", "identifier")
NAME_HEADING = re.compile(r"student|name|login|e-?mail|\bid\b", re.I)


class LmsSheet:
    """It is read before grading starts, so that a wrong column costs no time."""

    def __init__(self, path: Path, column: str | None = None) -> None:
        self._path, self._sheet = path, read_sheet(path)
        rows = self._sheet.rows
        if not rows:
            raise CourseError(f"{path} is empty.")
        filled = [sum(map(bool, row)) for row in rows]
        top = next((at for at, count in enumerate(filled) if count > 1), 0)  # below any title
        self._headings = [heading.strip() for heading in rows[top]]
        self._rows = rows[top + 1 :]
        for row in self._rows:
            row += [""] * (len(self._headings) - len(row))
        self._column = self._find_column(column)

    def _find_column(self, wanted: str | None) -> int:
        headings = dict(enumerate(self._headings))
        assignments = [at for at, text in headings.items() if ASSIGNMENT.fullmatch(text)]
        found = assignments
        if wanted:
            found = [at for at, text in headings.items() if _plain(text) == _plain(wanted)]
            found = found or [at for at, text in headings.items() if _plain(wanted) in _plain(text)]
        if len(found) == 1:
            return found[0]
        choices = "".join(f"\n  {headings[at]}" for at in found or assignments or headings)
        raise CourseError(
            f"Say with --column which column of {self._path} takes the marks:{choices}"
        )

    def fill(self, records: Sequence[Record], target: Path, scale: bool | None) -> list[str]:
        """Write the filled sheet, and give any warnings. Other students' cells stay as they are."""
        by_id, by_name = self._index()
        claims = defaultdict(list)
        warnings = []
        for record in records:
            author = record.student.author
            rows = by_id[_plain(author.id or author.name)]
            if not rows and not author.id:
                rows = by_name[_plain(author.name)]
            if len(rows) == 1:
                claims[min(rows)].append(record)
            else:
                warnings.append(
                    f"{record.student.name} matches {len(rows)} rows, so has no mark there."
                )
        worth = self._worth()
        factor = self._factor(records, worth, scale)
        if factor != 1:
            warnings.append(f"Totals are times {factor:.4g}, to be out of {worth:g}.")
        elif scale is None and worth is None:
            warnings.append("It does not give the assignment's points, so totals are not scaled.")
        for at, (record, *others) in claims.items():
            if others:
                names = " and ".join(r.student.name for r in (record, *others))
                warnings.append(f"{names} match the same row, so it was left as it was.")
            elif record.total is not None:
                mark = text_of(round(record.total * factor, 2))
                comma = self._sheet.delimiter == ";"
                self._rows[at][self._column] = mark.replace(".", ",") if comma else mark
        write_sheet(target, self._sheet)
        return [f"{target.name}: {warning}" for warning in warnings]

    def _factor(self, records: Sequence[Record], worth: float | None, scale: bool | None) -> float:
        """What takes a total to the assignment's points. With `scale` None, if those are known."""
        out_of = {record.max_total for record in records} - {0}
        if scale and not worth:
            raise CourseError(f"--scale needs the assignment's points, and {self._path} has none.")
        if scale is False or not worth or not out_of or worth == max(out_of):
            return 1.0
        if len(out_of) > 1:
            lessons = sorted({mark.lesson for record in records for mark in record.marks} - {""})
            raise CourseError(
                f"Students handed in different lessons ({', '.join(lessons)}), so their totals "
                f"cannot be scaled to {worth:g} points. Name this assignment's with --lesson."
            )
        return worth / max(out_of)

    def _index(self) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
        """The rows for each id, and for each name. Moodle's first column is "Participant 12"."""
        by_id, by_name = defaultdict(set), defaultdict(set)
        lowered = [heading.lower() for heading in self._headings]
        ids = next((lowered.index(heading) for heading in ID_HEADINGS if heading in lowered), 0)
        names = [at for at, text in enumerate(lowered) if at < 2 or NAME_HEADING.search(text)]
        for at, row in enumerate(self._rows):
            number = re.fullmatch(r"(?:\D+\s)?(\d+)(?:\.0+)?", row[ids].strip())
            by_id[_plain(number[1] if number else row[ids])].add(at)
            for column in names:
                by_name[_plain(row[column])].add(at)
        return by_id, by_name

    def _worth(self) -> float | None:
        """The assignment's points, as the LMS has them."""
        said = re.findall(r"Total Pts: \D*([\d.,]+)", self._headings[self._column])
        said += [row[self._column] for row in self._rows if POINTS_ROW in map(_plain, row)]
        for at, heading in enumerate(self._headings):
            if _plain(heading) == "maximum grade":
                said += [row[at] for row in self._rows]
        for cell in said:
            with suppress(ValueError):
                if points := number_in(cell):
                    return points
        return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
