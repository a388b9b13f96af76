"""Read and write spreadsheets as CSV that Excel opens, and in which text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from reactkit.errors import CourseError
from reactkit.files import explained, write_whole

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
HARMLESS = re.compile(r"-|[+-]?\d+([.,]\d+)?")
MAX_CELL = 32_000  # Excel breaks the row at 32,767 characters


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[list[str]]
    delimiter: str = ","
    encoding: str = "utf-8-sig"  # Excel needs the byte order mark to show other scripts


def read_sheet(path: Path) -> Sheet:
    with explained("read", path):
        content = path.read_bytes()
    try:
        encoding = json.detect_encoding(content)  # Blackboard exports UTF-16
        text = content.decode(encoding)
        if told := re.match(r"sep=(.)\r?\n", text):
            text = text[told.end() :]
        tables = [Sheet(_parse(text, delimiter), delimiter) for delimiter in ",;\t|"]
    except (UnicodeError, csv.Error):
        raise CourseError(f'{path} is not CSV in UTF-8. Save it as "CSV UTF-8".') from None
    best = max(tables, key=_regularity)
    return Sheet(best.rows, best.delimiter, "utf-16" if "16" in encoding else best.encoding)


def _parse(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return [row for row in rows if any(cell.strip() for cell in row)]


def _regularity(sheet: Sheet) -> tuple[int, int]:
    """The right delimiter splits the header, and gives the other rows as many cells."""
    widths = [len(row) for row in sheet.rows[:50] if len(row) > 1]
    return max(((widths.count(width), width) for width in widths), default=(0, 0))


def write_sheet(path: Path, sheet: Sheet) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=sheet.delimiter).writerows(map(_inert, row) for row in sheet.rows)
    with explained("write", path, "If it is open in Excel, close it and run again."):
        write_whole(path, text.getvalue().encode(sheet.encoding, errors="replace"))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[dict[str, object]]) -> None:
    cells = [[text_of(row.get(column)) for column in columns] for row in rows]
    write_sheet(path, Sheet([list(columns), *cells]))


def text_of(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)


def number_in(cell: str) -> float | None:
    """None for an empty cell. A comma is a decimal one, since no mark runs into thousands."""
    if not cell.strip():
        return None
    number = float(normalize("NFKC", cell).strip().removeprefix("'").replace(",", "."))
    if not math.isfinite(number):
        raise ValueError(cell)
    return number


def as_typed(cell: str) -> str:
    """Without the apostrophe that `write_sheet` puts before the start of a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _inert(cell: str) -> str:
    if len(cell) > MAX_CELL:
        cell = cell[:MAX_CELL] + "…"
    return f"'{cell}" if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
