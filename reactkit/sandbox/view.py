"""What a contained process sees of the disk."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reactkit.host import PACKAGE
from reactkit.sandbox.environment import site_folders

SYSTEM = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
SETTINGS = ("alternatives", "chromium", "chromium.d", "fonts", "ld.so.cache", "mime.types")


@dataclass(frozen=True, slots=True)
class View:
    """A path that is not listed is simply not there."""

    readable: tuple[str, ...]
    covered: tuple[str, ...]  # inside something readable, but private
    writable: tuple[str, ...] = ()

    @classmethod
    def of_python(cls, hide: Iterable[Path] = (), writable: Iterable[Path] = ()) -> Self:
        """The system's programs, this Python, its libraries and reactkit, but no solutions."""
        prefixes = {Path(path) for path in ("/", "/usr", sys.prefix, sys.base_prefix)}
        wanted = {prefix / name for prefix in prefixes for name in (*SYSTEM, "pyvenv.cfg")}
        wanted |= {Path("/etc", name) for name in SETTINGS}
        wanted |= {Path("/usr/share"), PACKAGE, *site_folders()}
        wanted |= {path.resolve() for path in wanted}
        wanted = {path for path in wanted if path.exists()}
        readable = sorted(path for path in wanted if wanted.isdisjoint(path.parents))
        private = [path.resolve() for path in (PACKAGE / "material", *hide) if path.exists()]
        covered = {
            str(shown / path.relative_to(shown.resolve()))
            for path in private
            for shown in readable
            if path.is_relative_to(shown.resolve())
        }
        inner_first = sorted(covered, reverse=True)
        return cls(tuple(map(str, readable)), tuple(inner_first), tuple(map(str, writable)))
