"""What reading and writing a run have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reactkit.errors import CourseError
from reactkit.files import explained, write_whole

type FileName = str | os.PathLike[str]


class LogError(CourseError, ValueError):
    """A run could not be read or written. The message says why."""


@contextmanager
def log_file(verb: str, name: FileName) -> Iterator[Path]:
    """The path of a file. Inside the block, any trouble with it is a LogError."""
    path = Path(name).expanduser()
    with explained(verb, path, error=LogError):
        if path.is_dir():
            raise LogError(f"Cannot {verb} {path}. It is a folder, not a file.")
        yield path


def write_private(name: FileName, text: str) -> None:
    """A run may hold secrets."""
    with log_file("write", name) as path:
        write_whole(path, text.encode(), private=True)
