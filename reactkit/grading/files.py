"""List every file in a download, opening zips in memory. Nothing is unpacked to disk."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from reactkit.errors import CourseError

MB = 1 << 20
MAX_FILE = 50 * MB  # a notebook
MAX_DOWNLOAD = 2_000 * MB  # the outer zip, expanded
MAX_INNER = 500 * MB  # a zip inside it, with any zips inside that
MAX_ENTRIES = 100_000
MAX_DEPTH = 4
CLUTTER = re.compile(r"__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|node_modules|\..*")
JSON_OBJECT = re.compile(rb'[\xef\xbb\xbf\xff\xfe\0\s]*\{[\0\s]*"')
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class File:
    path: tuple[str, ...]  # a zip counts as a folder
    content: bytes | None = None  # only of what may be a notebook
    problem: str = ""  # it finishes the sentence "The file..."
    is_clutter: bool = False


class Refused(Exception):
    pass


class Allowance:
    """How far one archive may still expand."""

    def __init__(self, size: int) -> None:
        self.limit = self.size = size
        self.entries = MAX_ENTRIES

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        """A zip never yields more than it declares, so this can be done before reading."""
        self.size -= sum(member.file_size for member in members)
        self.entries -= len(members)
        if self.size < 0 or self.entries < 0:
            raise Refused(f"expands past {self.limit // MB:,} MB or {MAX_ENTRIES:,} files")


def walk(source: Path, skip: Path | None = None) -> Iterator[File]:
    """The files in a folder, zip or single file, in a fixed order, without the folder `skip`."""
    if source.is_dir():
        yield from _folder(source, (), skip and skip.resolve())
    elif not source.is_file():
        raise CourseError(f"There is no file or folder named {source}.")
    elif source.suffix.lower() == ".zip" or zipfile.is_zipfile(source):
        try:
            yield from _archive(source, (), Allowance(MAX_DOWNLOAD), depth=1)
        except Refused as error:
            raise CourseError(f"{source} {error}, so nothing was graded.") from None
    else:
        yield from _file((source.name,), partial(io.FileIO, source), source.stat().st_size)


def _folder(folder: Path, path: tuple[str, ...], skip: Path | None) -> Iterator[File]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield File((*path, "*"), problem=f"cannot be opened ({error.strerror})")
        return
    for child in children:
        inner = (*path, child.name.encode(errors="replace").decode())
        if CLUTTER.fullmatch(child.name):
            yield File(inner, is_clutter=True)
        elif child.is_symlink() or not (child.is_dir() or child.is_file()):
            yield File(inner, problem="is a link or a device, and those are not followed")
        elif child.is_file():
            yield from _file(inner, partial(io.FileIO, child), child.stat().st_size)
        elif child.resolve() != skip:
            yield from _folder(child, inner, skip)


def _archive(
    source: Path | IO[bytes], path: tuple[str, ...], allowance: Allowance, depth: int
) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(source)
    except DAMAGE as error:
        raise Refused(f"is not a zip that can be opened ({error})") from None
    with archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        if all(member.is_dir() for member in members):
            raise Refused("is an empty zip")
        allowance.spend(members)
        for member in members:
            name = PureWindowsPath(member.filename)
            if name.root or re.match(r"[A-Za-z]:[/\\]", member.filename) or ".." in name.parts:
                raise Refused(f"has an entry that leaves its folder ({member.filename!r})")
        for member in members:
            parts = tuple(
                part for part in re.split(r"[/\\]", _name(member)) if part not in ("", ".")
            )
            if member.is_dir() or not parts:
                continue
            if any(map(CLUTTER.fullmatch, parts)):
                yield File((*path, *parts), is_clutter=True)
            else:
                opener, shared = partial(archive.open, member), allowance if path else None
                yield from _file((*path, *parts), opener, member.file_size, shared, depth)


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag that says so."""
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename


def _file(
    path: tuple[str, ...],
    opener: Callable[[], IO[bytes]],
    size: int,
    allowance: Allowance | None = None,
    depth: int = 0,
) -> Iterator[File]:
    name = path[-1].lower()
    try:
        with opener() as file:
            start = file.read(256)
            if name.endswith(".zip") or (start.startswith(b"PK\3\4") and ".ipynb" in name):
                if depth >= MAX_DEPTH or size > MAX_INNER:
                    raise Refused(f"is over {MAX_INNER // MB} MB or {MAX_DEPTH} zips deep")
                inner = io.BytesIO(start + file.read(size))
                yield from _archive(inner, path, allowance or Allowance(MAX_INNER), depth + 1)
            elif ".ipynb" not in name and not JSON_OBJECT.match(start):
                yield File(path)
            elif size > MAX_FILE:
                raise Refused(f"is larger than {MAX_FILE // MB} MB")
            else:
                yield File(path, start + file.read(size))
    except Refused as error:
        yield File(path, problem=str(error))
    except DAMAGE as error:
        yield File(path, problem=f"cannot be opened ({error})")
