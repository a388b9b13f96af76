"""What the instructor typed into an earlier run's sheet. A later run loses none of it."""

from collections.abc import Sequence
from pathlib import Path

from reactkit.errors import CourseError
from reactkit.grading.sheets import as_typed, number_in, read_sheet, write_table

GONE = "This work is not in the latest download, so this row is in no total."
CHANGED = "The work changed after you marked it. Look again, then delete this note."
type Row = dict[str, object]


class MarkedSheet:
    """A sheet that the grader writes and the instructor edits. Rows are matched by `key`."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self.path, self.columns = path, list(columns)
        self._old: dict[str, dict[str, str]] = {}
        self._rows: list[Row] = []
        rows = read_sheet(path).rows if path.exists() else []
        self._own = ["comment"]  # the columns that only the instructor fills
        if rows:
            self._load(rows)

    def _load(self, rows: list[list[str]]) -> None:
        needed = {"key", "points"} | {"auto_points"} & set(self.columns)
        tidy = ([cell.strip().lower() for cell in row] for row in rows)
        top = next((at for at, row in enumerate(tidy) if needed <= set(row)), None)
        if top is None:
            raise CourseError(
                f"{self.path} has lost one of its columns {', '.join(sorted(needed))}, so your "
                "marks cannot be matched. Put it back, or move the file away to start afresh."
            )
        names = [cell.strip() for cell in rows[top]]
        names += [""] * (max(map(len, rows)) - len(names))
        for at, name in enumerate(names):
            if name.lower() in self.columns and name.lower() not in names[:at]:
                names[at] = name.lower()
            elif name or any("".join(row[at : at + 1]).strip() for row in rows[top + 1 :]):
                names[at] = name if name and name not in names[:at] else f"column {at + 1}"
                self._own.append(names[at])
        self.columns += self._own[1:]
        for cells in rows[top + 1 :]:
            row = dict.fromkeys(self.columns, "") | dict(zip(names, cells, strict=False))
            where = f"{self.path}: {row['student']}, {row.get('exercise') or row.get('question')}"
            for cell in row["points"], row.get("auto_points", ""):
                try:
                    number_in(cell)
                except ValueError:
                    raise CourseError(f"{where}: {cell!r} is not a number.") from None
            key = row["key"].strip() or f"keyless {len(self._old)}"
            if key in self._old and _typed(self._old[key]) != _typed(row):
                raise CourseError(f"{where} is there twice, with different points. Delete one.")
            self._old[key] = row

    def add(self, key: str, work: str, row: Row) -> tuple[float | None, str]:
        """Add a row, and give the points and comment typed for it. `work` is a fingerprint."""
        old = self._old.pop(key, None)
        row |= {"key": key, "work": work}
        self._rows.append(row)
        if old is None:
            return None, ""
        row |= {column: old[column] for column in self._own}
        if (points := _typed(old)) is not None:
            row["points"] = points
            if "auto_points" in row and row["auto_points"] == points:
                row["auto_points"] = None  # or the next run would take this mark for its own
            if old["work"].strip() not in (work, "") or CHANGED in old["note"]:
                row["note"] = f"{CHANGED} {row.get('note', '')}".strip()
        return points, as_typed(old["comment"])

    def save(self) -> list[Row]:
        """Write the sheet, and give the rows with a mark that needs another look."""
        orphans: list[Row] = [
            {**old, "note": GONE}
            for old in self._old.values()
            if _typed(old) is not None or any(old[column].strip() for column in self._own)
        ]
        write_table(self.path, self.columns, self._rows + orphans)
        return orphans + [row for row in self._rows if CHANGED in str(row.get("note"))]


def _typed(row: dict[str, str]) -> float | None:
    points = number_in(row["points"])
    return None if points == number_in(row.get("auto_points", "")) else points
