"""Write a file whole or not at all, and say in plain words why one cannot be used."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from reactkit.errors import CourseError

ANOTHER_FOLDER = "Choose another folder."


@contextmanager
def explained(
    verb: str, path: Path, advice: str = "", error: type[CourseError] = CourseError
) -> Iterator[None]:
    """Turn a complaint from the operating system into an `error` that names the path."""
    try:
        yield
    except OSError as cause:
        reason = cause.strerror
        if isinstance(cause, FileExistsError | NotADirectoryError) and path.is_file():
            reason = "It is a file, not a folder"
        raise error(f"Cannot {verb} {path}. {reason}. {advice}".strip()) from cause


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """If this fails, an older file of the name is unharmed. Only its owner reads a private file."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.partial"
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
