"""Copy the lessons to a learner's folder, without ever writing over their work."""

import hashlib
import json
from pathlib import Path
from typing import Literal

from reactkit.course.material import material, notebooks
from reactkit.errors import CourseError
from reactkit.files import ANOTHER_FOLDER, explained, write_whole

type Outcome = Literal["new", "updated", "current", "kept", "damaged"]

RECORD = ".reactkit.json"  # the fingerprint of each lesson as it was handed out


def lay_out(folder: Path) -> dict[str, Outcome]:
    """Add missing lessons, and bring untouched ones up to date. Say what became of each."""
    if folder.resolve() in (material("lessons").resolve(), material("solutions").resolve()):
        raise CourseError(f"{folder} holds the course's own copies. Choose another folder.")
    with explained("write to", folder, ANOTHER_FOLDER):
        folder.mkdir(parents=True, exist_ok=True)
        record = _read_record(folder / RECORD)
        outcomes = {path.name: _hand_out(path, folder, record) for path in notebooks("lessons")}
        write_whole(folder / RECORD, json.dumps(record, indent=1).encode())
    return outcomes


def _hand_out(lesson: Path, folder: Path, record: dict[str, str | None]) -> Outcome:
    copy, latest = folder / lesson.name, _fingerprint(lesson)
    outcome: Outcome = "new"
    if copy.exists():
        theirs = _fingerprint(copy)
        if theirs is None:
            return "damaged"
        if theirs not in (latest, record.get(lesson.name)):
            return "kept"
        outcome = "current" if theirs == latest else "updated"
    if outcome != "current":
        write_whole(copy, lesson.read_bytes())  # half a lesson would count as the learner's edit
    record[lesson.name] = latest
    return outcome


def _fingerprint(path: Path) -> str | None:
    """Of the cells alone, since opening a notebook changes its metadata. None if it is damaged."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        work = [("".join(cell["source"]), cell.get("outputs")) for cell in cells]
    except (ValueError, LookupError, TypeError, OSError):
        return None
    return hashlib.sha256(json.dumps(work).encode()).hexdigest()


def _read_record(path: Path) -> dict[str, str | None]:
    """With no readable record, every lesson that differs counts as edited and is kept."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
